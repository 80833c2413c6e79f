"""Which worlds are wanted, who owns them, and so how to reach them."""

from collections.abc import Collection
from typing import Any, NamedTuple

from shared.records import Claim
from shared.store.database import Connection, Database

WANT_S = 5
"""How long a want counts. A gateway with players waiting repeats it."""


class Owner(NamedTuple):
    pool: str
    shard: str
    host: str
    port: int


class Route(NamedTuple):
    epoch: int
    claim_id: str
    host: str
    port: int


class WorldRow(NamedTuple):
    id: str
    epoch: int
    wanted: bool
    owned: bool
    pool: str | None
    shard: str | None
    silent_s: float
    """Since the last heartbeat."""
    stats: dict[str, float]


async def want_world(database: Database, world: str) -> None:
    await database.value("INSERT INTO wants VALUES ($1, now()) ON CONFLICT (world) DO UPDATE SET at = now()", world)


async def read_route(database: Database, world: str) -> Route | None:
    rows = await database.fetch(
        "SELECT epoch, claim::text, host, port FROM worlds WHERE id = $1 AND claim IS NOT NULL", world
    )
    return Route(*rows[0]) if rows else None


async def active_worlds(database: Database) -> list[WorldRow]:
    """Those that are wanted or owned, the longest wanted first."""
    rows = await database.fetch(
        """SELECT coalesce(id, world), coalesce(epoch, 0), world IS NOT NULL, claim IS NOT NULL, pool, shard,
            coalesce(extract(epoch FROM now() - heartbeat_at)::float, 0), coalesce(stats, '{}')
        FROM worlds FULL JOIN (SELECT * FROM wants WHERE at > now() - make_interval(secs => $1)) wanted ON id = world
        WHERE claim IS NOT NULL OR world IS NOT NULL ORDER BY at, id""",
        WANT_S,
    )
    return [WorldRow(*row) for row in rows]


async def claim_world(database: Database, world: str, seen_epoch: int, claim_id: str, owner: Owner) -> Claim | None:
    """Take a world, unless another claim has come since `seen_epoch`. Safe to repeat with the same id."""
    epoch = await database.value(
        """INSERT INTO worlds AS w (id, epoch, claim, pool, shard, host, port, heartbeat_at)
        VALUES ($1, $2::bigint + 1, $3, $4, $5, $6, $7, now())
        ON CONFLICT (id) DO UPDATE SET epoch = $2 + 1, claim = $3, batch = 0, pool = $4, shard = $5, host = $6,
            port = $7, heartbeat_at = now(), stats = '{}'
        WHERE w.epoch = $2 OR w.claim = $3 RETURNING epoch""",
        world,
        seen_epoch,
        claim_id,
        *owner,
    )
    return None if epoch is None else Claim(world, epoch, claim_id)


async def revoke_claim(database: Database, world: str, epoch: int) -> None:
    """Fence the owner of that epoch, if it still is the owner, and leave the world with none."""
    await database.value("UPDATE worlds SET claim = NULL WHERE id = $1 AND epoch = $2", world, epoch)


async def seize_world(connection: Connection, world: str) -> None:
    """Be the world's owner until the transaction ends, without running it. Call first, inside that transaction.

    Any shard is fenced, and none can claim the world while its row is locked. Players who were in it enter it again
    as soon as the next shard has it.
    """
    await connection.execute(
        """INSERT INTO worlds AS w (id, epoch) VALUES ($1, 1)
        ON CONFLICT (id) DO UPDATE SET epoch = w.epoch + 1, claim = NULL""",
        world,
    )


async def report_pool(database: Database, pool: str, shards: Collection[dict[str, Any]]) -> None:
    await database.value(
        "INSERT INTO pools VALUES ($1, now(), $2) ON CONFLICT (name) DO UPDATE SET seen_at = now(), shards = $2",
        pool,
        list(shards),
    )


async def list_shards(database: Database) -> list[dict[str, Any]]:
    """The shards of every pool whose director has reported lately."""
    rows = await database.fetch("SELECT name, shards FROM pools WHERE seen_at > now() - interval '10s' ORDER BY name")
    return [{**shard, "pool": pool} for pool, shards in rows for shard in shards]
