"""The audit log: what was done through the admin API or by an admin's command, by whom, and how it ended."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from shared.store.database import Database

KEPT_DAYS = 400


class Attempt(NamedTuple):
    id: UUID
    token: str
    address: str
    method: str
    path: str
    body: str
    about: list[str]


@dataclass(frozen=True)
class Act:
    at: datetime
    token: str
    address: str
    method: str
    path: str
    body: str
    status: int | None


async def note_attempt(database: Database, attempt: Attempt) -> None:
    await database.value(
        """INSERT INTO admin_acts (id, token, address, method, path, body, about)
        VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING""",
        *attempt,
    )


async def note_status(database: Database, attempt: Attempt, status: int) -> None:
    """The attempt is noted again if it is gone, as it is after a restore."""
    await database.value(
        """INSERT INTO admin_acts (id, token, address, method, path, body, about, status)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (id) DO UPDATE SET status = $8""",
        *attempt,
        status,
    )


async def list_acts(database: Database, token: str | None, about: str | None, most: int) -> list[Act]:
    """Newest first."""
    rows = await database.fetch(
        """SELECT at, token, address, method, path, body, status FROM admin_acts
        WHERE token = coalesce($1, token) AND ($2::text IS NULL OR $2 = ANY (about)) ORDER BY at DESC LIMIT $3""",
        token,
        about,
        most,
    )
    return [Act(*row) for row in rows]
