{{/* Given the root, and values with a pod's placement. */}}
{{- define "starshard.pod" -}}
{{- $root := first . -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- with $root.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- range $key, $value := pick (last .) "nodeSelector" "tolerations" "affinity" "priorityClassName" "serviceAccountName" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{/* Given the root and a component. */}}
{{- define "starshard.spread" -}}
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- include "starshard.selector" . | nindent 8 }}
{{- end }}

{{- define "starshard.restricted" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* Given the root and an entry of `pools`, which may be empty. */}}
{{- define "starshard.container" -}}
image: {{ include "starshard.image" . | quote }}
imagePullPolicy: {{ (first .).Values.image.pullPolicy }}
{{ include "starshard.restricted" . }}
{{- end }}

{{/* numba wants its cache writable, and the image's own files are not. */}}
{{- define "starshard.copyKernels" -}}
initContainers:
  - name: kernels
    {{- include "starshard.container" . | nindent 4 }}
    command: [cp, -R, /opt/starshard/kernels, /tmp/]
    resources:
      requests: {cpu: 50m, memory: 32Mi}
      limits: {memory: 128Mi}
    volumeMounts:
      - {name: tmp, mountPath: /tmp}
{{- end }}

{{- define "starshard.mounts" -}}
- {name: tmp, mountPath: /tmp}
{{- range $store := list "postgres" "redis" }}
{{- if (get $.Values $store).tlsSecret }}
- {name: {{ $store }}-tls, mountPath: /run/starshard/{{ $store }}, readOnly: true}
{{- end }}
{{- end }}
{{- end }}

{{- define "starshard.volumes" -}}
- {name: tmp, emptyDir: {}}
{{- range $store := list "postgres" "redis" }}
{{- with (get $.Values $store).tlsSecret }}
- name: {{ $store }}-tls
  secret: {secretName: {{ quote . }}, defaultMode: 288}
{{- end }}
{{- end }}
{{- end }}
