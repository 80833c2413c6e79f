global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: starshard
    static_configs:
      # The second is there while a fleet runs with --metrics-host 0.0.0.0 --metrics-port 7600.
      - targets: ["starshard:7500", "starshard:7600"]
        labels: {galaxy: local}
