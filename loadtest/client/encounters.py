"""What a script can do to the creatures, settlers and players in view. Each is named by its entity."""

import asyncio
import math
import time
from typing import TYPE_CHECKING

from loadtest.client.errors import Refused
from shared.protocol import ground, intents, limits
from shared.protocol.reasons import Reason

if TYPE_CHECKING:
    from loadtest.client.client import Client


class Encounters:
    def __init__(self, client: "Client") -> None:
        self._client, self._session = client, client.session
        self._ready_s = 0.0

    def near(self, *kinds: str, within: float = math.inf) -> list[int]:
        """The entities of those kinds, nearest first."""
        others, here, torus = self._session.others, self._session.position, self._session.terrain.torus
        seen = (*others.items(), *others.rest.items())
        gaps = [(torus.distance(here, other.position), entity) for entity, other in seen if other.kind in kinds]
        return [entity for gap, entity in sorted(gaps) if gap <= within]

    async def attack(self, entity: int, weapon: str | int) -> float | None:
        """Once the last weapon has cooled down. Gives the share of health that is left, unless a failover hid it."""
        client, survival, visit = self._client, self._session.survival, self._session.visit
        await asyncio.sleep(self._ready_s - time.monotonic())
        stack, earlier = client.inventory[slot := client.slot_of(weapon)], survival.blow
        figures = dict(client.catalogue.items[stack.item].figures) if stack else {}
        await client.do(intents.Attack, visit, entity, slot)
        self._ready_s = time.monotonic() + figures.get("cooldown_s", limits.FIST_COOLDOWN_S)
        return None if survival.blow is None or survival.blow is earlier else survival.blow.health

    async def scan(self, entity: int) -> None:
        await self._client.do(intents.ScanCreature, self._session.visit, entity, self._client.scanner_slot)

    async def tame(self, entity: int, answer: str = "greet", bait: str | None = None) -> ground.Mood | None:
        """Gives the mood that follows: None after a `release`, or if a failover hid it."""
        self._session.survival.mood = None
        await self._client.do(intents.Tame, self._session.visit, entity, answer, bait)
        return self._session.survival.mood

    async def talk(self, entity: int) -> ground.Greeting:
        survival = self._session.survival
        survival.greeting = None
        await self._client.do(intents.Talk, self._session.visit, entity)
        if survival.greeting is None:  # the settler has gone with the visit
            raise Refused(Reason.NOTHING_THERE)
        return survival.greeting
