"""Admin routes that only look: the cluster's status, the players online and the galaxy's bodies."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from gateway.roster import Roster
from shared.store.database import Database
from shared.store.ownership import active_worlds
from shared.store.pools import list_pools, read_orders
from worldgen.galaxy import Galaxy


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


def overview_routes(database: Database, roster: Roster, galaxy: Galaxy) -> APIRouter:
    router = APIRouter()

    @router.get("/status")
    async def status() -> Status:
        """The open worlds as of their last heartbeats, and the shards of every pool."""
        rows, pools, orders = (
            sorted(await active_worlds(database)),
            await list_pools(database),
            await read_orders(database),
        )
        return Status(
            players=len(roster),
            worlds=[
                WorldStatus.model_validate(
                    {**row.stats, **row._asdict(), "name": galaxy.bodies[row.id].name, "system_s": row.system_s}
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

    @router.get("/players")
    async def players(
        prefix: Annotated[str, Query(max_length=256)] = "", limit: Annotated[int, Query(ge=1, le=100_000)] = 1_000
    ) -> list[PlayerOnline]:
        """Those online whose name starts with the prefix, in any case."""
        return [PlayerOnline(name=name, world=world) for name, world in islice(roster.everyone(prefix), limit)]

    @router.get("/bodies")
    async def bodies() -> list[BodySummary]:
        """Every body of the galaxy."""
        return [BodySummary.model_validate(body, from_attributes=True) for body in galaxy.bodies.values()]

    return router
