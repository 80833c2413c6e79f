{{- $live := include "starshard.livePools" . | fromJsonArray }}
{{- $names := list }}
{{- $kept := false }}
{{- range .Values.pools }}
{{- if has .name $names }}{{ fail (printf "there are two pools called %s" .name) }}{{ end }}
{{- $names = append $names .name }}
{{- $kept = or $kept (has .name $live) }}
{{- end }}
{{- if and $live (not $kept) }}
{{- fail (printf "this would remove every live pool (%s) before a new one runs. Add the new pool first, and remove the old one in a second upgrade" (join ", " $live)) }}
{{- end }}

{{- range $pool := .Values.pools }}
{{- $name := printf "%s-%s" (include "starshard.name" $) .name }}
{{- $spec := include "starshard.pool" (list $ $pool) | fromYaml }}
{{- with $spec.Error }}{{ fail . }}{{ end }}
{{- $digest := toJson $spec | sha256sum | trunc 16 }}
{{- if has .name $live }}
{{- /* KubeRay would start new pods from a changed template, beside the old ones. */}}
{{- $running := lookup "ray.io/v1" "RayCluster" $.Release.Namespace $name }}
{{- $old := (first $running.spec.headGroupSpec.template.spec.containers).image }}
{{- $new := (first $spec.headGroupSpec.template.spec.containers).image }}
{{- if ne $old $new }}
{{- fail (printf "pool %s runs %s, and a new image is a new pool. Give this pool `tag: %s`, with its `repository` if that changes, and add another for %s. If it never ran, delete the RayCluster %s instead" .name $old (regexReplaceAll "^.*?:([^:/]+(@.*)?)$" $old "${1}") $new $name) }}
{{- end }}
{{- $spec = $running.spec }}
{{- $digest = dig "annotations" "starshard/made-from" "" $running.metadata }}
{{- end }}
{{- $workers := first $spec.workerGroupSpecs }}
{{- $least := dig "minWorkers" $.Values.pool.minWorkers $pool | int }}
{{- $most := dig "maxWorkers" $.Values.pool.maxWorkers $pool | int }}
{{- if ge $least $most }}{{ fail (printf "pool %s needs maxWorkers above minWorkers, so that an evicted worker's worlds have somewhere to go" .name) }}{{ end }}
{{- $_ := set $workers "minReplicas" $least }}
{{- $_ := set $workers "maxReplicas" $most }}
{{- $_ := set $workers "replicas" (max $least ($workers.replicas | default 0) | min $most) }}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: {{ $name }}
  labels:
    {{- include "starshard.labels" (list $ "pool") | nindent 4 }}
    starshard/pool: {{ quote .name }}
  annotations:
    ray.io/overwrite-container-cmd: "true"
    starshard/made-from: {{ quote $digest }}
spec: {{- toYaml $spec | nindent 2 }}
{{- end }}
{{- if gt (len .Values.pools) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "starshard.name" . }}-head
  labels: {{- include "starshard.labels" (list . "head") | nindent 4 }}
spec:
  minAvailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "starshard.selector" (list . "head") | nindent 6 }}
{{- end }}
