"""One node of a pool under KubeRay: Ray as KubeRay would start it but silent, and on the head the director too."""

import asyncio
import os
import shlex
import signal
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import structlog

from cluster.configuration import BadSettingError
from cluster.local.child import python_module
from cluster.local.ray_environment import QUIET_NODE, silent_ray_environment
from shared.errors import StarshardError

_RESTART_S = 2.0
log = structlog.get_logger()


def run_node(ray_start: str, settings_environment: Mapping[str, str]) -> None:
    """ray_start: the `ray start ...` command line."""
    words = shlex.split(ray_start)
    if words[:2] != ["ray", "start"]:
        raise BadSettingError("--ray-start must begin with `ray start`")
    if os.environ.get("RAY_AUTH_MODE") != "token":
        raise BadSettingError("a node listens on every interface, so it needs RAY_AUTH_MODE=token and a RAY_AUTH_TOKEN")
    home = Path(tempfile.gettempdir(), "ray-home")
    environment = {**QUIET_NODE, **os.environ, **settings_environment, **silent_ray_environment(home)}
    command = python_module("ray.scripts.scripts", *words[1:], "--block", "--disable-usage-stats")
    if "--head" not in words:
        os.execve(command[0], command, environment)  # SIGTERM has Ray mark it as draining, which the director sees
    asyncio.run(_run_head([*command, "--include-dashboard=false"], environment))


async def _run_head(command: list[str], environment: Mapping[str, str]) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    ray = await asyncio.create_subprocess_exec(*command, env=environment, start_new_session=True)
    ending = [asyncio.create_task(stop.wait()), asyncio.create_task(ray.wait())]
    try:
        while not (await asyncio.wait(ending, timeout=_RESTART_S, return_when=asyncio.FIRST_COMPLETED))[0]:
            director = await asyncio.create_subprocess_exec(*python_module("cluster", "director"), env=environment)
            await asyncio.wait([*ending, asyncio.create_task(director.wait())], return_when=asyncio.FIRST_COMPLETED)
            if director.returncode is not None:
                log.warning("the director ended, and is started again", code=director.returncode)
                continue
            # Without Ray it could not reach its shards to close them.
            director.terminate() if ray.returncode is None else director.kill()
            if await director.wait() > 0:
                sys.exit(director.returncode)
        if not stop.is_set():
            raise StarshardError(f"Ray ended with code {ray.returncode}")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(ray.pid, signal.SIGKILL)
