"""Remembers which owners are known to be dead, and counts how often in a row a world has died as soon as it opened."""

from dataclasses import dataclass

_SHORT_LIFE_S, _SHORT_LIFE_OF_A_BUG_S = 3.0, 60.0
"""A process may be killed for reasons that have nothing to do with its world. An exception never is."""
_FREE_TRIES = 3
_LONGEST_PAUSE_S = 30.0


@dataclass
class _Record:
    dead_owner: tuple[int, str] = (0, "")
    """Epoch and shard. The epoch alone may have gone to another, if this one died before its claim."""
    opened_s: float | None = None
    """None once that opening's crash has been counted."""
    streak: int = 0


class Crashes:
    def __init__(self) -> None:
        self._worlds: dict[str, _Record] = {}
        self.holds: dict[str, tuple[int, float]] = {}
        """By world, its streak and the pause that it has earned, until the director has stored them."""

    def opened(self, world: str, now_s: float) -> None:
        self._worlds.setdefault(world, _Record()).opened_s = now_s

    def crashed(self, world: str, epoch: int, shard: str, now_s: float, threw: bool = False) -> None:
        record = self._worlds.setdefault(world, _Record())
        record.dead_owner = max(record.dead_owner, (epoch, shard))
        if record.opened_s is not None:
            is_young = now_s - record.opened_s < (_SHORT_LIFE_OF_A_BUG_S if threw else _SHORT_LIFE_S)
            record.streak = record.streak + 1 if is_young else 0
            record.opened_s = None
            if record.streak > _FREE_TRIES:
                self.holds[world] = record.streak, min(2.0 ** min(record.streak - _FREE_TRIES, 10), _LONGEST_PAUSE_S)

    def is_dead(self, world: str, epoch: int, shard: str | None) -> bool:
        return world in self._worlds and self._worlds[world].dead_owner == (epoch, shard)
