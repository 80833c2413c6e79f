"""Plans a rollback or an undo, takes it step by step, and keeps the list of them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime

from shared.errors import StarshardError
from shared.store.database import Database, StoreAwayError
from shared.store.retention import window_start
from shared.store.rollback_step import Step, apply_step, preview_step
from shared.store.selection import WINDOW_START, Arguments, Selection, selected_rows

MAX_EDITS = 200_000
STEP_EDITS = 5_000
"""A step ends with the cell that takes it past this many."""

Announce = Callable[[str], Awaitable[object]]
"""Told of each world that was seized, once the rollback is done with it."""


class RollbackRefusedError(StarshardError):
    """Nothing was changed."""


@dataclass(frozen=True)
class Rollback:
    id: int
    at: datetime
    scope: str
    undoes: int | None
    undone_by: int | None
    edits: int
    restored: int
    skipped: int
    finished: bool


@dataclass
class Outcome:
    scope: str
    dry_run: bool
    window_start: datetime | None
    id: int | None = None
    """None for a dry run, and where no edit matched."""
    edits: int = 0
    restored: int = 0
    skipped: int = 0
    worlds: list[str] = field(default_factory=list)
    """Those with cells to restore."""


async def list_rollbacks(database: Database, most: int) -> list[Rollback]:
    """Newest first."""
    rows = await database.fetch(
        f"""SELECT id, at, scope, undoes, (SELECT max(id) FROM rollbacks WHERE undoes = r.id AND finished),
            edits, restored, skipped, finished
        FROM rollbacks r WHERE at >= {WINDOW_START} ORDER BY id DESC LIMIT $1""",
        most,
    )
    return [Rollback(*row) for row in rows]


async def roll_back(
    database: Database, selection: Selection, scope: str, announce: Announce, *, dry_run: bool = False
) -> Outcome:
    """Strike the selected edits. `scope` describes them for the list."""
    if not (selection.players or selection.world or selection.since):
        raise RollbackRefusedError("a rollback needs a player, a world or a time to go back to")
    start = await window_start(database)
    if start is not None and (earliest := selection.since or selection.until) is not None and earliest < start:
        raise RollbackRefusedError(f"history before {start:%Y-%m-%d %H:%M:%S} UTC has been pruned; give a later time")
    arguments = Arguments()
    edits = f"""SELECT * FROM ({selected_rows("history", selection, arguments)}) h
        WHERE rollback IS NULL AND (SELECT struck FROM marks WHERE edit = h.id) IS NOT TRUE"""
    plan = await _plan(database, edits, arguments, MAX_EDITS)
    return await _carry_out(database, plan, selection, Outcome(scope, dry_run, start), announce)


async def undo(database: Database, rollback_id: int, announce: Announce, *, dry_run: bool = False) -> Outcome:
    """An undo is a rollback too, and can be undone in its turn."""
    start = await window_start(database)
    rows = await database.fetch(
        "SELECT reaches, (SELECT max(id) FROM rollbacks WHERE undoes = $1 AND finished) FROM rollbacks WHERE id = $1",
        rollback_id,
    )
    if not rows:
        raise RollbackRefusedError(f"there is no rollback {rollback_id}")
    reaches, undone_by = rows[0]
    if undone_by is not None:
        raise RollbackRefusedError(f"rollback {rollback_id} has been undone already, by rollback {undone_by}")
    if start is not None and reaches < start:
        raise RollbackRefusedError(f"rollback {rollback_id} cannot be undone: edits that it covers have been pruned")
    plan = await _plan(database, "SELECT * FROM marks WHERE rollback = $1", Arguments([rollback_id]), most=None)
    return await _carry_out(database, plan, rollback_id, Outcome(f"undo of {rollback_id}", dry_run, start), announce)


@dataclass(frozen=True)
class _Plan:
    steps: dict[str, list[Step]]
    """By world."""
    reaches: datetime | None


async def _plan(database: Database, edits: str, arguments: Arguments, most: int | None) -> _Plan:
    """Only says which cells to look at. What becomes of them is for each step to work out."""
    rows = await database.fetch(
        f"""WITH cells AS (
            SELECT world, x, y, z, count(*) AS edits, min(at) AS oldest,
                (sum(count(*)) OVER (PARTITION BY world ORDER BY x, z, y) - count(*))::bigint / {STEP_EDITS} AS step
            FROM ({edits} LIMIT {"ALL" if most is None else most + 1}) found GROUP BY world, x, z, y
        ) SELECT world, array_agg(x), array_agg(y), array_agg(z), sum(edits)::bigint AS edits, min(oldest) AS oldest
        FROM cells GROUP BY world, step ORDER BY world, step""",
        *arguments,
    )
    if most is not None and sum(row["edits"] for row in rows) > most:
        raise RollbackRefusedError(
            f"more than {most:,} edits match; roll back a shorter time or a smaller area at once"
        )
    steps: dict[str, list[Step]] = {}
    for row in rows:
        steps.setdefault(row["world"], []).append(Step(*row[:4]))
    return _Plan(steps, min((row["oldest"] for row in rows), default=None))


async def _carry_out(
    database: Database, plan: _Plan, target: Selection | int, outcome: Outcome, announce: Announce
) -> Outcome:
    if plan.steps and not outcome.dry_run:
        outcome.id = await database.value(
            "INSERT INTO rollbacks (scope, undoes, players, reaches) VALUES ($1, $2, $3, $4) RETURNING id",
            outcome.scope,
            *((None, target.players) if isinstance(target, Selection) else (target, ())),
            plan.reaches,
        )
    try:
        for world, steps in plan.steps.items():
            await _take_steps(database, steps, target, outcome)
            if outcome.id is not None and world in outcome.worlds:
                await announce(world)
        if outcome.id is not None:
            await database.value("UPDATE rollbacks SET finished = true WHERE id = $1", outcome.id)
    except StoreAwayError as error:
        if outcome.id is None:
            raise
        raise StoreAwayError(f"rollback {outcome.id} stopped part way; run it again for the rest ({error})") from error
    return outcome


async def _take_steps(database: Database, steps: list[Step], target: Selection | int, outcome: Outcome) -> None:
    for step in steps:
        if outcome.id is None:
            tally = await preview_step(database, step, target)
        else:
            tally = await apply_step(database, step, target, outcome.id)
        outcome.edits += tally.edits
        outcome.restored += tally.restored
        outcome.skipped += tally.skipped
        if tally.restored and step.world not in outcome.worlds:
            outcome.worlds.append(step.world)
