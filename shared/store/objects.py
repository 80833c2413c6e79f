"""Reads what stands in a world beside its blocks: containers' contents, and landmarks."""

from collections.abc import Sequence

from shared.cells import Inventory, read_inventory
from shared.geometry import Spot
from shared.records import Landmark
from shared.store.database import Database

_IS_STANDING = """block = (
    SELECT d.block FROM deltas d WHERE (d.world, cx, cz, section, cell)
        = (l.world, x >> 4, z >> 4, y >> 4, (((x & 15) << 8) | ((z & 15) << 4) | (y & 15))::smallint)
)"""


async def load_containers(database: Database, world: str, spots: Sequence[Spot]) -> dict[Spot, Inventory]:
    """One with no row is empty."""
    rows = await database.fetch(
        """SELECT x, y, z, (SELECT slots FROM containers c WHERE (c.world, c.x, c.z, c.y) = ($1, a.x, a.z, a.y))
        FROM unnest($2::smallint[], $3::smallint[], $4::smallint[]) AS a (x, y, z)""",
        world,
        *([spot[axis] for spot in spots] for axis in range(3)),
    )
    return {(x, y, z): read_inventory(slots or ()) for x, y, z, slots in rows}


async def load_landmarks(database: Database, world: str) -> dict[Spot, Landmark]:
    """Without those whose block a rollback has taken away; undoing that brings them back."""
    rows = await database.fetch(
        f"""SELECT x, y, z, kind, block, owner, a.name, label FROM landmarks l JOIN accounts a ON a.id = owner
        WHERE world = $1 AND (kind = 'factory' OR {_IS_STANDING})""",
        world,
    )
    return {(x, y, z): Landmark(*fields) for x, y, z, *fields in rows}


async def list_claims(database: Database, player: int, most: int) -> tuple[tuple[str, str, str, str, Spot], ...]:
    """The bases and stations of a player and their allies, each as kind, world, owner, label and spot."""
    rows = await database.fetch(
        f"""SELECT kind, world, a.name, label, x, y, z FROM landmarks l JOIN accounts a ON a.id = owner
        WHERE kind IN ('base', 'station') AND {_IS_STANDING} AND owner = ANY ($1::bigint || ARRAY (
            SELECT other FROM alliances WHERE player = $1 INTERSECT SELECT player FROM alliances WHERE other = $1
        )) ORDER BY owner <> $1, a.name, world LIMIT $2""",
        player,
        most,
    )
    return tuple((kind, world, owner, label, (x, y, z)) for kind, world, owner, label, x, y, z in rows)
