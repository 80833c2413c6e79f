"""A stopping pool's last act: having other pools take its worlds."""

import asyncio
from contextlib import suppress

import structlog

from shared.store.database import Database, StoreAwayError
from shared.store.ownership import active_worlds
from shared.store.pools import add_drain, list_pools, read_orders

log = structlog.get_logger()


async def hand_over(database: Database, pool: str, within_s: float) -> None:
    """Returns when it has no world left, when no other pool could take one, or when the time is up."""
    with suppress(TimeoutError):
        async with asyncio.timeout(within_s):
            while await _has_more_to_give(database, pool):  # noqa: ASYNC110
                await asyncio.sleep(0.25)
        return
    log.warning("not every world was taken over", pool=pool)


async def _has_more_to_give(database: Database, pool: str) -> bool:
    with suppress(StoreAwayError):
        pools, orders = await list_pools(database), await read_orders(database)
        others = [each for each in pools if each.name != pool and each.name not in orders.drained_pools]
        if not any(node["cpus"] and node["id"] not in orders.drained_nodes for each in others for node in each.nodes):
            return False
        # By node, since the pool's name may be started again, with new nodes.
        for node in [node["id"] for each in pools if each.name == pool for node in each.nodes]:
            if node not in orders.drained_nodes:
                await add_drain(database, "node", node)
        return any(world.owned and world.pool == pool for world in await active_worlds(database))
    return True
