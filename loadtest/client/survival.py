"""What a client has been told of life on the ground: its vitals, ship and missions, and the body that it is on."""

from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from typing import Any

from shared.cells import Stack
from shared.protocol import ground
from shared.protocol.limits import FULL
from shared.protocol.registry import Message

_KEPT = 100
_PECKISH = 20
"""A little above the hunger at which a suit feeds its wearer."""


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
        self.blow: ground.Struck | None = None
        """The latest that the player has dealt."""
        self.fed: Counter[str] = Counter()
        """What the suit has said that it fed the player."""
        self.hungry_visits: set[int] = set()
        """By their number: the visits whose end may have hidden such a meal."""
        self._visits = 0
        self.death_count = 0
        self.deaths: deque[ground.Died] = deque(maxlen=_KEPT)
        self.replies: deque[ground.Reply] = deque(maxlen=_KEPT)
        self.sites: list[ground.Site] = []
        self.species: dict[str, ground.Species] = {}
        self.flora: dict[int, ground.Flora] = {}
        """By block."""

    @property
    def reactions(self) -> dict[type[Message], Callable[[Any], None]]:
        latest = ground.Missions, ground.Ship, ground.Vehicle, ground.Sky, ground.Mood, ground.Greeting
        return {
            **{kind: partial(setattr, self, kind.NAME) for kind in (*latest, ground.Ores)},
            ground.Vitals: self._on_vitals,
            ground.Died: self._on_died,
            ground.Site: self.sites.append,
            ground.Species: lambda species: self.species.update({species.key: species}),
            ground.Flora: lambda flora: self.flora.update({flora.block: flora}),
        }

    def _on_vitals(self, vitals: ground.Vitals) -> None:
        self.vitals = vitals
        if vitals.hunger <= _PECKISH:
            self.hungry_visits.add(self._visits)

    def _on_died(self, died: ground.Died) -> None:
        self.deaths.append(died)
        self.death_count += 1

    def on_reply(self, reply: ground.Reply, last_touched: Stack | None) -> None:
        """last_touched: what the slot that changed last held before."""
        self.replies.append(reply)
        if reply.key == "reply.ate" and last_touched is not None:
            self.fed[last_touched.item] += 1

    def begin_visit(self) -> None:
        self._visits += 1
        for known in (self.sites, self.species, self.flora):
            known.clear()
