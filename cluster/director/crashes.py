"""Remembers which owners are known to be dead, and holds back a world that dies as soon as it opens."""

from dataclasses import dataclass

_SHORT_LIFE_S = 5.0
_FREE_TRIES = 3
_LONGEST_PAUSE_S = 30.0


@dataclass
class _Record:
    dead_epoch: int = 0
    opened_s: float = float("-inf")
    streak: int = 0
    not_before_s: float = float("-inf")


class Crashes:
    def __init__(self) -> None:
        self._worlds: dict[str, _Record] = {}

    def opened(self, world: str, now_s: float) -> None:
        self._worlds.setdefault(world, _Record()).opened_s = now_s

    def crashed(self, world: str, epoch: int, now_s: float) -> float:
        """Returns how long the world must now stay closed."""
        record = self._worlds.setdefault(world, _Record())
        record.dead_epoch = max(record.dead_epoch, epoch)
        if record.opened_s >= record.not_before_s:  # else this crash has been counted
            record.streak = record.streak + 1 if now_s - record.opened_s < _SHORT_LIFE_S else 0
            beyond = record.streak - _FREE_TRIES
            record.not_before_s = now_s + (min(2.0 ** min(beyond, 10), _LONGEST_PAUSE_S) if beyond >= 0 else 0)
        return max(record.not_before_s - now_s, 0)

    def is_dead(self, world: str, epoch: int) -> bool:
        return world in self._worlds and self._worlds[world].dead_epoch == epoch

    def may_open(self, world: str, now_s: float) -> bool:
        return world not in self._worlds or now_s >= self._worlds[world].not_before_s
