"""Puts kicks and bans into effect on players who are already online."""

import asyncio
from contextlib import suppress
from typing import NoReturn

from gateway.roster import Roster
from shared.names import name_key
from shared.presence import Presence, Topic
from shared.protocol.reasons import Reason
from shared.store.bans import list_bans
from shared.store.database import Database, StoreAwayError

_POLL_S = 10.0
"""Bans are read this often even with no word through Redis."""


class Moderation:
    def __init__(self, database: Database, presence: Presence, roster: Roster) -> None:
        self._database, self._presence, self._roster = database, presence, roster
        self._bans_changed = asyncio.Event()
        self._enforced: set[int] = set()

    async def kick(self, name: str, note: str) -> bool:
        """Whether the player was online, here or on a gateway that has now been told."""
        if self.hear_kick((name, note)):
            return True
        return self._roster.is_online(name) and await self._presence.publish(Topic.KICKS, (name, note))

    def hear_kick(self, kick: tuple[str, str]) -> bool:
        name, note = kick
        if (guest := self._roster.find_guest(name)) is not None:
            guest.connection.goodbye(Reason.KICKED, note)
        return guest is not None

    async def announce_bans(self) -> None:
        self.hear_bans()
        await self._presence.publish(Topic.BANS)

    def hear_bans(self, _: object = None) -> None:
        self._bans_changed.set()

    async def keep_enforcing(self) -> NoReturn:
        older: set[int] = set()
        while True:
            self._bans_changed.clear()
            with suppress(StoreAwayError):
                bans = await list_bans(self._database)
                # Each ban is applied twice, for the login that had been checked but was not yet online the first time.
                fresh = [ban for ban in bans if ban.id not in older]
                older, self._enforced = self._enforced, {ban.id for ban in bans}
                for name, guest in list(self._roster.guests.items()) if fresh else ():
                    key, address = name_key(name), guest.connection.address
                    if ban := next((b for b in fresh if b.name == key or (b.network and address in b.network)), None):
                        guest.connection.goodbye(Reason.BANNED, ban.note)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._bans_changed.wait(), _POLL_S)
