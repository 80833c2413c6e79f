"""Writes every admin act into the audit log: before it is carried out, so that none goes unnoted, and with its end."""

import re
import uuid
from contextlib import suppress

import msgspec
import structlog
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shared.names import name_key
from shared.store.admin_acts import Attempt, note_attempt, note_status
from shared.store.database import Database, StoreAwayError

_KEPT_CHARACTERS = 2_000
_TELLING_READS = re.compile(r"/api/(backup|players/[^/]+/export)")
_NAME_IN_PATH = re.compile(r"/api/(?:players|allowed)/([^/]+)")
log = structlog.get_logger()


class Auditing:
    def __init__(self, app: ASGIApp, database: Database) -> None:
        self._app, self._database = app, database

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "caller" not in scope or (scope["method"] == "GET" and not _TELLING_READS.fullmatch(scope["path"])):
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        body = None if scope["path"] == "/api/restore" else await request.body()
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
                if status != 503:
                    with suppress(StoreAwayError):
                        await note_status(self._database, attempt, status)
            await send(message)

        # A kick must work while Postgres is away, and then the process's own log has to do.
        with suppress(StoreAwayError):
            await note_attempt(self._database, attempt)
        try:
            await self._app(scope, replay, watch)
        finally:
            log.info("admin act", token=attempt.token, method=attempt.method, path=attempt.path, status=status)


def _attempt_of(request: Request, body: bytes) -> Attempt:
    path, client, query = request.scope["path"], request.client, request.scope["query_string"].decode("latin-1")
    name = found[1] if (found := _NAME_IN_PATH.match(path)) else None
    if path in ("/api/kicks", "/api/bans", "/api/rollbacks"):
        with suppress(msgspec.DecodeError, UnicodeError):
            named = msgspec.json.decode(body, type=_Naming)
            name = named.name or next(iter(named.player), None)
    return Attempt(
        uuid.uuid4(),
        request.scope["caller"].name,
        client.host if client else "",
        request.method,
        _storable(f"{path}?{query}" if query else path),
        _storable(body.decode(errors="replace")),
        name and _storable(name_key(name)),
    )


class _Naming(msgspec.Struct):
    name: str | None = None
    player: list[str] = []


def _storable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text[:_KEPT_CHARACTERS])
