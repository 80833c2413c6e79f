apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "starshard.name" . }}-migrate
  labels: {{- include "starshard.labels" (list . "migration") | nindent 4 }}
  annotations:
    # Before an install there is no bundled Postgres yet. The first gateway then makes the galaxy.
    helm.sh/hook: {{ if .Values.postgres.existingSecret }}pre-install,{{ end }}pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {{- include "starshard.labels" (list . "migration") | nindent 8 }}
    spec:
      {{- include "starshard.pod" (list . (pick .Values.gateway "nodeSelector" "tolerations")) | nindent 6 }}
      automountServiceAccountToken: false
      restartPolicy: Never
      containers:
        - name: migrate
          {{- include "starshard.container" (list . "") | nindent 10 }}
          command: [starshard, migrate]
          env:
            {{- include "starshard.settings" . | nindent 12 }}
            {{- include "starshard.postgres" (list . true) | nindent 12 }}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 512Mi}
          volumeMounts: {{- include "starshard.mounts" . | nindent 12 }}
      volumes: {{- include "starshard.volumes" . | nindent 8 }}
