{{- with .Values.bots }}
{{- if .enabled }}
{{- $name := include "starshard.name" $ }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}-bots-{{ $.Release.Revision }}
  labels: {{- include "starshard.labels" (list $ "bots") | nindent 4 }}
spec:
  completions: {{ .pods }}
  parallelism: {{ .pods }}
  # So that one pod's failed audit neither ends the others nor runs again.
  completionMode: Indexed
  backoffLimitPerIndex: 0
  template:
    metadata:
      labels: {{- include "starshard.labels" (list $ "bots") | nindent 8 }}
    spec:
      {{- include "starshard.pod" (list $ (pick $.Values.gateway "nodeSelector" "tolerations")) | nindent 6 }}
      automountServiceAccountToken: false
      restartPolicy: Never
      containers:
        - name: bots
          {{- include "starshard.container" (list $ "") | nindent 10 }}
          command:
            - starshard
            - bots
            - --url=ws://{{ $name }}:{{ $.Values.gateway.service.port }}/play
            - {{ printf "--scenario=%s" .scenario | quote }}
            - --count={{ int .count }}
            - --processes={{ int .processes }}
            - --worlds={{ int .worlds }}
            - --duration={{ int .durationSeconds }}
            - --patience-s=300
            - --metrics-host=0.0.0.0
            - --metrics-port=7600
            {{- range .extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - {name: HOME, value: /tmp}
            {{- include "starshard.loadTestToken" $ | nindent 12 }}
          ports:
            - {name: metrics, containerPort: 7600}
          resources: {{ toJson .resources }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
{{- end }}
{{- end }}
