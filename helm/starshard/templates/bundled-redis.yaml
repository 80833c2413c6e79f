{{- if not .Values.redis.existingSecret }}
{{- $name := printf "%s-redis" (include "starshard.name" .) }}
{{- $us := list . "redis" }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "starshard.labels" $us | nindent 4 }}
spec:
  selector: {{- include "starshard.selector" $us | nindent 4 }}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "starshard.labels" $us | nindent 4 }}
spec:
  # Two at once would split the gateways between them.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "starshard.selector" $us | nindent 6 }}
  template:
    metadata:
      labels: {{- include "starshard.labels" $us | nindent 8 }}
    spec:
      {{- include "starshard.pod" (list . dict) | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - name: redis
          image: {{ quote .Values.redis.bundled.image }}
          {{- include "starshard.restricted" . | nindent 10 }}
          # It holds nothing that cannot be rebuilt, so it saves nothing.
          command: [redis-server, --save, "", --requirepass, $(REDIS_PASSWORD)]
          env:
            {{- include "starshard.fromSecret" (list "REDIS_PASSWORD" (include "starshard.secret" .) "redis-password") | nindent 12 }}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
          resources: {{ toJson .Values.redis.bundled.resources }}
{{- end }}
