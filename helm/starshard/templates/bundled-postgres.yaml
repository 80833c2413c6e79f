{{- if not .Values.postgres.existingSecret }}
{{- $name := printf "%s-postgres" (include "starshard.name" .) }}
{{- $us := list . "postgres" }}
{{- with .Values.postgres.bundled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "starshard.labels" $us | nindent 4 }}
spec:
  selector: {{- include "starshard.selector" $us | nindent 4 }}
  ports:
    - {name: postgres, port: 5432}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- include "starshard.labels" $us | nindent 4 }}
spec:
  serviceName: {{ $name }}
  selector:
    matchLabels: {{- include "starshard.selector" $us | nindent 6 }}
  template:
    metadata:
      labels: {{- include "starshard.labels" $us | nindent 8 }}
    spec:
      {{- include "starshard.pod" (list $ dict) | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - name: postgres
          image: {{ quote .image }}
          {{- include "starshard.restricted" $ | nindent 10 }}
          args: [-c, max_connections={{ int .maxConnections }}]
          env:
            - {name: POSTGRES_USER, value: starshard}
            - {name: POSTGRES_DB, value: starshard}
            - {name: PGDATA, value: /var/lib/postgresql/galaxy}
            {{- include "starshard.fromSecret" (list "POSTGRES_PASSWORD" (include "starshard.secret" $) "postgres-password") | nindent 12 }}
          ports:
            - {name: postgres, containerPort: 5432}
          readinessProbe:
            exec:
              command: [pg_isready, --host=127.0.0.1, --username=starshard]
            timeoutSeconds: 5
          resources: {{ toJson .resources }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql}
            - {name: tmp, mountPath: /tmp}
            - {name: sockets, mountPath: /var/run/postgresql}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: sockets, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote .size }}}
{{- end }}
{{- end }}
