"""One transaction of a rollback: works out some cells of one world, and writes them as that world's owner.

A rollback strikes edits, and an undo turns over the marks that a rollback left. A cell holds the outcome of its newest
edit that stands or, if none does, what lay beneath the first. Edits are struck even where a later one hides them,
which is why the order of rollbacks makes no difference.
"""

from typing import NamedTuple

from shared.store.database import Connection, Database
from shared.store.ownership import seize_world
from shared.store.selection import WINDOW_START, Arguments, Selection, condition

_LOCK_CLASS = 0x524F_4C4C
# The time-out is below the director's patience with a claim, which waits on the seized row.
_SETTINGS = """SET LOCAL statement_timeout = '2s'; SET LOCAL jit = off; SET LOCAL enable_seqscan = off;
    SET LOCAL work_mem = '64MB'"""


class Step(NamedTuple):
    world: str
    xs: list[int]
    ys: list[int]
    zs: list[int]


class Tally(NamedTuple):
    edits: int
    restored: int
    """Cells that changed."""
    skipped: int
    """Cells left alone for the sake of a later edit."""


# Contents travel as {block, style, generated}. With the id in front, max() picks the newest of them and min() the
# first. Each look-up is LATERAL with OFFSET 0, so that no plan can scan a whole world while it is seized.
_WORK_OUT = """
WITH chain AS (
    SELECT h.id, h.at, h.x, h.y, h.z, h.rollback IS NULL AS is_edit,
        ARRAY[h.id, h.block_after, h.style_after, h.generated_after::integer] AS after,
        h.id || coalesce(m.beneath, ARRAY[h.block_before, h.style_before, h.generated_before::integer]) AS beneath,
        coalesce(m.struck, false) AS was_struck, h.rollback IS NULL AND coalesce({turns}, false) AS turns
    FROM unnest($2::smallint[], $3::smallint[], $4::smallint[]) AS c (x, y, z)
    CROSS JOIN LATERAL (SELECT * FROM history WHERE (world, x, z, y) = ($1::text, c.x, c.z, c.y) OFFSET 0) h
    LEFT JOIN LATERAL (SELECT * FROM marks WHERE edit = h.id OFFSET 0) m ON true
    WHERE h.at >= {window_start}
), cells AS (
    SELECT x, y, z, (max(after))[2:] AS held,
        (coalesce(
            max(after) FILTER (WHERE is_edit AND was_struck = turns), min(beneath) FILTER (WHERE is_edit)
        ))[2:] AS due,
        max(id) FILTER (WHERE is_edit AND was_struck = turns) > max(id) FILTER (WHERE turns) AS hidden,
        count(*) FILTER (WHERE turns) AS edits
    FROM chain GROUP BY x, y, z HAVING bool_or(turns)
), changed AS (
    SELECT *, x >> 4 AS cx, z >> 4 AS cz, y >> 4 AS section,
        (((x & 15) << 8) | ((z & 15) << 4) | (y & 15))::smallint AS cell
    FROM cells WHERE held[:2] <> due[:2]
), tally AS (
    SELECT coalesce(sum(edits), 0)::integer AS edits, (SELECT count(*) FROM changed) AS restored,
        count(*) FILTER (WHERE hidden) AS skipped
    FROM cells
)"""
_MARK = """, marked AS (
    INSERT INTO marks AS m
    SELECT id, at, $1, x, y, z, was_struck <> turns, CASE WHEN turns THEN {rollback} END, now_beneath FROM (
        SELECT *, (coalesce(
            max(after) FILTER (WHERE was_struck = turns) OVER earlier, first_value(beneath) OVER earlier, beneath
        ))[2:] AS now_beneath
        FROM chain WHERE is_edit
        WINDOW earlier AS (PARTITION BY x, y, z ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
    ) edits WHERE (turns OR now_beneath <> beneath[2:]) AND {allowed}
    ON CONFLICT (edit) DO UPDATE
    SET struck = excluded.struck, rollback = coalesce(excluded.rollback, m.rollback), beneath = excluded.beneath
), counted AS (
    UPDATE rollbacks r
    SET edits = r.edits + t.edits, restored = r.restored + t.restored, skipped = r.skipped + t.skipped
    FROM tally t WHERE id = {rollback} AND {allowed}
)"""
_WRITE = """, logged AS (
    INSERT INTO history (
        at, rollback, world, x, y, z, block_before, style_before, generated_before,
        block_after, style_after, generated_after
    )
    SELECT statement_timestamp(), {rollback}, $1, x, y, z, held[1], held[2], held[3] = 1, due[1], due[2], due[3] = 1
    FROM changed
), dropped AS (
    DELETE FROM deltas WHERE ctid = ANY (ARRAY (
        SELECT (
            SELECT d.ctid FROM deltas d
            WHERE (d.world, d.cx, d.cz, d.section, d.cell) = ($1, c.cx, c.cz, c.section, c.cell)
        ) FROM changed c WHERE due[3] = 1
    ))
), stored AS (
    INSERT INTO deltas SELECT $1, cx, cz, section, cell, due[1], due[2] FROM changed WHERE due[3] = 0
    ON CONFLICT (world, cx, cz, section, cell) DO UPDATE SET block = excluded.block, style = excluded.style
)"""
_TALLY = " SELECT * FROM tally"


def _work_out(step: Step, target: Selection | int) -> tuple[str, Arguments]:
    arguments = Arguments(step)
    if isinstance(target, Selection):
        turns = f"m.struck IS NOT TRUE AND {condition(target, arguments)}"
    else:
        turns = f"m.rollback = {arguments.add(target, 'bigint')}"
    return _WORK_OUT.format(turns=turns, window_start=WINDOW_START), arguments


async def _tally(connection: Connection, statement: str, arguments: Arguments) -> Tally:
    return Tally(*(await connection.fetch(statement + _TALLY, *arguments))[0])


async def preview_step(database: Database, step: Step, target: Selection | int) -> Tally:
    """`target` is the edits to strike, or the id of the rollback to undo."""
    async with database.connection() as connection, connection.transaction(readonly=True):
        await connection.execute(_SETTINGS)
        return await _tally(connection, *_work_out(step, target))


async def apply_step(database: Database, step: Step, target: Selection | int, rollback_id: int) -> Tally:
    """The world is seized only if a cell has to change."""
    statement, arguments = _work_out(step, target)
    rollback = arguments.add(rollback_id, "bigint")
    async with database.connection() as connection, connection.transaction():
        # Marks are not the shard's to write, so rollbacks need only keep clear of each other to set them.
        await connection.execute("SELECT pg_advisory_xact_lock($1, hashtext($2))", _LOCK_CLASS, step.world)
        await connection.execute(_SETTINGS)
        marks_alone = _MARK.format(rollback=rollback, allowed="NOT EXISTS (SELECT FROM changed)")
        tally = await _tally(connection, statement + marks_alone, arguments)
        if not tally.restored:
            return tally
        await seize_world(connection, step.world)
        # The shard may have committed since, so all is worked out again.
        writes = (_MARK + _WRITE).format(rollback=rollback, allowed="true")
        return await _tally(connection, statement + writes, arguments)
