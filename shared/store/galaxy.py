"""The galaxy's one row, and its table of block ids."""

from collections.abc import Iterable
from typing import NamedTuple

from shared.errors import StarshardError
from shared.store.database import Database


class GalaxyReplacedError(StarshardError):
    """What this process has worked out from the seed no longer holds."""


class GalaxyRow(NamedTuple):
    id: str
    recipe: str
    preset: str
    block_ids: dict[str, int]


async def found_galaxy(database: Database, recipe: str, preset: str) -> None:
    """Store a galaxy unless there is one."""
    await database.value("INSERT INTO galaxy (recipe, preset) VALUES ($1, $2) ON CONFLICT DO NOTHING", recipe, preset)


async def register_blocks(database: Database, keys: Iterable[str]) -> None:
    """Give an id to each key that has none."""
    async with database.connection() as connection, connection.transaction():
        await connection.execute("LOCK block_ids IN SHARE ROW EXCLUSIVE MODE")
        await connection.execute(
            """INSERT INTO block_ids
            SELECT (SELECT max(id) FROM block_ids) + row_number() OVER (ORDER BY n), new.key
            FROM unnest($1::text[]) WITH ORDINALITY AS new (key, n) WHERE new.key NOT IN (SELECT key FROM block_ids)""",
            list(keys),
        )


async def require_same_galaxy(database: Database, galaxy_id: str) -> None:
    if await database.value("SELECT id::text FROM galaxy") != galaxy_id:
        raise GalaxyReplacedError("a backup has been restored; this process must start again")


async def read_galaxy(database: Database) -> GalaxyRow:
    rows = await database.fetch(
        "SELECT id::text, recipe, preset, (SELECT jsonb_object_agg(key, id) FROM block_ids) FROM galaxy"
    )
    if not rows:
        raise StarshardError("the database holds no galaxy")
    return GalaxyRow(*rows[0])
