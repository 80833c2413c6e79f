"""What directors report of their pools, and what operators ask of them: drains and moves."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from shared.store.database import Database

ABSENT_S = 10
"""A pool whose director has not reported for this long counts as lost, and other pools take its worlds."""
_LIVING = f"seen_at > now() - interval '{ABSENT_S}s'"

Kind = Literal["pool", "node"]


class PoolReport(NamedTuple):
    name: str
    shards: Sequence[dict[str, Any]]
    nodes: Sequence[dict[str, Any]]
    has_room: bool


class Move(NamedTuple):
    epoch: int
    pool: str | None
    node: str | None


class Orders(NamedTuple):
    living_pools: frozenset[str]
    drained_pools: frozenset[str]
    drained_nodes: frozenset[str]
    moves: dict[str, Move]
    """By world."""


async def report_pool(database: Database, report: PoolReport) -> None:
    await database.value(
        """INSERT INTO pools (name, seen_at, shards, nodes, has_room) VALUES ($1, now(), $2, $3, $4)
        ON CONFLICT (name) DO UPDATE SET seen_at = now(), shards = $2, nodes = $3, has_room = $4""",
        *report,
    )


async def forget_pool(database: Database, name: str) -> None:
    await database.value("DELETE FROM pools WHERE name = $1", name)


async def list_pools(database: Database) -> list[PoolReport]:
    """Those whose director has reported lately."""
    rows = await database.fetch(f"SELECT name, shards, nodes, has_room FROM pools WHERE {_LIVING} ORDER BY name")
    return [PoolReport(*row) for row in rows]


async def silences_s(database: Database) -> dict[str, float]:
    """Since each director's last report. Pools that were drained or closed are left out, and all after an hour."""
    rows = await database.fetch(
        """SELECT name, extract(epoch FROM now() - seen_at)::float FROM pools
        WHERE seen_at > now() - interval '1h' AND nodes <> '[]'
        AND name NOT IN (SELECT name FROM drains WHERE kind = 'pool')"""
    )
    return {row[0]: row[1] for row in rows}


async def read_orders(database: Database) -> Orders:
    ((living, pools, nodes, moves),) = await database.fetch(
        f"""SELECT ARRAY (SELECT name FROM pools WHERE {_LIVING}),
            ARRAY (SELECT name FROM drains WHERE kind = 'pool'), ARRAY (SELECT name FROM drains WHERE kind = 'node'),
            (SELECT jsonb_object_agg(world, jsonb_build_array(epoch, pool, node)) FROM moves WHERE until > now())"""
    )
    by_world = {world: Move(*move) for world, move in (moves or {}).items()}
    return Orders(frozenset(living), frozenset(pools), frozenset(nodes), by_world)


async def add_drain(database: Database, kind: Kind, name: str) -> None:
    await database.value("INSERT INTO drains VALUES ($1, $2) ON CONFLICT DO NOTHING", kind, name)


async def lift_drain(database: Database, kind: Kind, name: str) -> bool:
    return bool(await database.value("DELETE FROM drains WHERE (kind, name) = ($1, $2) RETURNING true", kind, name))


async def ask_move(database: Database, world: str, move: Move, within_s: float) -> None:
    await database.value(
        """INSERT INTO moves VALUES ($1, $2, $3, $4, now() + make_interval(secs => $5)) ON CONFLICT (world)
        DO UPDATE SET epoch = $2, pool = $3, node = $4, until = excluded.until""",
        world,
        *move,
        within_s,
    )
