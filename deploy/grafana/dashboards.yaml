apiVersion: 1
providers:
  - name: Starshard
    folder: Starshard
    type: file
    options: {path: /etc/starshard-dashboards}
