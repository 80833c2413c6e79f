# One machine, with Prometheus and Grafana. docs/operations.md says how to start it.
name: starshard

services:
  starshard:
    build: {context: .., dockerfile: deploy/Dockerfile}
    image: starshard:0.1.0
    command: [up, --data=/data, --host=0.0.0.0, --admin-host=0.0.0.0]
    environment:
      STARSHARD_POSTGRES_URL: postgresql://starshard:${POSTGRES_PASSWORD:?give it in deploy/.env}@postgres:5432/starshard
      STARSHARD_REDIS_URL: redis://redis:6379
    env_file:
      - {path: .env, required: false}
    ports:
      - ${GAME_HOST:-127.0.0.1}:7400:7400
      - 127.0.0.1:7500:7500
    volumes: [starshard:/data]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    init: true
    shm_size: 256m
    stop_grace_period: 90s
    restart: unless-stopped

  postgres:
    image: postgres:18
    command: [-c, max_connections=300]
    environment:
      POSTGRES_USER: starshard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?give it in deploy/.env}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=starshard]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:8
    command: [redis-server, --save, ""]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: [127.0.0.1:9090:9090]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../helm/starshard/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?give it in deploy/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/starshard-dashboards/starshard-overview.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: [127.0.0.1:3000:3000]
    volumes:
      - ./grafana/source.yaml:/etc/grafana/provisioning/datasources/starshard.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/starshard.yaml:ro
      - ../helm/starshard/files/dashboards:/etc/starshard-dashboards:ro
    restart: unless-stopped

volumes:
  starshard:
  postgres:
  prometheus:
