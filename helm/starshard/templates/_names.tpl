{{/* Short enough that a pool's name fits behind it, within the 53 characters that KubeRay allows. */}}
{{- define "starshard.name" -}}
{{- $name := ternary .Release.Name (printf "%s-starshard" .Release.Name) (contains "starshard" .Release.Name) -}}
{{- if gt (len $name) 36 -}}
{{- printf "%s-%s" (trunc 29 $name | trimSuffix "-") (sha256sum $name | trunc 6) -}}
{{- else -}}
{{- $name -}}
{{- end -}}
{{- end }}

{{/* Given the root and a component. KubeRay overwrites app.kubernetes.io/name on its pods, so nothing selects by that. */}}
{{- define "starshard.selector" -}}
app.kubernetes.io/part-of: starshard
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- with last . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{- define "starshard.labels" -}}
{{ include "starshard.selector" . }}
app.kubernetes.io/name: starshard
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{/* Given the root and an entry of `pools`, which may be empty. */}}
{{- define "starshard.image" -}}
{{- $root := first . -}}
{{- $own := last . | default dict -}}
{{ $own.repository | default $root.Values.image.repository }}:{{ $own.tag | default $root.Values.image.tag | default $root.Chart.AppVersion }}
{{- end }}

{{- define "starshard.secret" -}}
{{ .Values.secrets.existingSecret | default (include "starshard.name" .) }}
{{- end }}

{{/* The value of the label by which dashboards and alerts tell installations apart. */}}
{{- define "starshard.galaxy" -}}
{{ .Release.Namespace }}/{{ .Release.Name }}
{{- end }}
