{{/* Given a variable, a Secret and a key. No secret is ever written into a pod's own text. */}}
{{- define "starshard.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }}}
{{- end }}

{{- define "starshard.settings" -}}
- {name: HOME, value: /tmp}
- {name: STARSHARD_CACHE_DIR, value: /tmp}
{{- range $name, $value := .Values.settings }}
- name: STARSHARD_{{ upper $name }}
  value: {{ ternary (toString $value) (toJson $value) (kindIs "string" $value) | replace "$" "$$" | quote }}
{{- end }}
{{- end }}

{{/* Given the root, and whether to go round a pooler. */}}
{{- define "starshard.postgres" -}}
{{- $root := first . -}}
{{- with $root.Values.postgres -}}
{{- if not .existingSecret -}}
{{ include "starshard.fromSecret" (list "POSTGRES_PASSWORD" (include "starshard.secret" $root) "postgres-password") }}
- name: STARSHARD_POSTGRES_URL
  value: postgresql://starshard:$(POSTGRES_PASSWORD)@{{ include "starshard.name" $root }}-postgres:5432/starshard
{{- else if and .pooler (last $) -}}
{{ include "starshard.fromSecret" (list "STARSHARD_POSTGRES_URL" .existingSecret .directUrlKey) }}
{{- else -}}
{{ include "starshard.fromSecret" (list "STARSHARD_POSTGRES_URL" .existingSecret .urlKey) }}
- {name: STARSHARD_POSTGRES_POOLER, value: {{ quote .pooler }}}
{{- end }}
{{- end }}
{{- end }}

{{- define "starshard.redis" -}}
{{- if .Values.redis.existingSecret -}}
{{ include "starshard.fromSecret" (list "STARSHARD_REDIS_URL" .Values.redis.existingSecret .Values.redis.urlKey) }}
{{- else -}}
{{ include "starshard.fromSecret" (list "REDIS_PASSWORD" (include "starshard.secret" .) "redis-password") }}
- name: STARSHARD_REDIS_URL
  value: redis://:$(REDIS_PASSWORD)@{{ include "starshard.name" . }}-redis:6379
{{- end }}
{{- end }}

{{- define "starshard.loadTestToken" -}}
{{- if or .Values.secrets.loadTestToken .Values.bots.enabled -}}
{{ include "starshard.fromSecret" (list "STARSHARD_LOAD_TEST_TOKEN" (include "starshard.secret" .) "load-test-token") }}
{{- end }}
{{- end }}
