"""The packs that players have sent in. Each stays the zip that it came as until it is approved."""

from typing import Any, Literal

import msgspec

from shared.store.database import Database
from shared.store.packs import Label, Listed

PER_PLAYER, IN_ALL = 3, 100
_LOCK = 0x5354_4152_5355_424D
Crowding = Literal["too_many", "full", "known"]


async def put_submission(
    database: Database, player: int, label: Label, report: dict[str, Any], archive: bytes, room_bytes: int
) -> Crowding | None:
    """It takes the place of the player's own of that id. room_bytes: for all that wait, unpacked or zipped."""
    async with database.connection() as connection, connection.transaction():
        await connection.execute("SELECT pg_advisory_xact_lock($1)", _LOCK)
        ((is_known, own, count, size_bytes),) = await connection.fetch(
            """SELECT bool_or(hash = $3) OR EXISTS (SELECT FROM packs WHERE label ->> 'hash' = $3),
                count(*) FILTER (WHERE player = $1), count(*),
                coalesce(sum(greatest((label -> 'size_bytes')::bigint, length(zip))), 0)
            FROM pack_submissions WHERE (player, label ->> 'id') <> ($1, $2)""",
            player,
            label.id,
            label.hash,
        )
        if is_known:
            return "known"
        if own >= PER_PLAYER:
            return "too_many"
        if count >= IN_ALL or size_bytes + max(label.size_bytes, len(archive)) > room_bytes:
            return "full"
        await connection.execute(
            "DELETE FROM pack_submissions WHERE player = $1 AND label ->> 'id' = $2", player, label.id
        )
        await connection.execute(
            "INSERT INTO pack_submissions (hash, player, label, report, zip) VALUES ($1, $2, $3, $4, $5)",
            *(label.hash, player, label, report, archive),
        )
    return None


async def list_submissions(database: Database) -> list[Listed]:
    """Oldest first."""
    rows = await database.fetch(
        "SELECT label, report, at, name FROM pack_submissions JOIN accounts ON id = player ORDER BY at"
    )
    return [Listed(msgspec.convert(label, Label), *rest) for label, *rest in rows]


async def read_submission(database: Database, pack_hash: str) -> tuple[Label, bytes] | None:
    rows = await database.fetch("SELECT label, zip FROM pack_submissions WHERE hash = $1", pack_hash)
    return (msgspec.convert(rows[0][0], Label), rows[0][1]) if rows else None


async def drop_submission(database: Database, pack_hash: str) -> bool:
    return bool(await database.fetch("DELETE FROM pack_submissions WHERE hash = $1 RETURNING hash", pack_hash))
