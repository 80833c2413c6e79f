{{- if not .Values.secrets.existingSecret }}
{{- $name := include "starshard.name" . }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "starshard.labels" (list . "") | nindent 4 }}
  annotations:
    # The bundled Postgres's volume outlives the release, and is of no use without its password.
    helm.sh/resource-policy: keep
data:
  {{- range list "admin-token" "ray-token" "load-test-token" "server-password" "postgres-password" "redis-password" }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 32 | b64enc) | quote }}
  {{- end }}
{{- end }}
