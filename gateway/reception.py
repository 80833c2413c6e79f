"""Follows a connection from its hello to its end, passing each intent to whatever deals with it."""

import asyncio
import time
from functools import partial

import structlog

from gateway import metrics
from gateway.admission import DeniedError
from gateway.bulletin import Bulletin
from gateway.chat import Chat
from gateway.chat_commands import ChatCommands
from gateway.complaints import Complaints
from gateway.connection import Connection
from gateway.guest import Guest
from gateway.login import Doorkeeper
from gateway.missions.flavour import FlavourLines
from gateway.moderation import Moderation
from gateway.packs.submissions import Submissions
from gateway.roster import Roster
from gateway.routing import Router
from shared.protocol import codec, limits, state
from shared.protocol.flavour import AskFlavour
from shared.protocol.intents import Complain, Escape, Hello, Move, Ping, Say, Who
from shared.protocol.reasons import Reason
from shared.protocol.registry import Intent, WorldIntent
from shared.protocol.social import Browse, Whisper
from shared.protocol.space import AskClaims
from shared.protocol.submissions import OfferPack, PackPiece
from shared.tasks import spawn

log = structlog.get_logger()


class Reception:
    def __init__(
        self,
        doorkeeper: Doorkeeper,
        router: Router,
        roster: Roster,
        chat: Chat,
        commands: ChatCommands,
        complaints: Complaints,
        bulletin: Bulletin,
        flavour: FlavourLines,
        submissions: Submissions,
        moderation: Moderation,
        catalogue: bytes,
    ) -> None:
        self._doorkeeper, self._router, self._roster, self._chat = doorkeeper, router, roster, chat
        self._complaints, self._moderation, self._catalogue = complaints, moderation, catalogue
        self._commands, self._bulletin, self._flavour, self._links = commands, bulletin, flavour, router.links
        self._submissions = submissions
        self._logins: set[asyncio.Task[None]] = set()

    def greet(self, connection: Connection) -> None:
        detail = f"no hello within {limits.HELLO_TIMEOUT_S} s"
        deadline = asyncio.get_running_loop().call_later(
            limits.HELLO_TIMEOUT_S, connection.goodbye, Reason.NOT_LOGGED_IN, detail, 0.0
        )
        connection.on_intent = partial(self._on_first_intent, connection, deadline)
        connection.on_close = deadline.cancel

    def _on_first_intent(self, connection: Connection, deadline: asyncio.TimerHandle, intent: Intent) -> None:
        deadline.cancel()
        connection.on_intent = partial(_refuse_early, connection)
        if not isinstance(intent, Hello):
            _refuse_early(connection, intent)
        elif connection.is_one_too_many():
            connection.goodbye(Reason.TOO_MANY_CONNECTIONS, retry_after_s=30)
        else:
            spawn(self._logins, self._log_in(connection, intent))

    async def _log_in(self, connection: Connection, hello: Hello) -> None:
        started_s = time.monotonic()
        try:
            login, standing = await self._doorkeeper.judge(hello, connection)
        except DeniedError as denial:
            connection.goodbye(*denial.args)
            return
        except Exception:
            log.exception("login failed")
            connection.goodbye(Reason.SERVER_BUSY, retry_after_s=10)
            return
        if connection.is_open and (earlier := self._roster.guests.get(login.name)) is not None:
            loser = connection if earlier.login.ticket > login.ticket else earlier.connection
            loser.goodbye(Reason.REPLACED)
        if not connection.is_open:
            return

        guest = Guest.greeted(connection, hello, login)
        guest.take_standing(standing)
        connection.on_intent, connection.on_close = partial(self._on_intent, guest), partial(self._on_close, guest)
        connection.is_logged_in = True
        self._roster.add(guest)
        self._router.join(guest, login.world)
        self._welcome(guest, is_new=not hello.resume)
        metrics.LOGINS.labels("resume" if hello.resume else "new").inc()
        metrics.LOGIN_TIME.observe(time.monotonic() - started_s)
        say = log.debug if connection.load_test or hello.resume else log.info
        say("resumed" if hello.resume else "logged in", player=login.name, world=login.world)

    def _welcome(self, guest: Guest, is_new: bool) -> None:
        rules, greeting, login = self._moderation.rules, self._moderation.policy.greeting, guest.login
        welcome = state.Welcome(limits.VERSION, login.name, login.login, rules.key, rules.flight, rules.free_travel)
        rest = [
            self._roster.gateways_for(guest.connection),
            *([state.Announcement(greeting)] * bool(greeting and is_new)),
        ]
        guest.connection.flush(codec.encode(welcome) + self._catalogue + codec.encode_all(rest))

    def _on_intent(self, guest: Guest, intent: Intent) -> None:
        if type(intent) is Move:
            self._links[guest.world].forward_move(guest, intent)
        elif isinstance(intent, WorldIntent):
            self._links[guest.world].forward(guest, intent)
        elif isinstance(intent, Say) and intent.text.lstrip().startswith("/"):
            self._commands.take(guest, intent.text)
        elif isinstance(intent, Say | Whisper):
            self._chat.say(guest, intent)
        elif isinstance(intent, Browse | AskClaims):
            self._bulletin.take(guest, intent)
        elif isinstance(intent, AskFlavour):
            self._flavour.take(guest, intent)
        elif isinstance(intent, OfferPack | PackPiece):
            self._submissions.take(guest, intent)
        elif isinstance(intent, Ping):
            guest.connection.send(state.Pong(intent.nonce))
        elif isinstance(intent, Who):
            guest.connection.allowance -= limits.WHO_COST
            guest.connection.send(self._roster.whereabouts(intent.prefix))
        elif isinstance(intent, Complain):
            self._complaints.take(guest, intent)
        elif isinstance(intent, Escape):
            guest.connection.allowance -= limits.ESCAPE_COST
            self._router.escape(guest)
        else:
            raise codec.ProtocolError(f"{intent.NAME}: this connection is logged in already")

    def _on_close(self, guest: Guest) -> None:
        self._roster.remove(guest)
        self._router.leave(guest)


def _refuse_early(connection: Connection, intent: Intent) -> None:
    connection.goodbye(Reason.NOT_LOGGED_IN, f"{intent.NAME}: send hello and wait for welcome first")
