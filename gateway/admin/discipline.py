"""Admin routes that kick, ban, and show what players have reported."""

from ipaddress import IPv4Network, IPv6Network
from typing import Annotated, Self

from fastapi import APIRouter, HTTPException, Query
from pydantic import Field, model_validator

from gateway.admin.access import Scope, needs
from gateway.admin.fields import Body, Duration, Name, Note, RowId
from gateway.moderation import Moderation
from shared.names import name_key
from shared.store.bans import Ban, add_ban, lift_ban, list_bans
from shared.store.complaints import Complaint, dismiss_complaint, list_complaints
from shared.store.database import Database


class NewKick(Body):
    name: Name
    note: Note = ""


class NewBan(Body):
    name: Name | None = None
    network: IPv4Network | IPv6Network | None = Field(None, description="An address, or a network such as 10.1.0.0/16.")
    note: Note = ""
    duration_s: Duration = None

    @model_validator(mode="after")
    def _names_one_target(self) -> Self:
        if (self.name is None) == (self.network is None):
            raise ValueError("give either a name or a network")
        return self


def discipline_routes(database: Database, moderation: Moderation) -> APIRouter:
    router = APIRouter(tags=["discipline"])

    @router.post("/kicks", status_code=204, dependencies=needs(Scope.MODERATE))
    async def kick(new: NewKick) -> None:
        """Close a player's connection. They may log in again."""
        if not await moderation.kick(new.name, new.note):
            raise HTTPException(404, "no player of that name is online")

    @router.get("/bans", dependencies=needs(Scope.MODERATE))
    async def bans() -> list[Ban]:
        """The bans in force."""
        return await list_bans(database)

    @router.post("/bans", status_code=201, dependencies=needs(Scope.MODERATE))
    async def ban(new: NewBan) -> Ban:
        """Ban a name or a network, and close the connections that it covers."""
        added = await add_ban(database, new.name and name_key(new.name), new.network, new.note, new.duration_s)
        await moderation.announce_change()
        return added

    @router.delete("/bans/{ban_id}", status_code=204, dependencies=needs(Scope.MODERATE))
    async def lift(ban_id: RowId) -> None:
        """Lift a ban."""
        if not await lift_ban(database, ban_id):
            raise HTTPException(404, "there is no such ban")

    @router.get("/complaints", dependencies=needs(Scope.MODERATE))
    async def complaints(limit: Annotated[int, Query(ge=1, le=10_000)] = 200) -> list[Complaint]:
        """What players have reported of each other, newest first."""
        return await list_complaints(database, limit)

    @router.delete("/complaints/{complaint_id}", status_code=204, dependencies=needs(Scope.MODERATE))
    async def dismiss(complaint_id: RowId) -> None:
        """Delete a complaint that has been dealt with."""
        if not await dismiss_complaint(database, complaint_id):
            raise HTTPException(404, "there is no such complaint")

    return router
