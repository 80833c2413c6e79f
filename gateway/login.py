"""Decides who gets in, and where a newcomer starts."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NamedTuple

from gateway.admission import DeniedError, busy, denial_by_policy
from gateway.connection import Connection
from gateway.identity import IdentityProvider
from gateway.login_queue import LoginQueue
from gateway.moderation import Moderation
from gateway.password import Password
from shared.cells import INVENTORY_SLOTS, Stack
from shared.names import clean_name, name_key
from shared.protocol.intents import Hello
from shared.protocol.reasons import Reason
from shared.records import Place
from shared.settings import Settings
from shared.store.accounts import Account, Login, Newcomer, begin_login, name_of_subject, open_account, tie_account
from shared.store.bans import find_ban
from shared.store.database import Database, StoreAwayError
from shared.store.standing import Standing, read_standings
from worldgen.galaxy import Galaxy

MAX_WAITING = 256
"""Logins that may wait for Postgres. Further ones are told when to come back."""
_AT_ONCE = 4


class _Applicant(NamedTuple):
    name: str
    account: Account | None
    standing: Standing
    is_playing: bool
    """They resume a login that has only just lost its socket, and are not asked again what they showed for it."""


class Doorkeeper:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        galaxy: Galaxy,
        moderation: Moderation,
        queue: LoginQueue,
        population: Callable[[str], int],
    ) -> None:
        self._settings, self._database, self._galaxy = settings, database, galaxy
        self._moderation, self._queue, self._population = moderation, queue, population
        self._password = Password(settings.server_password)
        self._provider = IdentityProvider(settings) if settings.jwks_url else None
        kit = [Stack(amount.item, amount.count) for amount in moderation.rules.kit]
        self._kit = (*kit, *[None] * (INVENTORY_SLOTS - len(kit)))
        self._waiting = 0
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def judge(self, hello: Hello, connection: Connection) -> tuple[Login, Standing]:
        """Or raises `DeniedError`. The caller puts an accepted player on the roster before it next waits."""
        if (name := clean_name(hello.name)) is None:
            raise DeniedError(Reason.BAD_NAME)
        if self._moderation.rules.free_travel and hello.start_world not in (None, *self._galaxy.bodies):
            raise DeniedError(Reason.UNKNOWN_WORLD, str(hello.start_world))
        if connection.load_test is False:
            raise DeniedError(Reason.WRONG_TOKEN, "this is not the server's load-test token")
        is_asked = bool(hello.jwt) and not await self._is_playing(name, hello)
        subject, doubt = await self._sign_in(hello) if is_asked else (None, None)
        async with self._at_store():
            applicant = await self._screen(name, subject, hello, connection)
        is_exempt = applicant.is_playing or bool(connection.load_test)
        if not is_exempt:
            self._password.check(hello.password, connection.address)
            if subject is None and (doubt or self._must_sign_in(applicant.account)):
                raise doubt or DeniedError(Reason.NEEDS_SIGN_IN)
        may_pass = is_exempt or applicant.standing.role in ("priority", "admin")
        async with self._queue.turn(applicant.name, connection, may_pass) as has_waited, self._at_store():
            if has_waited:
                applicant = await self._screen(name, subject, hello, connection)
            return await self._let_in(applicant, subject, hello, connection), applicant.standing

    @asynccontextmanager
    async def _at_store(self) -> AsyncIterator[None]:
        if self._waiting >= MAX_WAITING:
            raise busy()
        self._waiting += 1
        try:
            async with asyncio.timeout(10), self._turns:
                yield
        except (StoreAwayError, TimeoutError):
            raise busy() from None
        finally:
            self._waiting -= 1

    async def _is_playing(self, name: str, hello: Hello) -> bool:
        """Such a resume must not wait for the identity provider."""
        if not hello.resume:
            return False
        async with self._at_store():
            found = await open_account(self._database, name, hello.token, None)
        return isinstance(found, Account) and found.is_recent

    async def _sign_in(self, hello: Hello) -> tuple[str | None, DeniedError | None]:
        """The subject, or what is wrong with the JWT."""
        try:
            return await self._provider.subject_of(hello.jwt) if self._provider and hello.jwt else None, None
        except DeniedError as doubt:
            return None, doubt

    def _must_sign_in(self, account: Account | None) -> bool:
        return self._provider is not None and (self._settings.jwt_required or bool(account and account.subject))

    async def _screen(self, name: str, subject: str | None, hello: Hello, connection: Connection) -> _Applicant:
        if subject is not None:
            name = await name_of_subject(self._database, subject) or name
        key = name_key(name)
        if (ban := await find_ban(self._database, key, connection.address)) is not None:
            raise DeniedError(Reason.BANNED, ban.note)
        found = await open_account(self._database, name, hello.token, None, subject)
        if found is Reason.WRONG_TOKEN:
            could_help = subject is None and self._provider and (hello.jwt or self._settings.jwt_required)
            raise DeniedError(Reason.NEEDS_SIGN_IN if could_help else found)
        account = found if isinstance(found, Account) else None
        if hello.resume and (account is None or hello.resume != account.login):
            raise DeniedError(Reason.REPLACED)
        is_playing = bool(hello.resume and account and account.is_recent)
        standing = (await read_standings(self._database, [key])).get(key, Standing())
        if not connection.load_test and (denial := denial_by_policy(self._moderation.policy, standing, is_playing)):
            raise denial
        return _Applicant(name, account, standing, is_playing)

    async def _let_in(self, applicant: _Applicant, subject: str | None, hello: Hello, connection: Connection) -> Login:
        if not connection.is_open:
            raise busy()
        newcomer = Newcomer(self._start_of(hello), self._kit, bool(connection.load_test))
        account = applicant.account or await open_account(
            self._database, applicant.name, hello.token, newcomer, subject
        )
        if isinstance(account, Reason):
            raise DeniedError(account)
        if subject is not None and not await tie_account(self._database, account, hello.token, subject):
            raise DeniedError(Reason.WRONG_TOKEN)
        if not connection.is_open:  # its client may be in through another gateway by now
            raise busy()
        if (login := await begin_login(self._database, account, str(connection.address), bool(hello.resume))) is None:
            raise busy()
        return login

    def _start_of(self, hello: Hello) -> Place:
        """Starter worlds fill in turn, so that few players are together and many are spread."""
        starters, wished = self._galaxy.starters, self._moderation.rules.free_travel
        roomy = (world for world in starters if self._population(world) < self._settings.starter_players)
        world = (wished and hello.start_world) or next(roomy, None) or min(starters, key=self._population)
        return Place.arriving(world, hello.start_at if wished else None)
