"""Writes every admin act into the audit log: before it is carried out, so that none goes unnoted, and with its end."""

import asyncio
import re
import uuid
from collections.abc import Awaitable
from contextlib import suppress

import msgspec
import structlog
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shared.names import clean_name, name_key
from shared.store.admin_acts import Attempt, note_attempt, note_status
from shared.store.database import Database, StoreAwayError
from shared.tasks import spawn

_WAIT_S = 2.0
_TELLING_READS = re.compile(r"/api/(backup|players/[^/]+/export|packs/waiting/[^/]+)")
_UPLOADS = "/api/restore", "/api/missions/pack", "/api/packs"
_NAME_IN_PATH = re.compile(r"/api/(?:players|allowed)/([^/]+)")
log = structlog.get_logger()


class Auditing:
    def __init__(self, app: ASGIApp, database: Database) -> None:
        self._app, self._database = app, database
        self._writes: set[asyncio.Task[None]] = set()

    async def _note(self, write: Awaitable[None]) -> None:
        """A kick must work while Postgres is away, so the write may finish late or never. The log then has to do."""

        async def attempt() -> None:
            with suppress(StoreAwayError):
                await write

        task = spawn(self._writes, attempt())
        if (await asyncio.wait([task], timeout=_WAIT_S))[0]:
            task.result()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "caller" not in scope or (scope["method"] == "GET" and not _TELLING_READS.fullmatch(scope["path"])):
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        body = None if scope["path"] in _UPLOADS else await request.body()
        attempt, status, unread = _attempt_of(request, body or b""), 500, body

        async def replay() -> Message:
            nonlocal unread
            if unread is None:
                return await receive()
            message, unread = {"type": "http.request", "body": unread}, None
            return message

        async def watch(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                await self._note(note_status(self._database, attempt, status))
            await send(message)

        await self._note(note_attempt(self._database, attempt))
        try:
            await self._app(scope, replay, watch)
        finally:
            told = {key: getattr(attempt, key) for key in ("token", "address", "method", "path", "about")}
            log.info("admin act", **told, status=status)


def _attempt_of(request: Request, body: bytes) -> Attempt:
    path, client, query = request.scope["path"], request.client, request.scope["query_string"].decode("latin-1")
    names = [found[1]] if (found := _NAME_IN_PATH.match(path)) else []
    if path in ("/api/kicks", "/api/bans", "/api/rollbacks"):
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            named = msgspec.json.decode(body, type=_Naming)
            names = [named.name] if named.name else named.player
    return Attempt(
        uuid.uuid4(),
        request.scope["caller"].name,
        client.host if client else "",
        request.method,
        _storable(f"{path}?{query}" if query else path),
        _storable(body.decode(errors="replace")),
        [_storable(name_key(clean_name(name) or name)) for name in names],
    )


class _Naming(msgspec.Struct):
    name: str | None = None
    player: list[str] = []


def _storable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)
