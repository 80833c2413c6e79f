"""Cells at which something is due. They are stored as notes, in the same commit as the edits that start them."""

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, NamedTuple

from shared.geometry import Spot

DELAYS_S = {"flow": 0.25, "spread": 0.16, "burn": 3.5, "regrow": 30.0}
"""One delay for each kind keeps its timers in order."""


class Timer(NamedTuple):
    due_s: float
    """On the galaxy's clock."""
    player: int
    """Who set it off. What follows is theirs, in the history and for protection."""
    block: int


class Timers:
    def __init__(self) -> None:
        self.running: dict[str, OrderedDict[Spot, Timer]] = {kind: OrderedDict() for kind in DELAYS_S}
        self.unsaved: dict[tuple[str, Spot], Timer | None] = {}

    def load(self, notes: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the notes that are no timers."""
        timers = {key: Timer(*value[:3]) for key, value in notes.items() if key.partition("/")[0] in DELAYS_S}
        for key in sorted(timers, key=timers.__getitem__):
            kind, x, y, z = key.split("/")
            self.running[kind][int(x), int(y), int(z)] = timers[key]
        return {key: value for key, value in notes.items() if key not in timers}

    def start(self, kind: str, spot: Spot, clock_s: float, player: int, block: int = 0) -> None:
        """One that is running goes on as it is."""
        if spot not in self.running[kind]:
            timer = Timer(round(clock_s + DELAYS_S[kind], 3), player, block)
            self.running[kind][spot] = self.unsaved[kind, spot] = timer

    def take_due(self, kind: str, clock_s: float, most: int) -> list[tuple[Spot, Timer]]:
        running, due = self.running[kind], list[tuple[Spot, Timer]]()
        while running and len(due) < most and next(iter(running.values())).due_s <= clock_s:
            due.append(running.popitem(last=False))
            self.unsaved[kind, due[-1][0]] = None
        return due

    def take_unsaved(self) -> dict[str, Timer | None]:
        taken, self.unsaved = self.unsaved, {}
        return {f"{kind}/{x}/{y}/{z}": timer for (kind, (x, y, z)), timer in taken.items()}
