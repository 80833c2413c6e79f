"""A slow network, for load tests: frames are held back in each direction, and keep their order."""

import asyncio
import random
from collections import deque
from collections.abc import Callable
from typing import NamedTuple


class Lag(NamedTuple):
    """Added to a round trip, half on each way."""

    delay_s: float
    jitter_s: float = 0.0
    """Up to this much more, drawn for each frame."""


class OneWay:
    def __init__(self, lag: Lag) -> None:
        self._lag, self._loop = lag, asyncio.get_running_loop()
        self._held: deque[tuple[float, Callable[[], object]]] = deque()

    def pass_on(self, deliver: Callable[[], object]) -> None:
        due_s = self._loop.time() + (self._lag.delay_s + random.random() * self._lag.jitter_s) / 2
        self._held.append((due_s, deliver))
        if len(self._held) == 1:
            self._loop.call_at(due_s, self._release)

    def _release(self) -> None:
        held = self._held
        while True:
            held[0][1]()
            held.popleft()
            if not held:
                return
            if held[0][0] > self._loop.time():
                self._loop.call_at(held[0][0], self._release)
                return
