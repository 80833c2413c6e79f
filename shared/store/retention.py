"""The window of time that history covers, and the pruning of what lies before it."""

from datetime import datetime

from shared.store.admin_acts import KEPT_DAYS
from shared.store.database import Database
from shared.store.selection import WINDOW_START

STEP_ROWS = 5_000
UNDO_GRACE_S = 24 * 3600.0
"""A rollback holds the window back this long, or one that reached its edge could not be undone a minute later."""


async def window_start(database: Database) -> datetime | None:
    """None while nothing has been pruned."""
    start: datetime | None = await database.value("SELECT nullif(starts_at, '-infinity') FROM history_window")
    return start


async def move_window(database: Database, keep_s: float) -> None:
    """It moves only past rows that exist, so a galaxy whose history is whole refuses no rollback."""
    await database.value(
        """UPDATE history_window SET starts_at = edge FROM (
            SELECT least(now() - make_interval(secs => $1), min(reaches))
            FROM rollbacks WHERE at > now() - make_interval(secs => $2)
        ) AS due (edge)
        WHERE edge > starts_at AND edge > least((SELECT min(at) FROM history), (SELECT min(at) FROM item_history))""",
        keep_s,
        min(keep_s, UNDO_GRACE_S),
    )


async def prune_step(database: Database, most: int = STEP_ROWS) -> bool:
    """Delete up to `most` rows of each table from before the window. Returns whether more may be left.

    Any number of processes may do this at once: none waits for another, and readers heed the window, not the rows.
    """
    deleted = [
        await database.value(
            f"""WITH gone AS (
                DELETE FROM {table} WHERE ctid = ANY (ARRAY (
                    SELECT ctid FROM {table} WHERE at < {WINDOW_START} ORDER BY at LIMIT {most:d} FOR UPDATE SKIP LOCKED
                )) RETURNING 1
            ) SELECT count(*) FROM gone"""
        )
        for table in ("history", "item_history", "marks", "rollbacks")
    ]
    return most in deleted


async def prune_records(database: Database, logins_s: float) -> None:
    """One step through the records that have no part in rollbacks."""
    kept_s = KEPT_DAYS * 86_400
    for table, keep_s in (("login_history", logins_s), ("admin_acts", kept_s), ("backups", kept_s)):
        await database.value(
            f"""DELETE FROM {table} WHERE ctid = ANY (ARRAY (
                SELECT ctid FROM {table} WHERE at < now() - make_interval(secs => $1)
                LIMIT {10 * STEP_ROWS} FOR UPDATE SKIP LOCKED
            ))""",
            keep_s,
        )
