"""Decides who gets in, and where a newcomer starts."""

import asyncio
import random
from collections.abc import Callable
from typing import NamedTuple

from gateway.connection import Connection
from gateway.roster import Roster
from shared.cells import INVENTORY_SLOTS, Stack
from shared.content import Preset
from shared.names import clean_name, name_key
from shared.protocol.intents import Hello
from shared.protocol.reasons import Reason
from shared.records import Place
from shared.settings import Settings
from shared.store.accounts import Login, Newcomer, begin_login, open_account
from shared.store.bans import find_ban
from shared.store.database import Database, StoreAwayError
from worldgen.galaxy import Galaxy

MAX_WAITING = 256
"""Logins that may queue for Postgres. Further ones are told when to come back."""
_AT_ONCE = 4


class Denial(NamedTuple):
    reason: Reason
    detail: str = ""
    retry_after_s: float | None = None


class Doorkeeper:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        galaxy: Galaxy,
        preset: Preset,
        roster: Roster,
        population: Callable[[str], int],
    ) -> None:
        self._settings, self._database, self._galaxy, self._preset = settings, database, galaxy, preset
        self._roster, self._population = roster, population
        kit = [Stack(amount.item, amount.count) for amount in preset.kit]
        self._kit = (*kit, *[None] * (INVENTORY_SLOTS - len(kit)))
        self._waiting = 0
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def judge(self, hello: Hello, connection: Connection) -> Login | Denial:
        """The caller puts an accepted player on the roster before it next waits."""
        if (name := clean_name(hello.name)) is None:
            return Denial(Reason.BAD_NAME)
        if self._preset.free_travel and hello.start_world not in (None, *self._galaxy.bodies):
            return Denial(Reason.UNKNOWN_WORLD, str(hello.start_world))
        if self._waiting >= MAX_WAITING:
            return _busy()
        # One who is online takes no second place by logging in again.
        full = len(self._roster) + self._waiting >= self._settings.max_players
        if full and not self._roster.is_online(name):
            return Denial(Reason.SERVER_FULL, retry_after_s=random.uniform(10, 30))
        self._waiting += 1
        try:
            async with asyncio.timeout(20), self._turns:
                return await self._look_up(name, hello, connection)
        except (StoreAwayError, TimeoutError):
            return _busy()
        finally:
            self._waiting -= 1

    async def _look_up(self, name: str, hello: Hello, connection: Connection) -> Login | Denial:
        if (ban := await find_ban(self._database, name_key(name), connection.address)) is not None:
            return Denial(Reason.BANNED, ban.note)
        newcomer = None if hello.resume else Newcomer(self._start_of(hello), self._kit)
        account = await open_account(self._database, name, hello.token, newcomer)
        if isinstance(account, Reason):
            return Denial(account)
        if hello.resume not in (0, account.login):
            return Denial(Reason.REPLACED)
        if not connection.is_open:  # its client may be in through another gateway by now
            return _busy()
        return await begin_login(self._database, account, str(connection.address), bool(hello.resume)) or _busy()

    def _start_of(self, hello: Hello) -> Place:
        """Starter worlds fill in turn, so that few players are together and many are spread."""
        starters, wished = self._galaxy.starters, self._preset.free_travel
        roomy = (world for world in starters if self._population(world) < self._settings.starter_players)
        world = (wished and hello.start_world) or next(roomy, None) or min(starters, key=self._population)
        return Place.arriving(world, hello.start_at if wished else None)


def _busy() -> Denial:
    return Denial(Reason.SERVER_BUSY, retry_after_s=random.uniform(0.5, 3))
