"""Generates terrain on a thread that gives way to the tick."""

import asyncio
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from shared.geometry import ColumnKey
from shared.records import Delta
from world_shard.sim.slabs import Codes, Generator, Load, Slab, build_slab


class Generating:
    def __init__(self, generator: Generator[Any], codes: Codes) -> None:
        self._generator, self._codes = generator, codes
        self._may_run = threading.Event()
        self._may_run.set()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """After the column in hand. The thread would take turns at the GIL, and on a full machine half the CPU."""
        self._may_run.clear()
        try:
            yield
        finally:
            self._may_run.set()

    async def build(self, loads: Sequence[Load], deltas: Mapping[ColumnKey, Sequence[Delta]]) -> list[Slab]:
        def build_one(load: Load) -> Slab:
            self._may_run.wait()
            return build_slab(self._generator, self._codes, load, deltas.get(load.key, ()))

        return await asyncio.to_thread(lambda: list(map(build_one, loads)))
