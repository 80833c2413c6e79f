"""How a player stands with the operators: their role, a mute, and the allow list."""

from collections.abc import Collection
from typing import NamedTuple

from shared.names import name_key
from shared.records import Role
from shared.store.database import Database

_FOR_GOOD_S = 1e10


class Standing(NamedTuple):
    role: str = "player"
    is_allowed: bool = False
    muted_s: float = 0.0
    """From now."""


async def read_standings(database: Database, keys: Collection[str]) -> dict[str, Standing]:
    """By folded name, of those that differ from a newcomer's."""
    rows = await database.fetch(
        """SELECT name_key, coalesce(role, 'player'), allowed.name IS NOT NULL,
            greatest(extract(epoch FROM muted_until - now())::float, 0)
        FROM unnest($1::text[]) AS asked (name_key)
        LEFT JOIN accounts USING (name_key) LEFT JOIN allowed USING (name_key)
        WHERE role <> 'player' OR allowed.name IS NOT NULL OR muted_until > now()""",
        list(keys),
    )
    return {row[0]: Standing(*row[1:]) for row in rows}


async def set_role(database: Database, player: int, role: Role) -> None:
    await database.value("UPDATE accounts SET role = $2 WHERE id = $1", player, role)


async def mute(database: Database, player: int, for_s: float | None) -> None:
    """For 0 s, it ends a mute."""
    await database.value(
        "UPDATE accounts SET muted_until = now() + make_interval(secs => $2) WHERE id = $1",
        player,
        _FOR_GOOD_S if for_s is None else for_s,
    )


async def list_allowed(database: Database) -> list[str]:
    return [row[0] for row in await database.fetch("SELECT name FROM allowed ORDER BY name_key")]


async def allow(database: Database, name: str) -> None:
    await database.value("INSERT INTO allowed VALUES ($1, $2) ON CONFLICT DO NOTHING", name_key(name), name)


async def disallow(database: Database, name: str) -> bool:
    return bool(await database.value("DELETE FROM allowed WHERE name_key = $1 RETURNING true", name_key(name)))
