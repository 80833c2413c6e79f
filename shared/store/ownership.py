"""Which worlds are wanted, who owns them, and so how to reach them."""

from typing import NamedTuple

from shared.records import Claim
from shared.store.database import Connection, Database

WANT_S = 5
"""How long a want counts. A gateway with players waiting repeats it."""
STILL_CRASHING_S = 5
"""How long past its hold a world still counts as crashing, so that each new try does not hide the fact."""


class Owner(NamedTuple):
    pool: str
    shard: str
    host: str
    port: int
    node: str = ""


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
    node: str | None = None
    crashes: int = 0
    """In a row, while that is enough to hold it back and for a few seconds after; else 0."""
    held_s: float = 0.0
    """Until it may be opened again."""

    def breakdown(self, stat: str) -> dict[str, float]:
        """The parts of a figure that its shard keeps by system or by reason."""
        return {key.partition(".")[2]: total for key, total in self.stats.items() if key.startswith(f"{stat}.")}


async def want_world(database: Database, world: str) -> None:
    await database.value("INSERT INTO wants VALUES ($1, now()) ON CONFLICT (world) DO UPDATE SET at = now()", world)


async def read_route(database: Database, world: str) -> Route | None:
    rows = await database.fetch(
        "SELECT epoch, claim::text, host, port FROM worlds WHERE id = $1 AND claim IS NOT NULL", world
    )
    return Route(*rows[0]) if rows else None


async def active_worlds(database: Database) -> list[WorldRow]:
    """Those that are wanted, owned or held back."""
    rows = await database.fetch(
        """SELECT coalesce(id, world), coalesce(epoch, 0), world IS NOT NULL, claim IS NOT NULL, pool, shard,
            coalesce(extract(epoch FROM now() - heartbeat_at)::float, 0), coalesce(stats, '{}'), node,
            CASE WHEN held_until > now() - make_interval(secs => $2) THEN crashes ELSE 0 END,
            greatest(extract(epoch FROM held_until - now())::float, 0)
        FROM worlds FULL JOIN (SELECT * FROM wants WHERE at > now() - make_interval(secs => $1)) wanted ON id = world
        WHERE claim IS NOT NULL OR world IS NOT NULL OR held_until > now() ORDER BY at, id""",
        WANT_S,
        STILL_CRASHING_S,
    )
    return [WorldRow(*row) for row in rows]


async def claim_world(database: Database, world: str, seen_epoch: int, claim_id: str, owner: Owner) -> Claim | None:
    """Take a world, unless another claim has come since `seen_epoch`. Safe to repeat with the same id."""
    epoch = await database.value(
        """INSERT INTO worlds AS w (id, epoch, claim, pool, shard, host, port, node, heartbeat_at)
        VALUES ($1, $2::bigint + 1, $3, $4, $5, $6, $7, $8, now())
        ON CONFLICT (id) DO UPDATE SET epoch = $2 + 1, claim = $3, pool = $4, shard = $5, host = $6, port = $7,
            node = $8, heartbeat_at = now(), stats = '{}', batch = CASE WHEN w.claim = $3 THEN w.batch ELSE 0 END
        WHERE w.epoch = $2 OR w.claim = $3 RETURNING epoch""",
        world,
        seen_epoch,
        claim_id,
        *owner,
    )
    return None if epoch is None else Claim(world, epoch, claim_id)


async def is_committing(database: Database, world: str, silent_s: float) -> bool:
    """Whether an owner that was silent has a commit under way after all, or has just had one."""
    unlocked_and_old = await database.value(
        """SELECT true FROM worlds WHERE id = $1 AND heartbeat_at < now() - make_interval(secs => $2)
        FOR SHARE SKIP LOCKED""",
        world,
        silent_s,
    )
    return not unlocked_and_old


async def revoke_claim(database: Database, world: str, epoch: int) -> None:
    """Fence the owner of that epoch, if it still is the owner, and leave the world with none."""
    await database.value("UPDATE worlds SET claim = NULL WHERE id = $1 AND epoch = $2", world, epoch)


async def hold_world(database: Database, world: str, crashes: int, pause_s: float) -> None:
    """Tell other directors, operators and its players that a world keeps crashing."""
    await database.value(
        """INSERT INTO worlds (id, crashes, held_until) VALUES ($1, $2, now() + make_interval(secs => $3))
        ON CONFLICT (id) DO UPDATE SET crashes = $2, held_until = excluded.held_until""",
        world,
        crashes,
        pause_s,
    )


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
