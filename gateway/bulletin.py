"""Answers what players ask about the whole galaxy: the posted missions, and their side's bases and stations."""

import asyncio

from gateway.guest import Guest
from shared.names import clean_name, name_key
from shared.protocol import codec, limits, social, space, state
from shared.protocol.reasons import Reason
from shared.protocol.registry import State
from shared.store.database import Database, StoreAwayError
from shared.store.objects import list_claims
from shared.store.postings import page_of_postings
from shared.tasks import spawn

_AT_ONCE, _WAITING = 2, 200
"""So that browsing cannot take the connections that logins need."""
Question = social.Browse | space.AskClaims


class Bulletin:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading: set[asyncio.Task[None]] = set()
        self._room = asyncio.Semaphore(_AT_ONCE)

    def take(self, guest: Guest, intent: Question) -> None:
        guest.connection.allowance -= limits.BROWSE_COST
        if isinstance(intent, social.Browse) and intent.poster and clean_name(intent.poster) is None:
            guest.connection.send(state.Notice(intent.NAME, Reason.BAD_NAME))
        elif len(self._reading) >= _WAITING:
            guest.connection.send(state.Notice(intent.NAME, Reason.SERVER_BUSY))
        else:
            spawn(self._reading, self._answer(guest, intent))

    async def _answer(self, guest: Guest, intent: Question) -> None:
        try:
            async with self._room:
                answer = await (self._page(intent) if isinstance(intent, social.Browse) else self._claims(guest))
        except StoreAwayError:
            answer = [state.Notice(intent.NAME, Reason.SERVER_BUSY)]
        guest.connection.queue(codec.encode_all(answer))

    async def _page(self, intent: social.Browse) -> list[State]:
        key, most = intent.poster and name_key(intent.poster), limits.POSTINGS_PER_PAGE
        found = await page_of_postings(self._database, intent.before, key, most + 1)
        page = [social.Posting(*posting) for posting in found[:most]]
        return [*page, social.Browsed(page[-1].id if found[most:] else 0)]

    async def _claims(self, guest: Guest) -> list[State]:
        return [space.Claims(await list_claims(self._database, guest.login.player, limits.CLAIMS_LISTED))]
