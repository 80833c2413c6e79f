{{- $name := include "starshard.name" . }}
{{- $us := list . "gateway" }}
{{- $secret := include "starshard.secret" . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-gateway
  labels: {{- include "starshard.labels" $us | nindent 4 }}
spec:
  {{- if not .Values.gateway.autoscaling.enabled }}
  replicas: {{ .Values.gateway.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "starshard.selector" $us | nindent 6 }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  minReadySeconds: 10
  template:
    metadata:
      labels: {{- include "starshard.labels" $us | nindent 8 }}
      annotations:
        kubectl.kubernetes.io/default-container: gateway
        {{- with .Values.gateway.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      {{- include "starshard.pod" (list . .Values.gateway) | nindent 6 }}
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: {{ add .Values.gateway.preStopSeconds 30 }}
      {{- include "starshard.spread" $us | nindent 6 }}
      {{- include "starshard.copyKernels" (list . "") | nindent 6 }}
      containers:
        - name: gateway
          {{- include "starshard.container" (list . "") | nindent 10 }}
          command: [starshard, gateway, --host=0.0.0.0, --admin-host=0.0.0.0]
          env:
            {{- include "starshard.settings" . | nindent 12 }}
            {{- include "starshard.postgres" (list . false) | nindent 12 }}
            {{- if .Values.postgres.pooler }}
            {{- include "starshard.fromSecret" (list "STARSHARD_POSTGRES_DIRECT_URL" .Values.postgres.existingSecret .Values.postgres.directUrlKey) | nindent 12 }}
            {{- end }}
            {{- include "starshard.redis" . | nindent 12 }}
            {{- include "starshard.fromSecret" (list "STARSHARD_ADMIN_TOKEN" $secret "admin-token") | nindent 12 }}
            {{- if .Values.secrets.serverPassword }}
            {{- include "starshard.fromSecret" (list "STARSHARD_SERVER_PASSWORD" $secret "server-password") | nindent 12 }}
            {{- end }}
            {{- if .Values.secrets.llmKeySecret }}
            {{- include "starshard.fromSecret" (list "STARSHARD_LLM_API_KEY" .Values.secrets.llmKeySecret "api-key") | nindent 12 }}
            {{- end }}
            {{- include "starshard.loadTestToken" . | nindent 12 }}
            {{- if .Values.gateway.quic.enabled }}
            - {name: STARSHARD_QUIC_PORT, value: "7401"}
            - {name: STARSHARD_QUIC_CERTIFICATE, value: /run/starshard/quic/tls.crt}
            - {name: STARSHARD_QUIC_KEY, value: /run/starshard/quic/tls.key}
            {{- end }}
            # For operators' commands under kubectl exec.
            - {name: STARSHARD_ADMIN_URL, value: "http://127.0.0.1:7500"}
          ports:
            - {name: game, containerPort: 7400}
            - {name: admin, containerPort: 7500}
            {{- if .Values.gateway.quic.enabled }}
            - {name: quic, containerPort: 7401, protocol: UDP}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            # Not /readyz: with Postgres away every gateway would fail that at once, and some load balancers
            # cut the connections of a pod that is not ready.
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: {seconds: {{ .Values.gateway.preStopSeconds }}}
          resources: {{ toJson .Values.gateway.resources }}
          volumeMounts: {{- include "starshard.mounts" . | nindent 12 }}
            {{- if .Values.gateway.quic.enabled }}
            - {name: quic-tls, mountPath: /run/starshard/quic, readOnly: true}
            {{- end }}
      volumes: {{- include "starshard.volumes" . | nindent 8 }}
        {{- if .Values.gateway.quic.enabled }}
        - name: quic-tls
          secret: {secretName: {{ quote .Values.gateway.quic.tlsSecret }}, defaultMode: 288}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}-gateway
  labels: {{- include "starshard.labels" $us | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "starshard.selector" $us | nindent 6 }}
{{- with .Values.gateway.autoscaling }}
{{- if .enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ $name }}-gateway
  labels: {{- include "starshard.labels" $us | nindent 4 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}-gateway}
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .targetCPUPercent }}}
  behavior:
    # Each gateway that goes has all its players resume on the others.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
{{- end }}
{{- end }}
