"""Admin routes about one player, online or not."""

import secrets
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from gateway.admin.access import Scope, needs
from gateway.admin.fields import Body, Duration, Name
from gateway.moderation import Moderation
from shared.names import is_printable, name_key
from shared.presence import Presence, Topic
from shared.records import Place, Role
from shared.store.accounts import reset_account
from shared.store.database import Database
from shared.store.dossiers import AccountSummary, Dossier, export_player, read_dossier, search_accounts
from shared.store.history import find_accounts
from shared.store.interventions import erase_some, relocate
from shared.store.load_tests import Cleared, clear_load_tests
from shared.store.standing import mute, set_role
from worldgen.chart import Chart

_CODE_LETTERS, _CODE_LENGTH = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 24
"""As the browser client reads a recovery code."""
Coordinate = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class NewRole(Body):
    role: Role


class NewMute(Body):
    duration_s: Duration = None


class Destination(Body):
    world: str | None = Field(None, max_length=64, description="Unset, the one that they are in.")
    at: tuple[Coordinate, Coordinate] | None = Field(None, description="The x and z; unset, its first pad.")


class NewCode(BaseModel):
    name: str
    token: str = Field(description="Their recovery code. It is not shown again.")


async def id_of(database: Database, name: str) -> int:
    if not (found := await find_accounts(database, [name_key(name)])):
        raise HTTPException(404, f"no player is called {name}")
    return found[name_key(name)][0]


def player_routes(database: Database, presence: Presence, moderation: Moderation, chart: Chart) -> APIRouter:
    router = APIRouter(tags=["players"])

    async def dossier_of(name: str) -> Dossier:
        if (dossier := await read_dossier(database, await id_of(database, name))) is None:
            raise HTTPException(404, f"no player is called {name}")
        return dossier

    async def announce(world: str) -> None:
        await presence.publish(Topic.ROUTES, world)

    @router.get("/accounts", dependencies=needs(Scope.MODERATE))
    async def accounts(
        prefix: Annotated[str, Query(max_length=256)] = "", limit: Annotated[int, Query(ge=1, le=10_000)] = 50
    ) -> list[AccountSummary]:
        """Players whose name starts with the prefix, in any case. Those who connected last come first."""
        return await search_accounts(database, name_key(prefix), limit) if is_printable(prefix) else []

    @router.get("/players/{name}", dependencies=needs(Scope.MODERATE))
    async def player(name: Name) -> Dossier:
        """Their place as last saved, their inventory and their last logins."""
        return await dossier_of(name)

    @router.put("/players/{name}/mute", status_code=204, dependencies=needs(Scope.MODERATE))
    async def silence(name: Name, new: NewMute) -> None:
        """Refuse their chat."""
        await mute(database, await id_of(database, name), new.duration_s)
        await moderation.announce_change()

    @router.delete("/players/{name}/mute", status_code=204, dependencies=needs(Scope.MODERATE))
    async def unmute(name: Name) -> None:
        """Let them chat again."""
        await mute(database, await id_of(database, name), 0)
        await moderation.announce_change()

    @router.put("/players/{name}/place", status_code=204, dependencies=needs(Scope.MODERATE))
    async def put(name: Name, to: Destination) -> None:
        """Put them on the surface somewhere. The world that they are in pauses, as for a failover."""
        world = (await dossier_of(name)).world if to.world is None else to.world.strip().lower()
        if world not in chart.worlds:
            raise HTTPException(400, f"no world has the id {world!r}")
        for seized in await relocate(database, await id_of(database, name), Place.arriving(world, to.at)):
            await announce(seized)

    @router.put("/players/{name}/role", status_code=204, dependencies=needs(Scope.ACCOUNTS))
    async def give_role(name: Name, new: NewRole) -> None:
        """`priority` skips the queue. `admin` also passes maintenance and the allow list, and builds on pads."""
        await set_role(database, await id_of(database, name), new.role)
        await moderation.announce_change()

    @router.post("/players/{name}/token", dependencies=needs(Scope.ACCOUNTS))
    async def reset_token(name: Name) -> NewCode:
        """Replace a lost token, untie the account from the identity provider, and close its connection."""
        token = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        await reset_account(database, await id_of(database, name), name, token)
        await moderation.kick(name, "")
        return NewCode(name=name, token=token)

    @router.get("/players/{name}/export", dependencies=needs(Scope.ACCOUNTS), response_class=StreamingResponse)
    async def export(name: Name) -> StreamingResponse:
        """All that is stored about them, as JSON."""
        return StreamingResponse(export_player(database, await id_of(database, name)), media_type="application/json")

    @router.delete("/players/{name}", status_code=204, dependencies=needs(Scope.ACCOUNTS))
    async def erase(name: Name) -> None:
        """Erase them for good. What they built stays, under no name, and so does a ban."""
        player = await id_of(database, name)
        await moderation.kick(name, "")
        while (seized := await erase_some(database, [player])) is not None:
            await announce(seized)

    @router.delete("/load-tests", dependencies=needs(Scope.OPERATE))
    async def clear(keep_edits: bool = False) -> Cleared:
        """Roll back the edits of all accounts that were made with the load-test token, and erase them."""
        return await clear_load_tests(database, announce, keep_edits)

    return router
