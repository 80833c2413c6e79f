"""What a client has been told of life on the ground: its vitals, ship and missions, and the body that it is on."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from shared.protocol import ground
from shared.protocol.limits import FULL
from shared.protocol.registry import Message

_KEPT = 100


class Survival:
    def __init__(self) -> None:
        self.vitals = ground.Vitals(FULL, FULL, FULL, FULL, FULL, breathing=True)
        self.missions = ground.Missions((), ())
        self.ship = ground.Ship("", None, ())
        self.vehicle = ground.Vehicle(None)
        self.sky: ground.Sky | None = None
        self.mood: ground.Mood | None = None
        self.greeting: ground.Greeting | None = None
        self.ores = ground.Ores(())
        """Each of these is the latest of its kind."""
        self.deaths: deque[ground.Died] = deque(maxlen=_KEPT)
        self.replies: deque[ground.Reply] = deque(maxlen=_KEPT)
        self.sites: list[ground.Site] = []
        self.species: dict[str, ground.Species] = {}
        self.flora: dict[int, ground.Flora] = {}
        """By block."""

    @property
    def reactions(self) -> dict[type[Message], Callable[[Any], None]]:
        latest = ground.Vitals, ground.Missions, ground.Ship, ground.Vehicle, ground.Sky, ground.Mood, ground.Greeting
        return {
            **{kind: partial(setattr, self, kind.NAME) for kind in (*latest, ground.Ores)},
            ground.Died: self.deaths.append,
            ground.Reply: self.replies.append,
            ground.Site: self.sites.append,
            ground.Species: lambda species: self.species.update({species.key: species}),
            ground.Flora: lambda flora: self.flora.update({flora.block: flora}),
        }

    def begin_visit(self) -> None:
        for known in (self.sites, self.species, self.flora):
            known.clear()
