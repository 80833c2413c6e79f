"""Admin routes for plugins: how they fare, and who has their permissions."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path
from pydantic import BaseModel, Field

from gateway.admin.access import Scope, needs
from gateway.admin.fields import Name
from gateway.admin.players import id_of
from shared.plugins import PERMISSION, Found
from shared.store.database import Database
from shared.store.ownership import WorldRow, active_worlds
from shared.store.permissions import grant, list_grants, revoke

Permission = Annotated[str, Path(pattern=f"^{PERMISSION}$", description="A plugin's name, a dot and a word.")]


class GatewayPlugin(BaseModel):
    name: str
    version: str
    problem: str = Field(description="Empty if there is none. A gateway reads a plugin's content, and not its code.")


class WorldPlugin(BaseModel):
    name: str
    world: str
    broken: bool = Field(description="It did not load there. The log says why.")
    resting_hooks: int
    failures: int
    slow_calls: int
    spent_s: float
    state_bytes: int


class Plugins(BaseModel):
    gateway: list[GatewayPlugin] = Field(description="Those that this gateway has.")
    worlds: list[WorldPlugin] = Field(description="Those that each open world has, counted since it opened.")
    grants: dict[str, list[str]] = Field(description="Players, by permission.")


def _plugins_of(world: WorldRow) -> list[WorldPlugin]:
    stats = {"broken": "broken", "resting_hooks": "resting", "failures": "failures", "slow_calls": "slow"}
    stats |= {"spent_s": "s", "state_bytes": "bytes"}
    return [
        WorldPlugin.model_validate(
            {"name": name, "world": world.id}
            | {field: world.stats.get(f"plugin_{stat}.{name}", 0) for field, stat in stats.items()}
        )
        for name in sorted(world.breakdown("plugin_broken"))
    ]


def plugin_routes(database: Database, found: Sequence[Found]) -> APIRouter:
    router = APIRouter(tags=["plugins"])

    @router.get("/plugins", dependencies=needs(Scope.READ))
    async def plugins() -> Plugins:
        """As of the worlds' last heartbeats."""
        worlds = sorted(world for world in await active_worlds(database) if world.owned)
        return Plugins(
            gateway=[GatewayPlugin.model_validate(plugin._asdict()) for plugin in found],
            worlds=[plugin for world in worlds for plugin in _plugins_of(world)],
            grants=await list_grants(database),
        )

    @router.put("/players/{name}/permissions/{permission}", status_code=204, dependencies=needs(Scope.ACCOUNTS))
    async def give(name: Name, permission: Permission) -> None:
        """Open worlds take it up within 3 s."""
        await grant(database, await id_of(database, name), permission)

    @router.delete("/players/{name}/permissions/{permission}", status_code=204, dependencies=needs(Scope.ACCOUNTS))
    async def take(name: Name, permission: Permission) -> None:
        """An admin has every permission all the same."""
        if not await revoke(database, await id_of(database, name), permission):
            raise HTTPException(404, f"{name} has not been granted {permission}")

    return router
