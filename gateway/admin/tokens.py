"""Admin routes that make, list and revoke tokens."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path
from pydantic import BaseModel, Field

from gateway.admin.access import ROOT, AnyCaller, Scope, needs
from gateway.admin.fields import Body, Duration
from shared.store.admin_tokens import AdminToken, add_token, list_tokens, revoke_token
from shared.store.database import Database

TOKEN_NAME = r"^\w[\w.@-]{0,63}$"


class NewToken(Body):
    name: str = Field(pattern=TOKEN_NAME, description="Shown in the audit log.")
    scopes: set[Scope] = Field(min_length=1)
    duration_s: Duration = None


class MadeToken(BaseModel):
    name: str
    token: str = Field(description="It is not shown again.")


class Me(BaseModel):
    name: str
    scopes: list[str]


def token_routes(database: Database) -> APIRouter:
    router = APIRouter(tags=["tokens"])

    @router.get("/me")
    async def me(caller: AnyCaller) -> Me:
        """The name and scopes of the token that asks."""
        return Me(name=caller.name, scopes=sorted(caller.scopes))

    @router.get("/tokens", dependencies=needs(Scope.ADMIN))
    async def tokens() -> list[AdminToken]:
        """All but the one that is a setting."""
        return await list_tokens(database)

    @router.post("/tokens", status_code=201, dependencies=needs(Scope.ADMIN))
    async def make(new: NewToken, caller: AnyCaller) -> MadeToken:
        """Make a token, with no scope that the asking one lacks, which ends with it at the latest."""
        if lacking := new.scopes - caller.scopes:
            raise HTTPException(403, f"the token {caller.name} lacks the scope {min(lacking)}")
        is_root = new.name.casefold() == ROOT
        secret = None if is_root else await add_token(database, new.name, new.scopes, new.duration_s, caller.until)
        if secret is None:
            raise HTTPException(409, f"there is a token called {new.name} already")
        return MadeToken(name=new.name, token=secret)

    @router.delete("/tokens/{name}", status_code=204, dependencies=needs(Scope.ADMIN))
    async def revoke(name: Annotated[str, Path(pattern=TOKEN_NAME)]) -> None:
        """It stops working at once, on every gateway."""
        if name == ROOT:
            raise HTTPException(409, "root is the setting admin_token; change that")
        if not await revoke_token(database, name):
            raise HTTPException(404, f"there is no token called {name}")

    return router
