"""Bots that crew the game's own gunships, jets, tanks and boats, each with some cargo, and keep firing."""

import asyncio
import math
from contextlib import suppress
from typing import Any

from loadtest.client.client import Client
from loadtest.client.errors import Refused
from loadtest.fleet.bot import Bot
from loadtest.fleet.ledger import Ledger
from loadtest.fleet.roaming import evenly, polar
from loadtest.fleet.routine import Part, Player
from shared.protocol import intents
from shared.protocol.limits import TICK_S
from shared.protocol.rigs import Alight, Motion, Tend

FIELD_RADIUS = 400
_MODELS = "thornfly", "dartwing", "thornfly", "ironback", "thornfly"
_BOAT, _FREIGHT, _FREIGHT_AMOUNT = "reedskip", "stone", 10
_CRUISING_BLOCKS = {"thornfly": 25, "dartwing": 70}
_PAUSE_S = 0.5
_WEAPON_S, _QUIET_S = 8.0, 10.0
"""With each weapon in turn; and at the end, for the last rounds to come down and their craters to be dug."""
_LOOK_AHEAD_TICKS = 0, 20, 40


class Aviator(Player):
    def __init__(self, part: Part) -> None:
        x, z = polar(*evenly(part.index_in_world, part.count_in_world, FIELD_RADIUS))
        self.start_at, self._dice = (math.floor(x), math.floor(z)), part.dice
        self._model = self._wanted = _MODELS[part.index_in_run % len(_MODELS)]
        self._floor, self._age_s, self._steers_due = 0.0, self._dice.uniform(0, _WEAPON_S), 0.0
        self._is_cruising = self._is_firing = False
        self._replacing: asyncio.Task[None] | None = None

    async def take_place(self, client: Client, world: str) -> None:
        """A name from an earlier run leaves the vehicle that it had."""
        await client.submit(lambda seq: intents.MoveStack(seq, client.world, 0, 0, 1))
        if client.session.rigs.seat.entity is not None:
            await self._abandon(client)
        await super().take_place(client, world)
        for model in {self._wanted, _BOAT}:
            if not client.items[f"rig:{model}"]:
                await client.do(intents.Craft, f"rig:{model}")

    async def open_ledger(self, client: Client) -> Ledger:
        """Its cargo is still the bot's, and is back in the inventory at the end."""
        ledger = Ledger(client.session)
        await self._embark(client)
        return ledger

    async def _embark(self, client: Client) -> None:
        while True:
            x, _, z = client.spot
            floor = await client.ground_at(x, z)
            is_wet = client.catalogue.blocks[(await client.terrain_at(floor)).block].liquid
            self._model, self._is_cruising, self._floor = _BOAT if is_wet else self._wanted, False, floor[1]
            try:
                await client.walk_to(x + 0.5, z + 0.5)
                entity = await client.crew.deploy(
                    f"rig:{self._model}", (x, floor[1] + 1, z), self._dice.uniform(0, 360)
                )
                break
            except Refused:
                await client.travel(client.world, (x + self._dice.randint(-20, 20), z + self._dice.randint(-20, 20)))
        await client.crew.board(entity)
        await client.crew.stow(entity, _FREIGHT, _FREIGHT_AMOUNT)

    async def _abandon(self, client: Client) -> None:
        """It steps out and packs in one tick, so that nothing is left to crash."""
        session, seen = client.session, client.session.rigs
        while (entity := seen.seat.entity) is not None and entity in seen.states and 0 < seen.states[entity].health < 1:
            with suppress(Refused):
                await client.crew.tend(entity, "repair")
            await asyncio.sleep(_PAUSE_S)
        if entity is not None:
            with suppress(Refused):
                await client.crew.loot(entity)
            await asyncio.gather(
                client.submit(lambda seq: Alight(seq, session.world)),
                client.submit(lambda seq: Tend(seq, session.world, session.visit, entity, "pack")),
            )

    async def play(self, bot: Bot) -> None:
        client, seen, self._is_firing = bot.client, bot.session.rigs, True

        def is_wrecked() -> bool:
            state = seen.states.get(seen.seat.entity) if seen.seat.entity is not None else None
            return state is not None and not state.health

        async def replace() -> None:
            await self._abandon(client)
            await self._embark(client)

        while True:
            await client.until(is_wrecked)
            bot.note_deed("wreck")
            self._replacing = asyncio.create_task(replace())
            await asyncio.shield(self._replacing)

    async def wind_down(self, bot: Bot) -> None:
        if self._replacing is not None:
            await self._replacing
        await self._abandon(bot.client)
        bot.figures.deeds["shot"] = bot.figures.deeds.get("shot", 0) + bot.session.rigs.shots_fired
        await asyncio.sleep(_QUIET_S)

    def walk(self, bot: Bot, elapsed_s: float) -> None:
        """It steers once for each tick, as a browser does."""
        session, crew = bot.session, bot.client.crew
        if (motion := session.rigs.motion) is None or session.rigs.seat.entity is None:
            return
        session.position = motion.at
        if (self._age_s + elapsed_s) // _WEAPON_S > self._age_s // _WEAPON_S and self._model in (
            "thornfly",
            "ironback",
        ):
            crew.choose(int(self._age_s // _WEAPON_S) % 2)
        self._age_s += elapsed_s
        controls = self._fly(bot, motion) if self._model in _CRUISING_BLOCKS else self._drive(motion)
        self._steers_due = min(self._steers_due + elapsed_s / TICK_S, 4)
        while self._steers_due >= 1:
            self._steers_due -= 1
            session.moves += 1
            crew.steer(yaw=motion.angles[0], **controls)

    def _drive(self, motion: Motion) -> dict[str, Any]:
        return {"ahead": int(motion.figures[1] < 0.4), "right": 1, "pitch": -10.0, "fire": self._is_firing}

    def _fly(self, bot: Bot, motion: Motion) -> dict[str, Any]:
        (x, y, z), (vx, vy, vz), crew = motion.at, motion.velocity, bot.client.crew
        spots = ((math.floor(x + vx * ticks), math.floor(z + vz * ticks)) for ticks in _LOOK_AHEAD_TICKS)
        self._floor = max([self._floor - 0.05, *filter(None, (bot.session.terrain.height(*spot) for spot in spots))])
        lacking, (_, pitch, roll) = self._floor + _CRUISING_BLOCKS[self._model] - y, motion.angles
        fire = self._is_firing and lacking < _CRUISING_BLOCKS[self._model] / 2
        if self._model == "dartwing":
            if lacking < 0 and not self._is_cruising:
                self._is_cruising = True
                crew.flip("vtol", False)
            if self._is_cruising and not motion.holds_height:
                crew.flip("hover")
            return {"ahead": 1, "fire": fire}
        tilt = 0.0 if lacking > 10 else 15.0
        turning = 0.5 * (abs(roll) < 10 and tilt > 0)
        stick_y = min(max((pitch - tilt) / 3 - motion.figures[8] / 2, -2.0), 2.0)
        ahead = 1 if lacking > 15 * vy else -1
        return {"ahead": ahead, "stick_x": turning, "stick_y": stick_y, "pitch": 35.0, "fire": fire}
