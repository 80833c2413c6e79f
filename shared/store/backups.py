"""The record of backups that were made, by which an old one is noticed."""

from dataclasses import dataclass
from datetime import datetime

from shared.store.database import Database


@dataclass(frozen=True)
class Backup:
    at: datetime
    place: str
    bytes: int
    verified: bool


async def note_backup(database: Database, place: str, size_bytes: int, verified: bool) -> None:
    await database.value(
        "INSERT INTO backups (place, bytes, verified) VALUES ($1, $2, $3)", place, size_bytes, verified
    )


async def list_backups(database: Database, most: int) -> list[Backup]:
    """Newest first."""
    rows = await database.fetch("SELECT at, place, bytes, verified FROM backups ORDER BY at DESC LIMIT $1", most)
    return [Backup(*row) for row in rows]


async def unsaved_for_s(database: Database) -> float:
    """Since the last backup, or with none since the galaxy was made."""
    age_s: float = await database.value(
        "SELECT extract(epoch FROM now() - coalesce((SELECT max(at) FROM backups), created_at))::float FROM galaxy"
    )
    return age_s
