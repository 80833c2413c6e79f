"""Takes a player's complaint about another to the operators, with what that player has lately said."""

import asyncio

from gateway.chat import Chat
from gateway.guest import Guest
from shared.names import clean_name, is_printable, name_key
from shared.protocol import limits, state
from shared.protocol.intents import Complain
from shared.protocol.reasons import Reason
from shared.store.complaints import file_complaint
from shared.store.database import Database, StoreAwayError
from shared.tasks import spawn

_AT_ONCE = 2
"""So that complaints cannot take the connections that logins need."""


class Complaints:
    def __init__(self, database: Database, chat: Chat) -> None:
        self._database, self._chat = database, chat
        self._filing: set[asyncio.Task[None]] = set()

    def take(self, guest: Guest, intent: Complain) -> None:
        guest.connection.allowance -= limits.COMPLAIN_COST
        if (name := clean_name(intent.name)) is None:
            _refuse(guest, Reason.BAD_NAME)
        elif not is_printable(intent.note):
            _refuse(guest, Reason.BAD_TEXT)
        elif len(self._filing) >= _AT_ONCE:
            _refuse(guest, Reason.SERVER_BUSY)
        else:
            spawn(self._filing, self._file(guest, name, intent.note))

    async def _file(self, guest: Guest, name: str, note: str) -> None:
        try:
            said = self._chat.said_by(name, guest.login.name)
            if await file_complaint(self._database, guest.login.player, name_key(name), note, said):
                guest.connection.send(state.ComplaintFiled(name))
            else:
                _refuse(guest, Reason.NOT_REPORTABLE)
        except StoreAwayError:
            _refuse(guest, Reason.SERVER_BUSY)


def _refuse(guest: Guest, reason: Reason) -> None:
    guest.connection.send(state.Notice(Complain.NAME, reason))
