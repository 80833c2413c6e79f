"""An operator's changes to players' own rows. Only a world's owner may write those, so each seizes the world."""

from collections.abc import Sequence

from shared.records import Place
from shared.store.database import Connection, Database
from shared.store.ownership import seize_world

_ERASED = "(erased)"
_THEIR_RIGS = "starts_with(key, 'rig/') AND value #>> '{1,0}' = ANY ($1::bigint[]::text[])"
"""The second field of such a note is its owner's id and name."""


async def _seize_world_of(connection: Connection, players: Sequence[int]) -> tuple[str, list[int]] | None:
    """One of their worlds, and those who are in it now that nobody can travel from it. That may be none."""
    world = await connection.fetchval("SELECT world FROM players WHERE id = ANY ($1) LIMIT 1", players)
    if world is None:
        return None
    await seize_world(connection, world)
    rows = await connection.fetch("SELECT id FROM players WHERE id = ANY ($1) AND world = $2", players, world)
    return world, [row[0] for row in rows]


async def relocate(database: Database, player: int, place: Place) -> list[str]:
    """Returns the worlds that were seized."""
    seized: list[str] = []
    while True:
        async with database.connection() as connection, connection.transaction():
            if (found := await _seize_world_of(connection, [player])) is None:
                return seized
            seized.append(found[0])
            if found[1]:
                await connection.execute(
                    """UPDATE players SET world = $2, x = $3, y = NULL, z = $4, present = false, saved_at = now()
                    WHERE id = $1""",
                    player,
                    place.world,
                    place.x,
                    place.z,
                )
                return seized


async def erase_some(database: Database, players: Sequence[int]) -> str | None:
    """Erase their landmarks or disown their rigs in one world, or else erase those of them who are in one.

    Returns that world; None once none is left.
    What they built stays, and so does its history, under a number that no longer leads to anybody.
    """
    async with database.connection() as connection, connection.transaction():
        marked: str | None = await connection.fetchval("SELECT world FROM landmarks WHERE owner = ANY ($1)", players)
        if marked is not None:
            await seize_world(connection, marked)
            await connection.execute("DELETE FROM landmarks WHERE owner = ANY ($1) AND world = $2", players, marked)
            return marked
        parked: str | None = await connection.fetchval(f"SELECT world FROM notes WHERE {_THEIR_RIGS}", players)
        if parked is not None:
            await seize_world(connection, parked)
            await connection.execute(
                f"""UPDATE notes SET value = jsonb_set(value, '{{1}}', '[0, ""]') WHERE {_THEIR_RIGS} AND world = $2""",
                players,
                parked,
            )
            return parked
        if (found := await _seize_world_of(connection, players)) is None:
            return None
        await connection.execute("SELECT cut_ties($1)", found[1])
        await connection.execute(
            f"""WITH gone AS (DELETE FROM accounts WHERE id = ANY ($1) RETURNING name_key),
            unlisted AS (DELETE FROM allowed WHERE name_key IN (SELECT name_key FROM gone)),
            unnamed AS (UPDATE rollbacks SET scope = 'by {_ERASED}' WHERE players && $1 AND starts_with(scope, 'by '))
            UPDATE admin_acts SET body = '', about = ARRAY (SELECT unnest(about) EXCEPT SELECT name_key FROM gone),
                path = regexp_replace(split_part(path, '?', 1), '^(/api/(players|allowed))/[^/]+', '\\1/{_ERASED}')
            WHERE about && ARRAY (SELECT name_key FROM gone)""",
            found[1],
        )
        return found[0]
