{{- if .Values.networkPolicy.enabled }}
{{- $name := include "starshard.name" . }}
{{- $peer := dict }}
{{- range list "gateway" "head" "worker" "migration" "backup" "bots" "test" }}
{{- $_ := set $peer . (dict "podSelector" (dict "matchLabels" (include "starshard.selector" (list $ .) | fromYaml))) }}
{{- end }}
{{- $ray := list $peer.head $peer.worker }}
{{- $watchers := append .Values.networkPolicy.adminFrom $peer.test }}
{{- $game := dict "ports" (list (dict "port" "game")) }}
{{- if .Values.gateway.quic.enabled }}
{{- $_ := set $game "ports" (append $game.ports (dict "port" "quic" "protocol" "UDP")) }}
{{- end }}
{{- with .Values.networkPolicy.gameFrom }}
{{- $_ := set $game "from" (concat . (list $peer.bots $peer.test)) }}
{{- end }}
{{- /* Shards listen on ports that change, and an old pool's shards are asked for their worlds by a new pool's. */}}
{{- $rules := dict
  "gateway" (list $game (dict "from" $watchers "ports" (list (dict "port" "admin"))))
  "head" (list (dict "from" $ray))
  "worker" (list (dict "from" (append $ray $peer.gateway)))
  "bots" (list (dict "from" $watchers "ports" (list (dict "port" "metrics"))))
}}
{{- if not .Values.postgres.existingSecret }}
{{- $_ := set $rules "postgres" (list (dict "from" (concat $ray (list $peer.gateway $peer.migration $peer.backup)))) }}
{{- end }}
{{- if not .Values.redis.existingSecret }}
{{- $_ := set $rules "redis" (list (dict "from" (append $ray $peer.gateway))) }}
{{- end }}
{{- range $component, $ingress := $rules }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-{{ $component }}
  labels: {{- include "starshard.labels" (list $ $component) | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "starshard.selector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress]
  ingress: {{- toYaml $ingress | nindent 4 }}
{{- end }}
{{- end }}
