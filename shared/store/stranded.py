"""For players whose world has no shard: why it has none, and the way out of one that keeps crashing."""

from collections.abc import Sequence

from shared.protocol.reasons import Reason
from shared.store.database import Database
from shared.store.ownership import STILL_CRASHING_S, seize_world
from shared.store.pools import list_pools

_CRASHING = f"held_until > now() - interval '{STILL_CRASHING_S}s'"
_STRANDED = "id = $1 AND world = $3 AND (SELECT ticket FROM logins WHERE player = $1) = $2"


async def why_waiting(database: Database, world: str) -> Reason:
    if await database.value(f"SELECT {_CRASHING} FROM worlds WHERE id = $1", world):
        return Reason.WORLD_CRASHING
    pools = await list_pools(database)
    return Reason.NO_ROOM if pools and not any(pool.has_room for pool in pools) else Reason.WORLD_OPENING


async def rescue(database: Database, player: int, ticket: int, world: str, havens: Sequence[str]) -> str | None:
    """Move a player out of a crashing world to the first haven that is not crashing too. Returns that, or None."""
    async with database.connection() as connection, connection.transaction():
        crashing = {row["id"] for row in await connection.fetch(f"SELECT id FROM worlds WHERE {_CRASHING}")}
        haven = next((haven for haven in havens if haven not in crashing), None)
        is_here = await connection.fetchval(f"SELECT true FROM players WHERE {_STRANDED}", player, ticket, world)
        if world not in crashing or haven is None or not is_here:
            return None
        await seize_world(connection, world)
        moved: str | None = await connection.fetchval(
            f"""UPDATE players SET world = $4, x = NULL, y = NULL, z = NULL, present = false, saved_at = now()
            WHERE {_STRANDED} RETURNING world""",
            player,
            ticket,
            world,
            haven,
        )
        return moved
