{{- $name := include "starshard.name" . }}
{{- $galaxy := include "starshard.galaxy" . }}
{{- $labels := include "starshard.labels" (list . "monitoring") | fromYaml }}
{{- with .Values.monitoring }}
{{- if .podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $name }}
  labels: {{- merge (deepCopy .labels) $labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "starshard.selector" (list $ "") | nindent 6 }}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [gateway, bots]}
  podMetricsEndpoints:
    {{- range $port := list "admin" "metrics" }}
    - port: {{ $port }}
      interval: {{ quote $.Values.monitoring.interval }}
      relabelings:
        - {action: replace, targetLabel: galaxy, replacement: {{ quote $galaxy }}}
    {{- end }}
{{- end }}
{{- if .prometheusRule }}
{{- $alerts := $.Files.Get "files/alerts.yaml" | replace `galaxy=~".*"` (printf "galaxy=%q" $galaxy) }}
{{- $alerts = replace "> 26 * 3600" (printf "> %v * 3600" $.Values.backup.maxAgeHours) $alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{- merge (deepCopy .labels) $labels | toYaml | nindent 4 }}
spec: {{- $alerts | nindent 2 }}
{{- end }}
{{- if .dashboards }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboards
  labels: {{- merge (deepCopy .dashboardLabels) $labels | toYaml | nindent 4 }}
data: {{- ($.Files.Glob "files/dashboards/*.json").AsConfig | nindent 2 }}
{{- end }}
{{- end }}
