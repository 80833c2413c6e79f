"""Clears away what load tests have left: the edits of the accounts that they made, and those accounts."""

from dataclasses import dataclass
from itertools import pairwise

from shared.store.database import Database
from shared.store.interventions import erase_some
from shared.store.rollbacks import MAX_EDITS, Announce, roll_back
from shared.store.selection import WINDOW_START, Selection

_ACCOUNTS_AT_ONCE = 5_000


@dataclass(frozen=True)
class Cleared:
    accounts: int
    cells_restored: int


async def clear_load_tests(database: Database, announce: Announce, keep_edits: bool) -> Cleared:
    players = tuple(row[0] for row in await database.fetch("SELECT id FROM accounts WHERE load_test"))
    restored = 0 if keep_edits or not players else await _roll_back_all(database, players, announce)
    for first in range(0, len(players), _ACCOUNTS_AT_ONCE):
        while (world := await erase_some(database, players[first : first + _ACCOUNTS_AT_ONCE])) is not None:
            await announce(world)
    return Cleared(len(players), restored)


async def _roll_back_all(
    database: Database, players: tuple[int, ...], announce: Announce, slice_edits: int = MAX_EDITS // 2
) -> int:
    """In slices of time, the newest first, since a rollback skips a cell that has a later edit."""
    async with database.connection(timeout_s=None) as connection, connection.transaction():
        await connection.execute("SET LOCAL transaction_timeout = 0")
        edges = await connection.fetch(
            f"""SELECT at FROM (
                SELECT at, row_number() OVER (ORDER BY at DESC) AS n FROM history
                WHERE player = ANY ($1) AND at >= {WINDOW_START}
            ) numbered WHERE n % $2 = 0 ORDER BY n""",
            players,
            slice_edits,
        )
    restored = 0
    for until, since in pairwise([None, *(row[0] for row in edges), None]):
        selection = Selection(players, None, None, since, until)
        restored += (await roll_back(database, selection, "of load tests", announce)).restored
    return restored
