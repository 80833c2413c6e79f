"""Holds the player cap. Those who find no room wait, in one order of arrival across all gateways."""

import asyncio
import random
import time
from bisect import bisect_left
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NoReturn

from gateway import metrics
from gateway.admission import DeniedError
from gateway.connection import Connection
from gateway.roster import Roster
from shared.names import name_key
from shared.protocol import state
from shared.protocol.reasons import Reason
from shared.settings import Settings

_ROUND_S = 0.25
_FREE_ROUNDS = 12
"""A place must be free this long, since a player who changes gateway is for a moment on no roster."""
_REMIND_S = 5.0
"""So that a client whose place does not change still hears from us."""


@dataclass
class _Waiter:
    connection: Connection
    since: float
    """By the wall clock, which other gateways share."""
    called: asyncio.Event = field(default_factory=asyncio.Event)
    told: tuple[int, float] = (0, 0.0)


class LoginQueue:
    def __init__(self, settings: Settings, roster: Roster) -> None:
        self._settings, self._roster = settings, roster
        self._waiters: dict[str, _Waiter] = {}
        """By folded name, oldest first. One who is called stays until they are in, and so keeps their room."""
        self._passing = 0
        metrics.QUEUED.set_function(lambda: len(self._waiters))

    @property
    def _room(self) -> int:
        return self._settings.max_players - len(self._roster) - self._passing

    @asynccontextmanager
    async def turn(self, name: str, connection: Connection, may_pass: bool) -> AsyncIterator[bool]:
        """Entered once there is room, with whether that took a wait. Put the player on the roster as it is left."""
        ahead = len(self._waiters) + len(self._roster.queued_elsewhere)
        # One who is online takes no second place by logging in again.
        if may_pass or self._room > ahead or self._roster.is_online(name):
            self._passing += 1
            try:
                yield False
            finally:
                self._passing -= 1
            return
        key = name_key(name)
        if (earlier := self._waiters.pop(key, None)) is not None:
            earlier.connection.goodbye(Reason.REPLACED)
            earlier.called.set()
        if len(self._waiters) >= self._settings.max_queue:
            raise DeniedError(Reason.SERVER_FULL, retry_after_s=random.uniform(10, 30))
        waiter = self._waiters[key] = _Waiter(connection, time.time())
        try:
            await waiter.called.wait()
            yield True
        finally:
            if self._waiters.get(key) is waiter:
                del self._waiters[key]

    async def keep_moving(self) -> NoReturn:
        rooms: deque[int] = deque(maxlen=_FREE_ROUNDS)
        while True:
            await asyncio.sleep(_ROUND_S)
            rooms.append(self._room)
            room, now_s = min(rooms), time.monotonic()
            self._roster.queued_here = [waiter.since for waiter in self._waiters.values()]
            for index, waiter in enumerate(self._waiters.values()):
                place = 1 + index + bisect_left(self._roster.queued_elsewhere, waiter.since)
                if place <= room or not waiter.connection.is_open:
                    waiter.called.set()
                elif place != waiter.told[0] or now_s - waiter.told[1] > _REMIND_S:
                    waiter.told = place, now_s
                    waiter.connection.send(state.Queued(place))
