"""The process that starts a one-node Ray and exits as soon as any part of it has died.

`ray start` would also run a usage reporter, an autoscaler and a log forwarder, none of which a local cluster needs,
and has no switch for the first. This uses Ray's internal `Node`, which is why Ray's minor version is pinned.
"""

import os
import sys
import time
from pathlib import Path

from ray._private.node import Node
from ray._private.parameter import RayParams

from cluster.local.ports import LOOPBACK

_OBJECT_STORE_BYTES = 80 * 2**20  # close to the least that Ray takes; no game state passes through it


class _NodeWithoutDashboard(Node):
    def start_api_server(self, **_: object) -> None:
        """Even with the dashboard turned off, Ray would start this process for its usage reporter."""


def main(port: int, temp_dir: Path) -> None:
    parameters = RayParams(
        node_ip_address=LOOPBACK,
        gcs_server_port=port,
        dashboard_agent_listen_port=0,
        temp_dir=str(temp_dir),
        num_cpus=os.cpu_count(),
        num_gpus=0,
        resources={"TPU": 0},  # on finding one, Ray asks a metadata address about it
        object_store_memory=_OBJECT_STORE_BYTES,
        include_dashboard=False,
        include_log_monitor=False,  # type: ignore[arg-type]
        no_monitor=True,
    )
    node = _NodeWithoutDashboard(parameters, head=True, shutdown_at_exit=False)
    (temp_dir / "ready").touch()
    while not (dead := node.dead_processes()):  # type: ignore[no-untyped-call]
        time.sleep(0.2)
    sys.exit(f"error: its {dead[0][0]} ended with code {dead[0][1].returncode}")


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
