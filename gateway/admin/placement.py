"""Admin routes that move worlds and drain nodes or pools. They leave an order for the directors, and return."""

from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, ConfigDict, Field

from gateway.admin.access import Scope, needs
from shared.presence import Presence, Topic
from shared.store.database import Database
from shared.store.ownership import active_worlds
from shared.store.pools import Move, PoolReport, add_drain, ask_move, lift_drain, list_pools, read_orders

Name = Annotated[str, Field(pattern=r"^[\w.:-]{1,64}$")]
_SHORTEST_ID = 6


class NewMove(BaseModel):
    model_config = ConfigDict(extra="forbid")

    world: Name
    to: Name | None = Field(None, description="A pool, or a node by address or id. Unset, the best shard of its pool.")
    within_s: float = Field(60, gt=0, le=3600, description="The order lapses after this long.")


class OrderedMove(BaseModel):
    world: str
    from_epoch: int


class NewDrain(BaseModel):
    model_config = ConfigDict(extra="forbid")

    target: Name = Field(description="A pool, or a node by address or id.")
    force: bool = Field(False, description="Even if no other node is left to take its worlds.")


class Drained(BaseModel):
    pool: str | None
    nodes: list[str]


def _find(target: str, pools: list[PoolReport]) -> Drained:
    if any(pool.name == target for pool in pools):
        return Drained(pool=target, nodes=[])
    nodes = [node for pool in pools for node in pool.nodes]
    by_id = len(target) >= _SHORTEST_ID
    if found := [
        node["id"] for node in nodes if node["address"] == target or (by_id and node["id"].startswith(target))
    ]:
        return Drained(pool=None, nodes=found)
    known = ", ".join([pool.name for pool in pools] + sorted({node["address"] for node in nodes})) or "none"
    raise HTTPException(404, f"there is no pool or node {target}; there are: {known}")


def placement_routes(database: Database, presence: Presence) -> APIRouter:
    router = APIRouter(tags=["placement"])

    async def open_nodes(pools: list[PoolReport]) -> list[tuple[str, str]]:
        """Pool and node, of all that may take a world."""
        orders = await read_orders(database)
        return [
            (pool.name, node["id"])
            for pool in pools
            for node in pool.nodes
            if pool.name not in orders.drained_pools and node["id"] not in orders.drained_nodes
        ]

    @router.post("/moves", status_code=202, dependencies=needs(Scope.OPERATE))
    async def move(new: NewMove) -> OrderedMove:
        """Give an open world a new shard. It has moved when its epoch has risen."""
        world = next((row for row in await active_worlds(database) if row.id == new.world and row.owned), None)
        if world is None:
            raise HTTPException(404, f"{new.world} is not an open world")
        pools = await list_pools(database)
        places, node = await open_nodes(pools), None
        if new.to is None:
            pool = world.pool if any(name == world.pool for name, _ in places) else None
        else:
            target = _find(new.to, pools)
            places = [(name, node) for name, node in places if name == target.pool or node in target.nodes]
            pool, node = target.pool, None if target.pool or not places else places[0][1]
        if not places:
            raise HTTPException(409, f"{new.to or 'every node'} is being drained")
        await ask_move(database, world.id, Move(world.epoch, pool, node), new.within_s)
        await presence.publish(Topic.WANTS)
        return OrderedMove(world=world.id, from_epoch=world.epoch)

    @router.post("/drains", status_code=202, dependencies=needs(Scope.OPERATE))
    async def drain(new: NewDrain) -> Drained:
        """Place nothing new on a pool or node, and move its worlds off it."""
        pools = await list_pools(database)
        target = _find(new.target, pools)
        others = [node for pool, node in await open_nodes(pools) if pool != target.pool and node not in target.nodes]
        if not (others or new.force):
            raise HTTPException(
                409, f"there is no other pool or node for the worlds of {new.target}; force it if one will come"
            )
        if target.pool:
            await add_drain(database, "pool", target.pool)
        for node in target.nodes:
            await add_drain(database, "node", node)
        await presence.publish(Topic.WANTS)
        return target

    @router.delete("/drains/{target}", dependencies=needs(Scope.OPERATE))
    async def lift(target: Name) -> Drained:
        """Let a pool or node take worlds again."""
        # By name alone: a drained pool may have been stopped, and its name be wanted for a new one.
        if await lift_drain(database, "pool", target):
            return Drained(pool=target, nodes=[])
        found = _find(target, await list_pools(database))
        if not [node for node in found.nodes if await lift_drain(database, "node", node)]:
            raise HTTPException(409, f"{target} is not being drained")
        return found

    return router
