{{- $name := include "starshard.name" . }}
{{- $secret := include "starshard.secret" . }}
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}-test
  labels: {{- include "starshard.labels" (list . "test") | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "starshard.pod" (list . (pick .Values.gateway "nodeSelector" "tolerations")) | nindent 2 }}
  automountServiceAccountToken: false
  restartPolicy: Never
  containers:
    - name: check
      {{- include "starshard.container" (list . "") | nindent 6 }}
      command:
        - starshard
        - check
        - --url=ws://{{ $name }}:{{ .Values.gateway.service.port }}/play
        - --admin-url=http://{{ $name }}-admin:7500
      env:
        - {name: HOME, value: /tmp}
        {{- include "starshard.fromSecret" (list "STARSHARD_ADMIN_TOKEN" $secret "admin-token") | nindent 8 }}
        {{- if .Values.secrets.serverPassword }}
        {{- include "starshard.fromSecret" (list "STARSHARD_SERVER_PASSWORD" $secret "server-password") | nindent 8 }}
        {{- end }}
        {{- include "starshard.loadTestToken" . | nindent 8 }}
      resources:
        requests: {cpu: 100m, memory: 256Mi}
        limits: {memory: 512Mi}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
  volumes:
    - {name: tmp, emptyDir: {}}
