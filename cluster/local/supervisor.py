"""Keeps one service running: starts it, starts it again when it dies, and stops it."""

import asyncio
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO

from cluster.local.child import Child, Exit
from cluster.local.progress import say
from cluster.local.service import Service, wait_until_ready
from shared.errors import StarshardError

_FIRST_DELAY_S = 0.25
_LONGEST_DELAY_S = 8
_STEADY_S = 10  # a run this long resets the delay


class Supervised:
    """A service that `needs` another runs only while that one is ready, and is killed when it dies."""

    def __init__(
        self,
        service: Service,
        log: Path,
        *,
        on_launch: Callable[[], None] = lambda: None,
        inherit: Sequence[IO[bytes]] = (),
        needs: "Supervised | None" = None,
    ) -> None:
        self.service = service
        self.log = log
        self.child: Child | None = None
        self.ready = asyncio.Event()
        self._on_launch = on_launch
        self._inherit = inherit
        self._needs = needs
        self._dependents: list[Supervised] = []
        self._restarts: asyncio.Task[None] | None = None
        if needs is not None:
            needs._dependents.append(self)

    async def start(self) -> None:
        """Return once it is ready, or raise with the reason why it is not."""
        if self._needs is not None:
            await self._needs.ready.wait()
        self.child = Child(self.service.prepare(), self.log, self._inherit)
        self._on_launch()
        await wait_until_ready(self.service, self.child, self.log)
        self.ready.set()

    def keep_running(self) -> None:
        self._restarts = asyncio.create_task(self._restart_forever())

    async def _restart_forever(self) -> None:
        assert self.child is not None
        delay_s = _FIRST_DELAY_S
        while True:
            since = time.monotonic()
            ended = await self.child.wait()
            self.ready.clear()
            say(f"{self.service.name} stopped: {ended}; restarting it (see {self.log})")
            for dependent in self._dependents:
                if dependent.child is not None:
                    await dependent.child.kill()
            if time.monotonic() - since > _STEADY_S:
                delay_s = _FIRST_DELAY_S
            while not self.ready.is_set():
                await asyncio.sleep(delay_s)
                delay_s = min(delay_s * 2, _LONGEST_DELAY_S)
                try:
                    await self.start()
                except (StarshardError, OSError) as error:
                    say(f"{error}; trying again")
                    await self.child.kill()
            say(f"{self.service.name} is back")

    async def stop(self) -> Exit | None:
        """How it ended, or None if it was not running. One that is still starting is not waited for."""
        if self._restarts is not None:
            self._restarts.cancel()
        if self.child is None or self.child.poll() is not None:
            return None
        patience_s = self.service.stop_patience_s if self.ready.is_set() else min(self.service.stop_patience_s, 2)
        return await self.child.stop(self.service.stop_signal, patience_s)
