{{/* These also reach the containers that KubeRay adds, and keep Ray from reporting its use or asking who hosts it. */}}
{{- define "starshard.rayEnvironment" -}}
- {name: RAY_USAGE_STATS_ENABLED, value: "0"}
- {name: RAY_USAGE_STATS_REPORT_URL, value: ""}
- {name: RAY_AUTH_MODE, value: token}
{{ include "starshard.fromSecret" (list "RAY_AUTH_TOKEN" (include "starshard.secret" .) "ray-token") }}
{{- end }}

{{/* KubeRay's own ask Ray's dashboard, of which there is none. */}}
{{- define "starshard.rayProbes" -}}
startupProbe:
  tcpSocket: {port: raylet}
  periodSeconds: 2
  failureThreshold: 150
readinessProbe:
  tcpSocket: {port: raylet}
livenessProbe:
  tcpSocket: {port: raylet}
  timeoutSeconds: 5
  failureThreshold: 6
{{- end }}

{{/* Given the root and an entry of `pools`: the spec of its RayCluster, without the numbers of workers. */}}
{{- define "starshard.pool" -}}
{{- $root := first . }}
{{- $pool := last . }}
{{- $values := $root.Values.pool }}
{{- $image := list $root $pool }}
{{- $grace := add $values.handOverSeconds 45 }}
upgradeStrategy: {type: None}
enableInTreeAutoscaling: true
autoscalerOptions:
  version: v2
  # KubeRay never restarts this container, and as process 1 the autoscaler would ignore SIGTERM and hold up a new head.
  args: ['trap "exit 0" TERM; while true; do $KUBERAY_GEN_AUTOSCALER_START_CMD & wait $!; sleep 5 & wait $!; done']
  idleTimeoutSeconds: {{ $values.idleSeconds }}
  {{- include "starshard.restricted" . | nindent 2 }}
  env:
    - {name: HOME, value: /tmp}
    {{- include "starshard.rayEnvironment" $root | nindent 4 }}
  volumeMounts:
    - {name: tmp, mountPath: /tmp}
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 512Mi}
headGroupSpec:
  rayStartParams:
    # No shard runs here. No game state passes through Ray's object store, so that is small.
    num-cpus: "0"
    object-store-memory: "83886080"
    node-manager-port: "6380"
    include-dashboard: "false"
  template:
    metadata:
      labels: {{- include "starshard.selector" (list $root "head") | nindent 8 }}
      annotations:
        kubectl.kubernetes.io/default-container: head
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        {{- with $values.head.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      {{- include "starshard.pod" (list $root $values.head) | nindent 6 }}
      {{- include "starshard.spread" (list $root "head") | nindent 6 }}
      terminationGracePeriodSeconds: {{ $grace }}
      containers:
        - name: head
          {{- include "starshard.container" $image | nindent 10 }}
          command: [starshard, node]
          env:
            {{- include "starshard.settings" $root | nindent 12 }}
            {{- include "starshard.postgres" (list $root false) | nindent 12 }}
            {{- include "starshard.redis" $root | nindent 12 }}
            {{- include "starshard.rayEnvironment" $root | nindent 12 }}
            - {name: STARSHARD_POOL, value: {{ quote $pool.name }}}
            - {name: STARSHARD_RAY_ADDRESS, value: "127.0.0.1:6379"}
            - {name: STARSHARD_CLOSE_WORLDS_ON_EXIT, value: "true"}
            - {name: STARSHARD_HAND_OVER_S, value: {{ quote $values.handOverSeconds }}}
          ports:
            - {name: gcs-server, containerPort: 6379}
            - {name: raylet, containerPort: 6380}
          {{- include "starshard.rayProbes" . | nindent 10 }}
          resources: {{ toJson $values.head.resources }}
          volumeMounts: {{- include "starshard.mounts" $root | nindent 12 }}
      volumes: {{- include "starshard.volumes" $root | nindent 8 }}
workerGroupSpecs:
  - groupName: shards
    rayStartParams:
      num-cpus: {{ quote $values.worker.cpus }}
      object-store-memory: "83886080"
      node-manager-port: "6380"
    template:
      metadata:
        labels: {{- include "starshard.selector" (list $root "worker") | nindent 10 }}
        annotations:
          kubectl.kubernetes.io/default-container: worker
          {{- with $values.worker.podAnnotations }}{{ toYaml . | nindent 10 }}{{ end }}
      spec:
        {{- include "starshard.pod" (list $root $values.worker) | nindent 8 }}
        {{- include "starshard.spread" (list $root "worker") | nindent 8 }}
        automountServiceAccountToken: false
        terminationGracePeriodSeconds: {{ $grace }}
        {{- include "starshard.copyKernels" $image | nindent 8 }}
        containers:
          - name: worker
            {{- include "starshard.container" $image | nindent 12 }}
            command: [starshard, node]
            # Shards get their settings from the director.
            env:
              - {name: HOME, value: /tmp}
              - {name: STARSHARD_CACHE_DIR, value: /tmp}
              {{- include "starshard.rayEnvironment" $root | nindent 14 }}
              - {name: RAY_GRACEFUL_SHUTDOWN_DRAIN_TIMEOUT_S, value: {{ add $values.handOverSeconds 30 | quote }}}
            ports:
              - {name: raylet, containerPort: 6380}
            {{- include "starshard.rayProbes" . | nindent 12 }}
            # No limit on CPU, since being throttled would stall ticks.
            resources:
              requests: {cpu: {{ quote $values.worker.cpus }}, memory: {{ quote $values.worker.memory }}}
              limits: {memory: {{ quote $values.worker.memory }}}
            volumeMounts: {{- include "starshard.mounts" $root | nindent 14 }}
        volumes: {{- include "starshard.volumes" $root | nindent 10 }}
{{- end }}

{{/* The names of this release's live pools, as JSON. A tool that only renders the chart sees none. */}}
{{- define "starshard.livePools" -}}
{{- $names := list }}
{{- if .Capabilities.APIVersions.Has "ray.io/v1" }}
{{- range (lookup "ray.io/v1" "RayCluster" .Release.Namespace "").items }}
{{- if eq (dig "labels" "app.kubernetes.io/instance" "" .metadata) $.Release.Name }}
{{- $names = append $names (dig "labels" "starshard/pool" "" .metadata) }}
{{- end }}
{{- end }}
{{- end }}
{{- compact $names | toJson }}
{{- end }}
