"""Times ticks and the systems in them."""

import time
from collections import defaultdict, deque
from typing import Self

import numpy as np

_WINDOW_TICKS = 1_200


class TickTimes:
    def __init__(self) -> None:
        self._ticks_s: deque[float] = deque(maxlen=_WINDOW_TICKS)
        self._systems_s: dict[str, float] = defaultdict(float)
        self.running = ""
        """The system that was entered last, which after an exception is the one that threw."""

    def system(self, name: str) -> Self:
        """To be entered at once. It is its own context, since an idle world does little but enter these."""
        self.running = name
        return self

    def __enter__(self) -> None:
        self._started_s = time.perf_counter()

    def __exit__(self, *_: object) -> None:
        self._systems_s[self.running] += time.perf_counter() - self._started_s

    def add_tick(self, duration_s: float) -> None:
        self._ticks_s.append(duration_s)

    def stats(self) -> dict[str, float]:
        """Percentiles over the last minute of ticks, and each system's total since the world opened."""
        ordered = np.sort(np.fromiter(self._ticks_s or [0.0], float)) * 1000
        return {
            "tick_ms_p50": round(ordered.item(len(ordered) // 2), 3),
            "tick_ms_p99": round(ordered.item(len(ordered) * 99 // 100), 3),
            **{f"system_s.{name}": round(total, 4) for name, total in self._systems_s.items()},
        }
