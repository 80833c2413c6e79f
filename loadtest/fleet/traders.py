"""Bots that ply between a system's bodies and its station with cargo, and deal with each other on the way."""

import asyncio
import time
from contextlib import suppress

from loadtest.client.client import Client
from loadtest.client.errors import Refused
from loadtest.fleet import bargains
from loadtest.fleet.bot import Bot
from loadtest.fleet.cargo import CargoLedger
from loadtest.fleet.ledger import Ledger
from loadtest.fleet.routes import ports_of, station_of
from loadtest.fleet.routine import Part, Player
from loadtest.fleet.stocktaking import open_ledger
from shared.protocol import limits, social
from shared.protocol.reasons import Reason

_PAUSE_S = 1.0
_ASHORE_S = 4.0, 7.0
_BY_MAP, _PROSPECTING, _RACING_IN_FLIGHT = 0.35, 0.4, 0.2
"""Chances."""
_FIRING_BLOCKS, _DETOUR_BLOCKS = limits.TOW_BLOCKS - 2, 90
_SALVAGE_S = 1.0
_FREE_HOLD_SLOTS = 4
_BOTS_PER_PRIZE = 32
_NEWS = "reward", "too_late", "withdrawn", "allied"


class Trader(Player):
    start_at = 0, 0
    _ledger: CargoLedger

    def __init__(self, part: Part) -> None:
        self._part, self._dice = part, part.dice
        self._fleet = ""
        """How the names of this run's bots begin. It deals with no others, or items would leave the audit."""
        self._is_bound_for_station = True

    async def take_place(self, client: Client, world: str) -> None:
        """Where the server has put it; or, given free travel, at the pads of its world."""
        self._fleet = client.name.removesuffix(str(self._part.index_in_run))
        if client.session.rules.free_travel:
            await client.travel(world)

    async def open_ledger(self, client: Client) -> Ledger:
        self._ledger = await open_ledger(client)
        return self._ledger

    async def play(self, bot: Bot) -> None:
        client, session = bot.client, bot.session
        session.listen(social.Mail, lambda mail: bot.note_deed(mail.subject) if mail.subject in _NEWS else None)
        session.listen(social.TradeEnded, lambda ended: bot.note_deed("trade") if ended.swapped else None)
        await asyncio.sleep(self._dice.uniform(0, _PAUSE_S))
        while True:
            await client.until(lambda: session.in_world and session.journey is None)
            kind = client.catalogue.worlds[client.world].kind
            try:
                await {"space": self._fly, "station": self._go_ashore}.get(kind, self._lie_in_port)(bot)
            except Refused:
                await asyncio.sleep(_PAUSE_S)

    def _ports(self, client: Client) -> list[str]:
        worlds = client.catalogue.worlds
        system = worlds[client.world].system
        chosen = [port for port in self._part.worlds if worlds[port].system == system]
        return chosen or ports_of(client.catalogue, system)

    async def _lie_in_port(self, bot: Bot) -> None:
        client, self._is_bound_for_station = bot.client, True
        try:
            await client.pilot.go_aboard()
        except Refused as refused:
            station = station_of(client.catalogue, client.catalogue.worlds[client.world].system)
            if refused.reason != Reason.NO_LANDING_SITE or not client.session.rules.free_travel or station is None:
                raise
            await client.travel(station)
            return
        for chore in (bargains.shift_cargo, bargains.post):
            with suppress(Refused):
                await chore(client, self._dice)
        await self._race(client)
        await client.pilot.launch()

    async def _race(self, client: Client) -> None:
        breadth = 1 + self._part.count_in_world * len(self._part.worlds) // _BOTS_PER_PRIZE
        with suppress(Refused):
            await bargains.race(client, self._dice, self._fleet, breadth)

    async def _fly(self, bot: Bot) -> None:
        client = bot.client
        if self._dice.random() < _RACING_IN_FLIGHT:
            await self._race(client)
        if self._dice.random() < _PROSPECTING:
            with suppress(Refused):
                await self._prospect(client)
        if self._is_bound_for_station and (station := station_of(client.catalogue, client.world)):
            await client.pilot.land(station)
            bot.note_deed("board")
        else:
            await client.pilot.land(self._dice.choice(self._ports(client)))

    async def _prospect(self, client: Client) -> None:
        """It keeps beyond the tractor's own pull, so that what it takes in is by an intent."""
        ledger, sights, hold = self._ledger, self._ledger.sights, client.survival.ship.hold
        with suppress(TimeoutError):
            async with asyncio.timeout(_SALVAGE_S):
                await client.until(lambda: sights.near("rock"))
        rocks = [rock for rock in sights.near("rock") if sights.blocks_to(rock) <= _DETOUR_BLOCKS]
        if not rocks or hold.count(None) < _FREE_HOLD_SLOTS:
            return
        rock = self._dice.choice(rocks)
        place, unclaimed = (rock.x, rock.y, rock.z), ledger.unclaimed[rock.model]
        await client.pilot.fly_to(place, _FIRING_BLOCKS)
        while sights.get(rock.entity) is rock and ledger.unclaimed[rock.model] == unclaimed:
            await client.pilot.fire(rock.entity)

        def spoils() -> list[int]:
            return [each.entity for each in sights.near("salvage") if (each.x, each.y, each.z) == place]

        if ledger.unclaimed[rock.model] > unclaimed:
            with suppress(TimeoutError):
                async with asyncio.timeout(_SALVAGE_S):
                    await client.until(spoils)
            for entity in spoils()[:1]:
                await client.pilot.tow(entity)

    async def _go_ashore(self, bot: Bot) -> None:
        """All arrive at one spot in the lobby, within reach of each other."""
        client, self._is_bound_for_station = bot.client, False
        until_s = time.monotonic() + self._dice.uniform(*_ASHORE_S)
        while time.monotonic() < until_s:
            with suppress(Refused):
                await bargains.trade(client, self._dice, self._fleet, self._ledger.sights)
            await asyncio.sleep(self._dice.uniform(0, _PAUSE_S / 2))
        known = [port for port in self._ports(client) if port in client.session.voyage.visited.worlds]
        if known and self._dice.random() < _BY_MAP:
            await client.travel(self._dice.choice(known))
            bot.note_deed("map")
        else:
            await client.pilot.launch()
