# Every gateway reports the worlds and pools alike, hence `max by`. The chart narrows each selector to its own galaxy.
# Each alert has an entry in docs/monitoring.md.
groups:
  - name: starshard
    rules:
      - alert: StarshardSlowTick
        expr: max by (galaxy, world) (starshard_world_tick_p99_seconds{galaxy=~".*"}) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.world }} takes longer than its 50 ms for a tick.'
          runbook: Run `starshard profile WORLD`. Move the world if its node is busy; else lower world_players.
      - alert: StarshardCommitBacklog
        expr: |
          max by (galaxy, world) (starshard_world_commit_backlog{galaxy=~".*"}) > 2000
          or max by (galaxy, world) (
            rate(starshard_world_commit_seconds_total{galaxy=~".*"}[2m]) / rate(starshard_world_commits_total{galaxy=~".*"}[2m])
          ) > 0.25
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: 'Players of {{ $labels.world }} wait for Postgres.'
          runbook: Look at the disk, the locks and the synchronous standby of Postgres.
      - alert: StarshardWorldWithoutOwner
        expr: |
          max by (galaxy, world) (starshard_world_owned{galaxy=~".*"}) == 0
          or min by (galaxy, world) (starshard_world_silent_seconds{galaxy=~".*"}) > 10
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: 'No shard is running {{ $labels.world }}.'
          runbook: Run `starshard status`. If the pools are full, raise maxWorkers or max_shards; look for pending pods.
      - alert: StarshardCrashLoop
        expr: |
          max by (galaxy, world) (max_over_time(starshard_world_crashes{galaxy=~".*"}[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.world }} keeps crashing.'
          runbook: Run `starshard admin logs WORLD --level error`. After an upgrade, go back to the old pool.
      - alert: StarshardNoWarmShard
        expr: sum by (galaxy) (max by (galaxy, pool) (starshard_pool_warm_shards{galaxy=~".*"})) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No warm shard waits, so opening a world and failing over are slow.
          runbook: Raise maxWorkers or max_shards, or reopen what is drained. Look for pending pods.
      - alert: StarshardDirectorAbsent
        expr: |
          max by (galaxy) (starshard_pools{galaxy=~".*"}) == 0
          or min by (galaxy, pool) (starshard_pool_silent_seconds{galaxy=~".*"}) > 15
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: 'A director is not reporting{{ with $labels.pool }}: that of pool {{ . }}{{ end }}.'
          runbook: Read the log of the pool's head. Open worlds play on, but the pool opens and replaces none.
      - alert: StarshardPostgresAway
        expr: min by (galaxy) (starshard_gateway_store_up{galaxy=~".*", store="postgres"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A gateway cannot reach Postgres.
          runbook: Bring Postgres back, and restart nothing else. Shards hold the unanswered edits until then.
      - alert: StarshardRedisAway
        expr: min by (galaxy) (starshard_gateway_store_up{galaxy=~".*", store="redis"}) == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A gateway cannot reach Redis.
          runbook: Bring Redis back; an empty one will do. Play goes on meanwhile.
      - alert: StarshardOldBackup
        expr: min by (galaxy) (starshard_backup_age_seconds{galaxy=~".*"}) > 26 * 3600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The last backup is too old.
          runbook: Read the log of the last backup job, and run one by hand.
      - alert: StarshardStuckDrain
        expr: max by (galaxy, world) (starshard_world_draining{galaxy=~".*"}) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.world }} is still on a node or pool that is being drained.'
          runbook: No other node has room for it. Add one, or run `starshard drain NAME --undo`.
      - alert: StarshardNoGateway
        expr: absent(starshard_gateway_players{galaxy=~".*"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Prometheus reaches no gateway, so no other alert can fire.
          runbook: Look at the gateways' pods. If they run, let Prometheus in through networkPolicy.adminFrom.
