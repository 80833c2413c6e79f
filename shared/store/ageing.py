"""Fills a closed world with deltas, for the benchmark of an old one."""

from collections.abc import Sequence
from typing import NamedTuple

from shared.cells import Cell
from shared.store.database import Database

_PATCHES_AT_ONCE = 500


class Patch(NamedTuple):
    cx: int
    cz: int
    section: int
    cells: int


async def scatter_deltas(database: Database, world: str, block_key: str, patches: Sequence[Patch]) -> int:
    """Strew that many cells of each chunk with a block. Returns how many deltas the world then has."""
    for start in range(0, len(patches), _PATCHES_AT_ONCE):
        await database.value(
            """INSERT INTO deltas
            SELECT $1, cx, cz, section, n * 1237 % 4096, (SELECT id FROM block_ids WHERE key = $2), $3
            FROM unnest($4::smallint[], $5::smallint[], $6::smallint[], $7::integer[]) AS p (cx, cz, section, cells),
                generate_series(1, cells) AS n""",
            world,
            block_key,
            Cell(0).style,
            *zip(*patches[start : start + _PATCHES_AT_ONCE], strict=True),
        )
    async with database.connection(timeout_s=None) as connection:
        # Years of upkeep, which would otherwise run beside what is measured next.
        await connection.execute("SET transaction_timeout = 0")
        await connection.execute("VACUUM ANALYZE deltas")
        await connection.execute("CHECKPOINT")
        return int(await connection.fetchval("SELECT count(*) FROM deltas WHERE world = $1", world))
