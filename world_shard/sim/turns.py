"""Rations the actions that take milliseconds, such as a blast or the search for a berth. The others wait."""

PER_TICK = 2


class Turns:
    def __init__(self) -> None:
        self._tick, self._taken = -1, 0

    def are_left(self, tick: int) -> bool:
        return tick != self._tick or self._taken < PER_TICK

    def take(self, tick: int) -> None:
        self._tick, self._taken = tick, self._taken * (tick == self._tick) + 1
