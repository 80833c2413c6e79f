"""A private one-node Ray: on loopback, behind a token, and with every shard's output in its log."""

import secrets
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from cluster.local.child import Child, python_module
from cluster.local.keeper import Launch
from cluster.local.ports import LOOPBACK, unused_port
from cluster.local.ray_environment import QUIET_NODE, silent_ray_environment
from cluster.local.service import Service

_TEMP_PREFIX = "starshard-"
# Ray's socket paths add about 70 characters to its temporary folder, and may be little over 100 in all.
_LONGEST_TEMP_ROOT = 15


def local_ray_environment(home: Path, inherited: Mapping[str, str]) -> dict[str, str]:
    """The whole environment of a local Ray and of its drivers, with a new token."""
    return {
        # What the user has set for some other Ray, such as its address, is not meant for this one.
        **{name: value for name, value in inherited.items() if not name.startswith("RAY_")},
        **silent_ray_environment(home),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # keeps every listener on loopback
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        **QUIET_NODE,
        "RAY_raylet_report_resources_period_milliseconds": "1000",  # one node has nobody to keep informed
        # It would kill shards whenever other programs fill the machine's memory.
        "RAY_memory_monitor_refresh_ms": "0",
    }


def _new_temp_dir(link: Path) -> Path:
    """`link` remembers the folder, so that one which a power cut left behind is removed by the next start."""
    with suppress(OSError):
        if link.readlink().name.startswith(_TEMP_PREFIX):
            shutil.rmtree(link.readlink())
    root = tempfile.gettempdir()
    folder = Path(tempfile.mkdtemp(prefix=_TEMP_PREFIX, dir=root if len(root) <= _LONGEST_TEMP_ROOT else "/tmp"))
    link.unlink(missing_ok=True)
    link.symlink_to(folder)
    return folder


def ray_service(folder: Path, environment: dict[str, str]) -> tuple[Service, str]:
    """The service and its address. `environment` comes from `local_ray_environment`."""
    port = unused_port()
    link = folder / "ray-temp"

    def prepare() -> Launch:
        temp_dir = str(_new_temp_dir(link))
        argv = python_module("cluster.local.ray_node", str(port), temp_dir)
        return Launch(argv, env=environment, cwd=str(folder), scratch=temp_dir)

    async def is_ready(_: Child) -> bool:
        return (link / "ready").exists()

    # Ray holds nothing worth an orderly stop.
    return Service("ray", "ray", prepare, is_ready, stop_patience_s=0), f"{LOOPBACK}:{port}"
