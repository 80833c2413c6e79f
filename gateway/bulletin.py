"""Reads the posted missions for players who browse them."""

import asyncio

from gateway.guest import Guest
from shared.names import clean_name, name_key
from shared.protocol import codec, limits, social, state
from shared.protocol.reasons import Reason
from shared.store.database import Database, StoreAwayError
from shared.store.postings import page_of_postings

_AT_ONCE, _WAITING = 2, 200
"""So that browsing cannot take the connections that logins need."""


class Bulletin:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading: set[asyncio.Task[None]] = set()
        self._room = asyncio.Semaphore(_AT_ONCE)

    def take(self, guest: Guest, intent: social.Browse) -> None:
        guest.connection.allowance -= limits.BROWSE_COST
        if intent.poster and clean_name(intent.poster) is None:
            guest.connection.send(state.Notice(intent.NAME, Reason.BAD_NAME))
        elif len(self._reading) >= _WAITING:
            guest.connection.send(state.Notice(intent.NAME, Reason.SERVER_BUSY))
        else:
            self._reading.add(task := asyncio.create_task(self._read(guest, intent)))
            task.add_done_callback(self._reading.discard)

    async def _read(self, guest: Guest, intent: social.Browse) -> None:
        key, most = intent.poster and name_key(intent.poster), limits.POSTINGS_PER_PAGE
        try:
            async with self._room:
                found = await page_of_postings(self._database, intent.before, key, most + 1)
        except StoreAwayError:
            guest.connection.send(state.Notice(intent.NAME, Reason.SERVER_BUSY))
            return
        page = [social.Posting(*posting) for posting in found[:most]]
        guest.connection.queue(codec.encode_all([*page, social.Browsed(page[-1].id if found[most:] else 0)]))
