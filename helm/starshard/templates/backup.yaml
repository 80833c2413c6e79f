{{- with .Values.backup }}
{{- if .enabled }}
{{- $name := printf "%s-backup" (include "starshard.name" $) }}
{{- $us := list $ "backup" }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ $name }}
  labels: {{- include "starshard.labels" $us | nindent 4 }}
spec:
  schedule: {{ quote .schedule }}
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        metadata:
          labels: {{- include "starshard.labels" $us | nindent 12 }}
        spec:
          {{- include "starshard.pod" (list $ (merge (pick $.Values.gateway "nodeSelector" "tolerations") .)) | nindent 10 }}
          automountServiceAccountToken: false
          restartPolicy: Never
          containers:
            - name: backup
              {{- include "starshard.container" (list $ "") | nindent 14 }}
              command:
                - starshard
                - backup
                - {{ .s3.url | default "/mnt" | quote }}
                - --keep={{ int .keep }}
                {{- if .verify }}
                - --verify
                {{- end }}
              env:
                {{- include "starshard.settings" $ | nindent 16 }}
                {{- include "starshard.postgres" (list $ true) | nindent 16 }}
                {{- with .s3.endpoint }}
                - {name: AWS_ENDPOINT_URL, value: {{ quote . }}}
                - {name: AWS_ALLOW_HTTP, value: {{ hasPrefix "http://" . | quote }}}
                {{- end }}
                {{- with .s3.region }}
                - {name: AWS_REGION, value: {{ quote . }}}
                {{- end }}
              {{- with .s3.existingSecret }}
              envFrom:
                - secretRef: {name: {{ quote . }}}
              {{- end }}
              resources: {{ toJson .resources }}
              volumeMounts:
                {{- include "starshard.mounts" $ | nindent 16 }}
                {{- if not .s3.url }}
                - {name: backups, mountPath: /mnt}
                {{- end }}
          volumes:
            {{- include "starshard.volumes" $ | nindent 12 }}
            {{- if not .s3.url }}
            - name: backups
              persistentVolumeClaim: {claimName: {{ .volume.existingClaim | default $name | quote }}}
            {{- end }}
{{- if not (or .s3.url .volume.existingClaim) }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}
  labels: {{- include "starshard.labels" $us | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote .volume.size }}}
{{- end }}
{{- end }}
{{- end }}
