"""Bots that live off the land in camps: they dig, craft and build, share a crate, fight, die, and loot the dead."""

import asyncio
import time
from contextlib import suppress

from loadtest.client.client import Client
from loadtest.client.errors import Refused
from loadtest.fleet import chores
from loadtest.fleet.bot import Bot
from loadtest.fleet.camps import CAMP_SIZE, Camp, Camps
from loadtest.fleet.routine import Part, Player
from shared.geometry import Spot
from shared.protocol import intents
from shared.protocol.reasons import Reason

_WEAPON, _FOODS = "gun_1", ("berry", "ration")
_PAUSE_S = 0.1
_PECKISH, _HUNGRY, _BREATHLESS = 90, 50, 30
_CAMP_BLOCKS, _HUNTING_BLOCKS, _DUEL_BLOCKS = 12, 12, 14
_BESIDE_PAD_BLOCKS = 11
_SHARING_S, _ROUND_S = 2.0, 5.0
"""All bots of a process go to their crates at the same time of each round."""
_CALL_S, _CARPENTRY_S, _GIVE_UP_S = 6.0, 10.0, 30.0
"""Before trying again."""


class Survivor(Player):
    start_at = 0, 0

    def __init__(self, camps: Camps, part: Part) -> None:
        self._camps, self._part, self._dice = camps, part, part.dice
        self._wakes_where_it_came = True
        self._put_off_s: dict[str | Spot, float] = {}

    async def take_place(self, client: Client, world: str) -> None:
        """Where the server has put it. Only given free travel does it go to meet the rest of its camp, at a pad."""
        if client.session.rules.free_travel:
            if client.world != world:
                await client.travel(world)
            pads = [site.at for site in client.survival.sites if site.kind == "pad"]
            x, _, z = pads[(self._part.seed + self._part.index_in_world // CAMP_SIZE) % len(pads)]
            await client.travel(world, (x + self._dice.randint(-4, 4), z + _BESIDE_PAD_BLOCKS))
            self._wakes_where_it_came = False

    async def play(self, bot: Bot) -> None:
        while True:
            await bot.client.wait_for_window()
            camp = self._camps.join(bot)
            try:
                while camp.is_near(bot, bot.client.position):
                    await asyncio.sleep(_PAUSE_S)
                    await bot.client.until(lambda: bot.session.in_world)
                    with suppress(Refused):
                        await self._do_next(bot, camp)
            finally:
                camp.members.remove(bot)
                camp.carpenter = None if camp.carpenter is bot else camp.carpenter

    def _is_due(self, what: str | Spot) -> bool:
        return time.monotonic() >= self._put_off_s.get(what, 0)

    def _put_off(self, what: str | Spot, seconds: float) -> None:
        self._put_off_s[what] = time.monotonic() + seconds

    async def _do_next(self, bot: Bot, camp: Camp) -> None:
        client, vitals, ship = bot.client, bot.client.survival.vitals, bot.client.survival.ship.at
        berth = ship if ship is not None and camp.is_near(bot, ship) else None
        await chores.make_room(client, self._dice)
        if camp.crate is None and camp.carpenter is None and camp.fight is not bot and self._is_due("crate"):
            camp.carpenter = bot
        wakes_near = berth is not None or (ship is None and self._wakes_where_it_came)
        if client.session.rules.pvp and wakes_near and camp.carpenter is not bot and chores.goods_of(client):
            camp.offer(bot)

        if vitals.hunger < _HUNGRY and (foods := [food for food in _FOODS if client.items[food]]):
            await client.activate(foods[0])
        elif berth is None and self._is_due("ship"):
            self._put_off("ship", _CALL_S)
            await client.do(intents.CallShip)
        elif berth is not None and vitals.oxygen < _BREATHLESS and self._is_due("air"):
            self._put_off("air", _CALL_S)
            await chores.go_aboard(client, berth, self._dice)
        elif camp.carpenter is bot:
            await self._make_crate(bot, camp)
        elif (victim := camp.fight) is not None and self._is_due("fight"):
            await self._fight(bot, victim, camp)
        elif capsules := sorted(filter(self._is_due, camp.capsules)):
            await self._loot(client, capsules[0])
        elif self._is_due("hunt") and (prey := self._prey(client)):
            self._put_off("hunt", _SHARING_S)
            await client.encounters.attack(prey[0], _WEAPON)
            self._put_off("hunt", 0)
        elif camp.crate is not None and self._is_due(camp.crate) and time.monotonic() % _ROUND_S < _SHARING_S:
            if self._dice.random() < 0.5:
                await chores.stow(client, camp.crate, self._dice)
            await self._loot(client, camp.crate)
        else:
            await self._potter(client, camp, berth)

    def _prey(self, client: Client) -> list[int]:
        kinds = ("machine", "animal") if client.survival.vitals.hunger < _PECKISH else ("machine",)
        return client.encounters.near(*kinds, within=_HUNTING_BLOCKS)

    async def _make_crate(self, bot: Bot, camp: Camp) -> None:
        try:
            camp.crate = await chores.make_crate(bot.client)
        except Refused:
            self._put_off("crate", _CARPENTRY_S)
            camp.carpenter = None
        if camp.crate is not None:
            camp.carpenter = None
            bot.note_deed("crate")

    async def _fight(self, bot: Bot, victim: Bot, camp: Camp) -> None:
        client, place = bot.client, victim.client.spot
        try:
            if victim is not bot:
                if client.session.terrain.torus.distance(client.position, place) > _DUEL_BLOCKS:
                    await client.go_to(place, _DUEL_BLOCKS - 2)
                await client.encounters.attack(victim.session.entity, _WEAPON)
            elif client.session.ships.is_in_cabin(client.position):
                await self._stroll(client, camp)
        except Refused as refused:
            if refused.reason not in (Reason.OUT_OF_SIGHT, Reason.INVULNERABLE):
                self._put_off("fight", _SHARING_S)
                raise
            await client.go_to(place, 1)

    async def _loot(self, client: Client, container: Spot) -> None:
        try:
            await chores.scramble(client, container)
        except Refused as refused:
            if refused.reason == Reason.BLOCKED:
                self._put_off(container, _GIVE_UP_S)

    async def _stroll(self, client: Client, camp: Camp) -> None:
        x, z = (axis + self._dice.randint(-_CAMP_BLOCKS, _CAMP_BLOCKS) for axis in camp.middle[::2])
        await client.go_to((x, z), within=3)

    async def _potter(self, client: Client, camp: Camp, berth: Spot | None) -> None:
        luck, dice = self._dice.random(), self._dice
        if luck < 0.15 or client.session.terrain.torus.distance(client.position, camp.middle) > 2 * _CAMP_BLOCKS:
            await self._stroll(client, camp)
        elif luck < 0.18 and berth is not None:
            await chores.go_aboard(client, berth, dice)
        else:
            await chores.dig(client, dice)
            await chores.craft(client, dice)
            if luck < 0.4:
                await chores.build(client)
