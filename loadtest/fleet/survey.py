"""Looks the bots over now and then, for how full their windows are and how often they hear of each other."""

from collections.abc import Sequence

from loadtest.client.others import Other
from loadtest.fleet.bot import Bot
from loadtest.fleet.figures import Figures, Mean

NEAR_BLOCKS, FAR_BLOCKS = 32, 96
_WATCHERS = 8


def is_watcher(index: int, count: int) -> bool:
    """Whether a bot is in the sample that reads `movers`. In a crowd, that costs more than all else that it does."""
    return index * _WATCHERS % count < _WATCHERS


class Survey:
    def __init__(self, figures: Figures, prefix: str) -> None:
        """Only the fleet's own count as movers: another player may stand still, and is then seldom sent."""
        self._figures, self._prefix = figures, prefix
        self._sighted: dict[Other, tuple[Mean, int]] = {}
        self._taken_s = 0.0

    def take(self, bots: Sequence[Bot], now_s: float) -> None:
        """A mover counts for the time between two looks if it was in the same band at both."""
        sighted: dict[Other, tuple[Mean, int]] = {}
        figures = self._figures
        for bot in bots:
            session = bot.session
            if session.prefetch or session.hello.terrain != "pulled":
                figures.window_filled.add(session.terrain.share_filled if session.in_world else 0.0)
            for other in session.others.values():
                distance = session.terrain.torus.distance(session.position, other.position)
                if distance <= FAR_BLOCKS and other.name.startswith(self._prefix):
                    band = figures.near_updates if distance <= NEAR_BLOCKS else figures.far_updates
                    sighted[other] = band, other.updates
                    if (earlier := self._sighted.get(other)) is not None and earlier[0] is band:
                        band.add(other.updates - earlier[1], now_s - self._taken_s)
        self._sighted, self._taken_s = sighted, now_s
