"""What the supervisor needs to know of a long-running program, and how one is brought up."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from cluster.local.child import Child
from cluster.local.keeper import Launch
from shared.errors import StarshardError

# Long enough for Postgres to replay its log, or for kernels to compile on a busy machine.
START_TIMEOUT_S = 300


@dataclass(frozen=True)
class Service:
    name: str  # also names its log
    role: str
    prepare: Callable[[], Launch]  # called before every start
    is_ready: Callable[[Child], Awaitable[bool]]
    stop_signal: int = signal.SIGTERM
    stop_patience_s: float = 10


async def wait_until_ready(service: Service, child: Child, log: Path) -> None:
    deadline = time.monotonic() + START_TIMEOUT_S
    while (ended := child.poll()) is None:
        if await service.is_ready(child):
            return
        if time.monotonic() > deadline:
            raise StarshardError(f"{service.name} was not ready after {START_TIMEOUT_S} s (see {log})")
        await asyncio.sleep(0.1)
    raise StarshardError(f"{service.name} could not start: {ended} (see {log})")
