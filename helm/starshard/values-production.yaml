# A starting point for a public server. Make the Secrets that it names first.

image:
  repository: registry.example.com/starshard
  tag: "0.1.0"

settings:
  max_players: 5000
  address_connections: 20
  # The addresses of the Ingress controller's pods. Without them all players share the proxy's address.
  trusted_proxies: [10.0.0.0/8]
  warm_shards: 4

secrets:
  existingSecret: starshard-tokens

postgres:
  existingSecret: starshard-postgres
  pooler: true
  tlsSecret: starshard-postgres-tls

redis:
  existingSecret: starshard-redis
  tlsSecret: starshard-redis-tls

gateway:
  autoscaling:
    enabled: true
    minReplicas: 3
  resources:
    requests: {cpu: "1", memory: 512Mi}

ingress:
  enabled: true
  className: nginx
  host: play.example.com
  tlsSecret: starshard-tls

pools:
  - name: blue
    minWorkers: 2

backup:
  enabled: true
  s3:
    url: s3://example-backups/starshard
    region: eu-central-1
    existingSecret: starshard-s3

networkPolicy:
  gameFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: ingress-nginx}

monitoring:
  podMonitor: true
  prometheusRule: true
  dashboards: true
