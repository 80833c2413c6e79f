"""Looks the bots over now and then, for how full their windows are and how often they hear of each other."""

from collections.abc import Sequence
from dataclasses import dataclass

from loadtest.client.others import Other
from loadtest.fleet.bot import Bot

NEAR_BLOCKS, FAR_BLOCKS = 32, 96
_WATCHERS = 8


def is_watcher(index: int, count: int) -> bool:
    """Whether a bot is in the sample that reads `movers`. In a crowd, that costs more than all else that it does."""
    return index * _WATCHERS % count < _WATCHERS


@dataclass
class Mean:
    total: float = 0.0
    weight: float = 0.0

    def add(self, amount: float, weight: float = 1.0) -> None:
        self.total += amount
        self.weight += weight

    @property
    def value(self) -> float | None:
        return self.total / self.weight if self.weight else None


class Survey:
    def __init__(self) -> None:
        self.window_filled = Mean()
        self.near_updates = Mean()
        self.far_updates = Mean()
        """Of movers between NEAR_BLOCKS and FAR_BLOCKS away."""
        self._sighted: dict[Other, tuple[Mean, int]] = {}
        self._taken_s = 0.0

    def take(self, bots: Sequence[Bot], now_s: float) -> None:
        """A mover counts for the time between two looks if it was in the same band at both."""
        sighted: dict[Other, tuple[Mean, int]] = {}
        for bot in bots:
            session = bot.session
            self.window_filled.add(session.terrain.share_filled if session.in_world else 0.0)
            for other in session.others.values():
                distance = session.terrain.torus.distance(session.position, other.position)
                if distance <= FAR_BLOCKS:
                    band = self.near_updates if distance <= NEAR_BLOCKS else self.far_updates
                    sighted[other] = band, other.updates
                    if (earlier := self._sighted.get(other)) is not None and earlier[0] is band:
                        band.add(other.updates - earlier[1], now_s - self._taken_s)
        self._sighted, self._taken_s = sighted, now_s
