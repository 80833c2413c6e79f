"""Becomes one node of a Ray cluster of several, by Ray's own `ray start`, under the environment that keeps it silent.

Such a node listens on every interface, so fault runs start it only inside a private network namespace.
"""

import os
import sys
from pathlib import Path

from cluster.local.ray_environment import QUIET_NODE, silent_ray_environment


def main(host: str, head_address: str, cpus: str, temp_dir: Path) -> None:
    head_host, _, port = head_address.rpartition(":")
    role = [f"--address={head_address}"]
    if host == head_host:
        role = ["--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={temp_dir}"]
    flags = [f"--node-ip-address={host}", f"--num-cpus={cpus}", "--num-gpus=0", '--resources={"TPU": 0}']
    flags += [f"--object-store-memory={80 << 20}", "--disable-usage-stats", "--block"]
    environment = {**os.environ, **silent_ray_environment(temp_dir / f"home-{host}"), **QUIET_NODE}
    os.execve(sys.executable, [sys.executable, "-P", "-m", "ray.scripts.scripts", "start", *role, *flags], environment)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3], Path(sys.argv[4]))
