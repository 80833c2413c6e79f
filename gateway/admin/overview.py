"""Admin routes that only look: the cluster's status, the players online and the galaxy's bodies."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from gateway.admin.access import Scope, needs
from gateway.roster import Roster
from shared.store.backups import unsaved_for_s
from shared.store.database import Database
from shared.store.ownership import active_worlds
from shared.store.pools import list_pools, read_orders
from worldgen.chart import Chart


class WorldStatus(BaseModel):
    id: str
    name: str
    epoch: int
    pool: str | None
    shard: str | None
    node: str | None
    silent_s: float
    cores: float = 0
    players: int = 0
    tick_ms_p50: float = 0
    tick_ms_p99: float = 0
    commit_ms: float = 0
    chunks: int = 0
    terrain_backlog: int = 0
    ticks: int = 0
    edits: int = 0
    commit_backlog: int = 0
    system_s: dict[str, float] = Field(description="Spent in each system during those ticks.")


class ShardStatus(BaseModel):
    name: str
    pool: str
    node: str
    pid: int
    world: str | None


class NodeStatus(BaseModel):
    id: str
    address: str
    cpus: float
    draining: bool


class PoolStatus(BaseModel):
    name: str
    draining: bool
    has_room: bool
    nodes: list[NodeStatus]


class CrashingWorld(BaseModel):
    id: str
    crashes: int
    held_s: float


class Status(BaseModel):
    players: int
    queued: int
    waiting_worlds: list[str] = Field(description="Those that players wait for, and that have no shard.")
    redis_answers: bool
    backup_age_s: float = Field(description="Since the last backup, or since the galaxy was made.")
    worlds: list[WorldStatus]
    shards: list[ShardStatus]
    pools: list[PoolStatus]
    crashing: list[CrashingWorld]


class PlayerOnline(BaseModel):
    name: str
    world: str


class BodySummary(BaseModel):
    id: str
    name: str
    kind: str
    planet_type: str
    system: str
    parent: str | None
    orbit: float


class SystemSummary(BaseModel):
    id: str
    name: str
    x: int
    y: int


def overview_routes(database: Database, roster: Roster, chart: Chart) -> APIRouter:
    router = APIRouter(tags=["overview"])

    @router.get("/status", dependencies=needs(Scope.READ))
    async def status() -> Status:
        """The open worlds as of their last heartbeats, and the shards of every pool."""
        rows, pools, orders = (
            sorted(await active_worlds(database)),
            await list_pools(database),
            await read_orders(database),
        )
        return Status(
            players=len(roster),
            queued=len(roster.queued_here) + len(roster.queued_elsewhere),
            waiting_worlds=[row.id for row in rows if row.wanted and not row.owned],
            redis_answers=roster.redis_answers,
            backup_age_s=await unsaved_for_s(database),
            worlds=[
                WorldStatus.model_validate(
                    {
                        **row.stats,
                        **row._asdict(),
                        "name": chart.worlds[row.id].name,
                        "system_s": row.breakdown("system_s"),
                    }
                )
                for row in rows
                if row.owned
            ],
            shards=[ShardStatus(**shard, pool=pool.name) for pool in pools for shard in pool.shards],
            pools=[
                PoolStatus(
                    name=pool.name,
                    draining=pool.name in orders.drained_pools,
                    has_room=pool.has_room,
                    nodes=[NodeStatus(**node, draining=node["id"] in orders.drained_nodes) for node in pool.nodes],
                )
                for pool in pools
            ],
            crashing=[CrashingWorld.model_validate(row._asdict()) for row in rows if row.crashes],
        )

    @router.get("/players", dependencies=needs(Scope.READ))
    async def players(
        prefix: Annotated[str, Query(max_length=256)] = "", limit: Annotated[int, Query(ge=1, le=100_000)] = 1_000
    ) -> list[PlayerOnline]:
        """Those online whose name starts with the prefix, in any case."""
        return [PlayerOnline(name=name, world=world) for name, world in islice(roster.everyone(prefix), limit)]

    @router.get("/bodies", dependencies=needs(Scope.READ))
    async def bodies() -> list[BodySummary]:
        """Every world of the galaxy: bodies, stations, and each system's space."""
        return [BodySummary.model_validate(body, from_attributes=True) for body in chart.worlds.values()]

    @router.get("/systems", dependencies=needs(Scope.READ))
    async def systems() -> list[SystemSummary]:
        """Every star system, on a map of 1000 by 1000."""
        return [SystemSummary.model_validate(system, from_attributes=True) for system in chart.systems]

    return router
