"""The named permissions that operators grant to players, and plugins ask for."""

from shared.store.database import Database

GRANTS = """(SELECT coalesce(jsonb_agg(jsonb_build_array(player, names)), '[]')
    FROM (SELECT player, array_agg(permission) AS names FROM permissions GROUP BY player) granted)"""


async def list_grants(database: Database) -> dict[str, list[str]]:
    """By permission, the names of those who have it."""
    rows = await database.fetch(
        """SELECT permission, array_agg(name ORDER BY name_key) FROM permissions JOIN accounts ON id = player
        GROUP BY permission ORDER BY permission"""
    )
    return {row[0]: row[1] for row in rows}


async def grant(database: Database, player: int, permission: str) -> None:
    await database.value(
        "INSERT INTO permissions SELECT id, $2 FROM accounts WHERE id = $1 ON CONFLICT DO NOTHING", player, permission
    )


async def revoke(database: Database, player: int, permission: str) -> bool:
    query = "DELETE FROM permissions WHERE (player, permission) = ($1, $2) RETURNING true"
    return bool(await database.value(query, player, permission))
