{{- $name := include "starshard.name" . }}
{{- $us := list . "gateway" }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "starshard.labels" $us | nindent 4 }}
  annotations: {{ toJson .Values.gateway.service.annotations }}
spec:
  type: {{ .Values.gateway.service.type }}
  {{- if ne .Values.gateway.service.type "ClusterIP" }}
  # Keeps players' own addresses, for bans and limits.
  externalTrafficPolicy: Local
  {{- end }}
  selector: {{- include "starshard.selector" $us | nindent 4 }}
  ports:
    - {name: game, port: {{ .Values.gateway.service.port }}, targetPort: game, appProtocol: kubernetes.io/ws}
---
# Apart from the game's, so that publishing that does not publish this.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-admin
  labels: {{- include "starshard.labels" $us | nindent 4 }}
spec:
  selector: {{- include "starshard.selector" $us | nindent 4 }}
  ports:
    - {name: admin, port: 7500, targetPort: admin}
{{- with .Values.gateway.quic }}
{{- if .enabled }}
---
# Apart from the game's, as not every load balancer takes TCP and UDP together.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-quic
  labels: {{- include "starshard.labels" $us | nindent 4 }}
  annotations: {{ toJson .service.annotations }}
spec:
  type: {{ .service.type }}
  {{- if ne .service.type "ClusterIP" }}
  externalTrafficPolicy: Local
  {{- end }}
  selector: {{- include "starshard.selector" $us | nindent 4 }}
  ports:
    - {name: quic, port: {{ .service.port }}, targetPort: quic, protocol: UDP}
{{- end }}
{{- end }}
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $seconds := int .timeoutSeconds | toString }}
{{- $forWebSockets := dict
  "nginx.ingress.kubernetes.io/proxy-read-timeout" $seconds
  "nginx.ingress.kubernetes.io/proxy-send-timeout" $seconds
  "nginx.org/websocket-services" $name
  "nginx.org/proxy-read-timeout" (printf "%ss" $seconds)
  "haproxy-ingress.github.io/timeout-tunnel" (printf "%ss" $seconds)
}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  labels: {{- include "starshard.labels" $us | nindent 4 }}
  annotations: {{- mergeOverwrite $forWebSockets .annotations | toYaml | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - hosts: [{{ quote .host }}]
      secretName: {{ quote .tlsSecret }}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ $name }}
                port: {name: game}
{{- end }}
{{- end }}
