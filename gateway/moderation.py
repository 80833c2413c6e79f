"""Keeps this gateway's copy of the policy, and puts it, kicks, bans and mutes into effect on those who are online."""

import asyncio
import time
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
_FRESH_S = 4 * _POLL_S
"""A ban is applied for this long, for the login that had been checked but was not yet online."""


class Moderation:
    def __init__(self, database: Database, presence: Presence, roster: Roster, preset: Preset) -> None:
        self._database, self._presence, self._roster, self._preset = database, presence, roster, preset
        self.policy, self.rules = Policy(), preset
        self._changed = asyncio.Event()
        self._enforcing = asyncio.Lock()
        self._bans_seen_s: dict[int, float] = {}

    async def kick(self, name: str, note: str) -> bool:
        """Whether the player was online, here or on a gateway that has now been told."""
        if not await self._roster.turns_up(name):
            return False
        return self.hear_kick((name, note)) or await self._presence.publish(Topic.KICKS, (name, note))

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
        bans, now_s = await list_bans(self._database), time.monotonic()
        self._bans_seen_s = {ban.id: self._bans_seen_s.get(ban.id, now_s) for ban in bans}
        fresh = [ban for ban in bans if now_s - self._bans_seen_s[ban.id] < _FRESH_S]
        by_name, by_network = {ban.name: ban for ban in fresh}, {ban.network: ban for ban in fresh if ban.network}
        for key, guest in self._roster.guests_by_key().items() if fresh else ():
            covering = (ban for network, ban in by_network.items() if guest.connection.address in network)
            if ban := by_name.get(key) or next(covering, None):
                guest.connection.goodbye(Reason.BANNED, ban.note)

    async def _apply_standings(self) -> None:
        guests, usual = self._roster.guests_by_key(), Standing()
        standings = await read_standings(self._database, guests) if guests else {}
        for key, guest in guests.items():
            guest.take_standing(standing := standings.get(key, usual))
            if not guest.connection.load_test and (denial := denial_by_policy(self.policy, standing, is_playing=True)):
                guest.connection.goodbye(*denial.args)
