"""The environment under which Ray contacts nobody outside. Every Ray process that Starshard starts runs under it."""

import site
from pathlib import Path

from cluster.local.keeper import LOG_BYTES

QUIET_NODE = {
    "RAY_LOG_TO_STDERR": "1",
    "RAY_BACKEND_LOG_LEVEL": "error",
    "RAY_LOGGER_LEVEL": "warning",
    "RAY_ROTATION_MAX_BYTES": str(LOG_BYTES),
    "RAY_ROTATION_BACKUP_COUNT": "1",
    "RAY_enable_worker_prestart": "0",
    "RAY_prestart_worker_first_driver": "0",
    # These feed the dashboard, of which there is none.
    "RAY_enable_metrics_collection": "0",
    "RAY_task_events_report_interval_ms": "0",
    "RAY_enable_ray_event": "0",
    "RAY_event_stats": "0",
}
"""Has a node print what its shards log, and do little else."""


def silent_ray_environment(home: Path) -> dict[str, str]:
    """Variables for any Ray node or driver, with `home` made ready as its HOME. Start a head with no dashboard too.

    With usage statistics off, a stock head still asks cloud metadata addresses who hosts it, unless it finds a
    bootstrap file, and still posts a report, unless there is no address to post to.
    """
    home.mkdir(parents=True, exist_ok=True)
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    return {
        "HOME": str(home),
        "PYTHONUSERBASE": site.getuserbase(),  # or packages installed with `pip --user` would go with the old HOME
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "",
        "RAY_worker_niceness": "0",  # at Ray's own 15, a busy machine starves the tick
    }
