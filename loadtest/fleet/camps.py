"""Survivors who are near each other form a camp: they share a crate, take turns to be shot, and loot the capsules."""

import time
from dataclasses import dataclass, field

from loadtest.client.catalogue import Catalogue
from loadtest.fleet.bot import Bot
from loadtest.fleet.ledger import capsules_of
from shared.geometry import Point, Spot

CAMP_SIZE = 8
RANGE_BLOCKS = 120
"""What is further from a camp than this is no concern of its members."""
TREE_BLOCKS = 72
_APART_BLOCKS = 14
_PEACE_S, _LONGEST_FIGHT_S = 8.0, 20.0


def wood_of(catalogue: Catalogue) -> list[str]:
    """The blocks that planks are made of."""
    items = catalogue.items.values()
    return [catalogue.blocks[item.block].key for item in items if item.block is not None and "logs" in item.groups]


@dataclass(eq=False)
class Camp:
    world: str
    middle: Spot
    members: list[Bot] = field(default_factory=list)
    crate: Spot | None = None
    carpenter: Bot | None = None
    """Who is making the crate."""
    victim: Bot | None = None
    _deaths_before: int = 0
    _turn_s: float = 0.0
    """When the fight or the peace is over."""

    def is_near(self, bot: Bot, place: Point, blocks: float = RANGE_BLOCKS) -> bool:
        return bot.session.terrain.torus.distance(self.middle, place) <= blocks

    @property
    def capsules(self) -> set[Spot]:
        """Only its members' own, so that no item comes in from outside the run."""
        found = ((bot, spot) for bot in self.members for spot in capsules_of(bot.session) - bot.ledger.old_capsules)
        return {spot for bot, spot in found if self.is_near(bot, spot)}

    def offer(self, bot: Bot) -> None:
        """It becomes the victim, if one is due."""
        if self.fight is None and time.monotonic() >= self._turn_s and len(self.members) > 1:
            self.victim, self._deaths_before = bot, bot.session.survival.death_count
            self._turn_s = time.monotonic() + _LONGEST_FIGHT_S

    @property
    def fight(self) -> Bot | None:
        """The victim, until it has died or held out."""
        if self.victim is not None:
            has_died = self.victim.session.survival.death_count != self._deaths_before
            if has_died or time.monotonic() >= self._turn_s:
                self.victim, self._turn_s = None, time.monotonic() + _PEACE_S
        return self.victim


class Camps:
    """Those of one process."""

    def __init__(self) -> None:
        self._camps: list[Camp] = []

    def join(self, bot: Bot) -> Camp:
        """One that is near and has room; or else a new one, by a tree if there is one."""
        client = bot.client
        near = [camp for camp in self._camps if camp.world == client.world and camp.is_near(bot, client.position)]
        if (camp := next((camp for camp in near if len(camp.members) < CAMP_SIZE), None)) is None:
            logs = client.find(*wood_of(client.catalogue), within=TREE_BLOCKS)
            free = (log for log in logs if not any(camp.is_near(bot, log, _APART_BLOCKS) for camp in near))
            self._camps.append(camp := Camp(client.world, next(free, logs[0] if logs else client.spot)))
        camp.members.append(bot)
        return camp
