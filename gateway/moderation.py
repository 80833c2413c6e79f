"""Keeps this gateway's copy of the policy, and puts it, kicks, bans and mutes into effect on those who are online."""

import asyncio
from contextlib import suppress
from typing import NoReturn

from gateway.admission import denial_by_policy
from gateway.roster import Roster
from shared.content import Preset
from shared.presence import Presence, Topic
from shared.protocol.reasons import Reason
from shared.store.bans import list_bans
from shared.store.database import Database, StoreAwayError
from shared.store.policy import Policy, read_policy
from shared.store.standing import Standing, read_standings

_POLL_S = 10.0
"""All is read this often even with no word through Redis."""


class Moderation:
    def __init__(self, database: Database, presence: Presence, roster: Roster, preset: Preset) -> None:
        self._database, self._presence, self._roster, self._preset = database, presence, roster, preset
        self.policy, self.rules = Policy(), preset
        self._changed = asyncio.Event()
        self._enforcing = asyncio.Lock()
        self._bans_applied: tuple[set[int], set[int]] = set(), set()
        """Once, and twice."""

    async def kick(self, name: str, note: str) -> bool:
        """Whether the player was online, here or on a gateway that has now been told."""
        if self.hear_kick((name, note)):
            return True
        # Told even if not on the roster, which is up to a second old.
        return await self._presence.publish(Topic.KICKS, (name, note)) and self._roster.is_online(name)

    def hear_kick(self, kick: tuple[str, str]) -> bool:
        name, note = kick
        if (guest := self._roster.find_guest(name)) is not None:
            guest.connection.goodbye(Reason.KICKED, note)
        return guest is not None

    async def announce_change(self) -> None:
        """It holds on this gateway when this returns, and on the others a moment later."""
        await self._presence.publish(Topic.MODERATION)
        await self.enforce()

    def hear_change(self, _: object = None) -> None:
        self._changed.set()

    async def keep_enforcing(self) -> NoReturn:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _POLL_S)
            self._changed.clear()
            with suppress(StoreAwayError):
                await self.enforce()

    async def enforce(self) -> None:
        async with self._enforcing:
            self.policy = await read_policy(self._database)
            self.rules = self._preset.with_rules(self.policy.rules)
            await self._apply_bans()
            await self._apply_standings()

    async def _apply_bans(self) -> None:
        """Each is applied twice, for the login that had been checked but was not yet online the first time."""
        bans, (once, twice) = await list_bans(self._database), self._bans_applied
        fresh = [ban for ban in bans if ban.id not in twice]
        self._bans_applied = {ban.id for ban in bans}, once
        for key, guest in self._roster.guests_by_key().items() if fresh else ():
            address = guest.connection.address
            if ban := next((b for b in fresh if b.name == key or (b.network and address in b.network)), None):
                guest.connection.goodbye(Reason.BANNED, ban.note)

    async def _apply_standings(self) -> None:
        guests, usual = self._roster.guests_by_key(), Standing()
        standings = await read_standings(self._database, guests) if guests else {}
        for key, guest in guests.items():
            guest.mute_for((standing := standings.get(key, usual)).muted_s)
            if not guest.connection.load_test and (denial := denial_by_policy(self.policy, standing, is_playing=True)):
                guest.connection.goodbye(*denial.args)
