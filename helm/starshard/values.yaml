# With these values the chart runs a trial, on a Postgres and a Redis of its own. values-production.yaml shows the rest.

image:
  # Build it from deploy/Dockerfile, and push it where your nodes can pull it.
  repository: starshard
  # Unset, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Any setting of docs/configuration.md that is neither a secret nor the chart's own to make, such as max_players.
settings: {}

secrets:
  # A Secret with the keys admin-token and ray-token, and if you want them server-password and load-test-token.
  # Unset, the chart makes one and keeps it across upgrades. Tools that only render a chart, as Argo CD does, need one.
  existingSecret: ""
  # Whether gateways take the load-test token. The bot fleet turns this on as well.
  loadTestToken: false
  # Whether players must give the password. The chart's own Secret gets a random one.
  serverPassword: false
  # A Secret with the key api-key, for the language model at settings.llm_url. Only gateways get it.
  llmKeySecret: ""

postgres:
  # A Secret with a postgresql:// URL. Unset, the bundled Postgres runs, which has no standby.
  existingSecret: ""
  urlKey: url
  # The URL leads to a pooler in transaction mode. Then migrations and backups take the one under directUrlKey.
  pooler: false
  directUrlKey: direct-url
  # A Secret whose keys appear in /run/starshard/postgres, for the URL's sslrootcert, sslcert and sslkey.
  tlsSecret: ""
  bundled:
    image: postgres:18
    size: 10Gi
    storageClass: ""
    maxConnections: 300
    resources:
      requests: {cpu: 250m, memory: 512Mi}

redis:
  # A Secret with a redis:// or rediss:// URL. Unset, the bundled Redis runs.
  existingSecret: ""
  urlKey: url
  # A Secret whose keys appear in /run/starshard/redis, for the URL's ssl_ca_certs, ssl_certfile and ssl_keyfile.
  tlsSecret: ""
  bundled:
    image: redis:8
    resources:
      requests: {cpu: 50m, memory: 64Mi}

gateway:
  # Without autoscaling. One gateway uses at most one core.
  replicas: 2
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 10
    targetCPUPercent: 60
  resources:
    requests: {cpu: 500m, memory: 384Mi}
    # With room to compile vehicle packs, which may take 512 MiB and 4 times the setting packs_mib.
    limits: {memory: 2Gi}
  # How long a stopping gateway serves on, until load balancers have ceased to send it players.
  preStopSeconds: 10
  service:
    type: ClusterIP
    port: 80
    annotations: {}
  # For native clients, on a UDP Service of its own.
  quic:
    enabled: false
    # A kubernetes.io/tls Secret for the name that clients dial. Gateways take up a renewed one by themselves.
    tlsSecret: ""
    service:
      type: ClusterIP
      port: 7400
      annotations: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

ingress:
  enabled: false
  className: ""
  host: ""
  # A kubernetes.io/tls Secret. Unset, the Ingress serves plain HTTP.
  tlsSecret: ""
  # How long the proxy keeps a WebSocket. Set for ingress-nginx, F5's NGINX and HAProxy.
  timeoutSeconds: 3600
  annotations: {}

# Each is one RayCluster with its director. A pool keeps the pods that it began with, so a new image is a new pool.
# An entry may have its own repository, tag, minWorkers and maxWorkers.
pools:
  - name: main

# For all pools.
pool:
  minWorkers: 1
  maxWorkers: 8
  # How long a worker with no shard is kept.
  idleSeconds: 300
  # How long a stopping pod may take to hand its worlds over.
  handOverSeconds: 180
  head:
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      limits: {memory: 2Gi}
    podAnnotations: {}
    nodeSelector: {}
    tolerations: []
    affinity: {}
    priorityClassName: ""
  worker:
    # What Ray shares out among shards, at shard_cpus each: 8 shards by default. It is the pod's CPU request too.
    cpus: 2
    memory: 4Gi
    podAnnotations: {}
    nodeSelector: {}
    tolerations: []
    affinity: {}
    priorityClassName: ""

backup:
  enabled: false
  # In UTC.
  schedule: "17 */6 * * *"
  keep: 28
  # Keep a backup only if it restores. That takes temporary room for the whole database.
  verify: true
  # The alert on an old backup fires after this long.
  maxAgeHours: 26
  volume:
    existingClaim: ""
    size: 20Gi
    storageClass: ""
  s3:
    # Such as s3://bucket/folder. Set, it takes the place of the volume.
    url: ""
    # Unset, Amazon's.
    endpoint: ""
    region: ""
    # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Unset, the service account's identity is used.
    existingSecret: ""
  serviceAccountName: ""
  resources:
    requests: {cpu: 250m, memory: 512Mi}

networkPolicy:
  enabled: true
  # Who may reach the game port, as NetworkPolicy peers. Empty, anybody.
  gameFrom: []
  # Who may reach the admin port and metrics beside this release's own pods. Prometheus belongs here.
  adminFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}

monitoring:
  # These two need the Prometheus operator.
  podMonitor: false
  prometheusRule: false
  # For its selectors, such as release: kube-prometheus-stack.
  labels: {}
  interval: 15s
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboards: false
  dashboardLabels: {grafana_dashboard: "1"}

# A load test, which runs once for each revision of the release in which it is enabled.
bots:
  enabled: false
  pods: 1
  # Of each pod.
  count: 100
  processes: 1
  scenario: waypoints
  worlds: 1
  durationSeconds: 300
  extraArgs: []
  resources:
    requests: {cpu: "1", memory: 1Gi}
