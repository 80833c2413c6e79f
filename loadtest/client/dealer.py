"""What a script can ask of the galaxy's post: the missions that players have posted, and its own mail."""

import asyncio
import secrets
from functools import partial
from typing import TYPE_CHECKING

from loadtest.client.errors import Refused
from loadtest.client.session import as_reason
from shared.protocol import social, state
from shared.protocol.reasons import Reason

if TYPE_CHECKING:
    from loadtest.client.client import Client

_BUSY_S = 1.0


class Dealer:
    def __init__(self, client: "Client") -> None:
        self._client, self._session = client, client.session
        self._asking = asyncio.Lock()

    async def browse(self, poster: str | None = None, before: int = 0) -> list[social.Posting]:
        """One page, newest first. For the next, `before` is the id of its last."""
        session, dealings = self._session, self._session.dealings
        async with self._asking:
            dealings.browsed = None
            while dealings.browsed is None:
                await self._client.until(lambda: session.is_online)
                dealings.postings.clear()
                session.notices.clear()
                session.send(social.Browse(before, poster))
                await self._client.until(partial(self._is_answered_or_resumed, session.welcome))
                if (refusal := self._refusal) == Reason.SERVER_BUSY:
                    await asyncio.sleep(_BUSY_S)
                elif refusal is not None:
                    raise Refused(refusal)
            return list(dealings.postings)

    @property
    def _refusal(self) -> Reason | None:
        return next(
            (as_reason(each.reason) for each in self._session.notices if each.intent == social.Browse.NAME), None
        )

    def _is_answered_or_resumed(self, welcome: state.Welcome | None) -> bool:
        return bool(self._session.dealings.browsed or self._refusal) or self._session.welcome is not welcome

    async def collect_mail(self) -> None:
        """Returns once every letter that fits in the inventory has come.

        The protocol does not say that none is left. So this draws a reply by mail, until one comes on its own.
        """
        session, mail = self._session, self._session.dealings.mail
        while True:
            await self._client.until(lambda: session.in_world)
            nobody, entries, last = secrets.token_hex(10), session.entries, mail[-1] if mail else None
            await self._client.do(social.Ally, nobody, "end")
            await self._client.until(partial(self._has_reply_or_entered, nobody, entries))
            if session.entries == entries and (mail[-2] if len(mail) > 1 else None) is last:
                return

    def _has_reply_or_entered(self, about: str, entries: int) -> bool:
        return self._session.entries != entries or any(mail.about == about for mail in self._session.dealings.mail)
