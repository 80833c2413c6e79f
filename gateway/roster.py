"""Who is where: this gateway's players exactly, and those of other gateways as Redis last had them."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NoReturn

from gateway import metrics
from gateway.connection import Connection
from gateway.guest import Guest
from shared.names import name_key
from shared.presence import GatewayRoster, Presence, PresenceAwayError
from shared.presence.client import EXPIRY_S
from shared.protocol import state

_EXCHANGE_S = 1.0
_LISTED, _LOOKS = 200, 10


class Roster:
    def __init__(self, presence: Presence, public_url: str | None, public_quic_url: str | None = None) -> None:
        self.public_url, self.public_quic_url = public_url, public_quic_url
        self._other_urls: tuple[str, ...] = ()
        self._other_quic_urls: tuple[str, ...] = ()
        self.gateway_id = secrets.token_hex(6)
        self.guests: dict[str, Guest] = {}
        """By name."""
        self.queued_here: list[float] = []
        self.queued_elsewhere: list[float] = []
        """Since when each of those who queue for room has waited, oldest first."""
        self.redis_answers = True
        self._presence = presence
        self._elsewhere: dict[str, str] = {}
        self._elsewhere_counts: Counter[str] = Counter()
        self._keys: dict[str, str] = {}
        """The folded form of each name that is online."""
        metrics.PLAYERS.set_function(lambda: len(self.guests))
        metrics.WAITING.set_function(lambda: sum(not guest.handle for guest in self.guests.values()))
        metrics.STORES_UP.labels("redis").set_function(lambda: self.redis_answers)

    def __len__(self) -> int:
        return len(self.guests) + len(self._elsewhere)

    def add(self, guest: Guest) -> None:
        name = guest.login.name
        self.guests[name] = guest
        self._keys[name] = name_key(name)
        self._elsewhere.pop(name, None)

    def remove(self, guest: Guest) -> None:
        if self.guests.get(guest.login.name) is guest:
            del self.guests[guest.login.name], self._keys[guest.login.name]

    def gateways_for(self, connection: Connection) -> state.Gateways:
        return state.Gateways(self._other_quic_urls if connection.is_quic else self._other_urls)

    def is_online(self, name: str) -> bool:
        return name_key(name) in self._keys.values()

    async def turns_up(self, name: str) -> bool:
        """As `is_online`, but waits long enough to hear of one who has only just joined another gateway."""
        for _ in range(_LOOKS):
            if self.is_online(name):
                return True
            await asyncio.sleep(2.5 * _EXCHANGE_S / _LOOKS)
        return False

    def find(self, name: str) -> tuple[str, str] | None:
        """Their name as it is written, and their world."""
        return next((found for found in self.everyone(name) if self._keys[found[0]] == name_key(name)), None)

    def find_guest(self, name: str) -> Guest | None:
        key = name_key(name)
        return next((guest for known, guest in self.guests.items() if self._keys[known] == key), None)

    def guests_by_key(self) -> dict[str, Guest]:
        return {self._keys[name]: guest for name, guest in self.guests.items()}

    def players_elsewhere(self, world: str) -> int:
        return self._elsewhere_counts[world]

    def everyone(self, prefix: str = "") -> Iterator[tuple[str, str]]:
        """Name and world."""
        start = name_key(prefix)
        for name, key in self._keys.items():
            if key.startswith(start):
                yield name, guest.world if (guest := self.guests.get(name)) else self._elsewhere[name]

    def whereabouts(self, prefix: str) -> state.Whereabouts:
        worlds = Counter(self._elsewhere.values()) + Counter([guest.world for guest in self.guests.values()])
        return state.Whereabouts(dict(worlds), dict(islice(self.everyone(prefix), _LISTED)))

    async def keep_current(self) -> NoReturn:
        heard_s = time.monotonic()
        while True:
            try:
                ours = {name: guest.world for name, guest in self.guests.items()}
                roster = GatewayRoster(ours, self.public_url, self.queued_here, self.public_quic_url)
                self._take(await self._presence.exchange_rosters(self.gateway_id, roster))
                heard_s, self.redis_answers = time.monotonic(), True
            except PresenceAwayError:
                self.redis_answers = False
                if time.monotonic() - heard_s > EXPIRY_S:
                    self._take([])
            await asyncio.sleep(_EXCHANGE_S)

    def _take(self, rosters: list[GatewayRoster]) -> None:
        self._other_urls = tuple(sorted({roster.url for roster in rosters if roster.url}))
        self._other_quic_urls = tuple(sorted({roster.quic_url for roster in rosters if roster.quic_url}))
        self._elsewhere = {
            name: world for roster in rosters for name, world in roster.players.items() if name not in self.guests
        }
        self._elsewhere_counts = Counter(self._elsewhere.values())
        self.queued_elsewhere = sorted(since for roster in rosters for since in roster.queued)
        self._keys = {name: self._keys.get(name) or name_key(name) for name in (*self.guests, *self._elsewhere)}

    async def withdraw(self) -> None:
        with suppress(PresenceAwayError):
            await self._presence.withdraw_roster(self.gateway_id)
