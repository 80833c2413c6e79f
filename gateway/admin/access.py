"""Who may call which admin route. Every request under /api is refused before it is read unless its token is known."""

import hmac
from datetime import datetime
from enum import StrEnum, auto
from typing import Annotated, Any, NamedTuple

from fastapi import Depends, HTTPException, Request, Security
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer, SecurityScopes
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Send
from starlette.types import Scope as Connection

from shared.store.admin_tokens import find_token
from shared.store.database import Database, StoreAwayError

ROOT = "root"
"""The name of the token that is a setting. It has every scope, and works while Postgres is away."""


class Scope(StrEnum):
    READ = auto()
    MODERATE = auto()
    OPERATE = auto()
    ACCOUNTS = auto()
    BACKUP = auto()
    ADMIN = auto()


class Caller(NamedTuple):
    name: str
    scopes: frozenset[str]
    until: datetime | None = None


class TokenCheck:
    def __init__(self, app: ASGIApp, root_token: str, database: Database) -> None:
        self._app, self._root_token, self._database = app, root_token.encode(), database

    async def __call__(self, connection: Connection, receive: Receive, send: Send) -> None:
        answer = self._app
        if connection["path"].startswith("/api/"):
            try:
                connection["caller"] = await self._caller(Headers(scope=connection).get("Authorization", ""))
                if connection["caller"] is None:
                    refusal = {"detail": "the admin token is missing or wrong"}
                    answer = JSONResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})
            except StoreAwayError as error:
                answer = JSONResponse({"detail": str(error)}, 503)
        await answer(connection, receive, send)

    async def _caller(self, authorization: str) -> Caller | None:
        scheme, _, secret = authorization.partition(" ")
        if scheme.lower() != "bearer":
            return None
        if hmac.compare_digest(secret.encode("latin-1"), self._root_token):
            return Caller(ROOT, frozenset(Scope))
        token = await find_token(self._database, secret)
        return Caller(token.name, frozenset(token.scopes), token.until) if token else None


async def _checked_caller(
    request: Request, needed: SecurityScopes, _documented: Annotated[object, Depends(HTTPBearer())]
) -> Caller:
    caller: Caller = request.scope["caller"]
    if not caller.scopes.issuperset(needed.scopes):
        raise HTTPException(403, f"the token {caller.name} lacks the scope {needed.scope_str}")
    return caller


AnyCaller = Annotated[Caller, Security(_checked_caller)]


def needs(scope: Scope) -> list[Any]:
    """For a route's `dependencies`."""
    return [Security(_checked_caller, scopes=[scope])]
