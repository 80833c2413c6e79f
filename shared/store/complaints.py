"""What players report of each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from shared.store.database import Database

MAX_OPEN = 50
"""Of one reporter."""


@dataclass(frozen=True)
class Complaint:
    id: int
    at: datetime
    reporter: str
    accused: str
    note: str
    lines: list[str]


async def file_complaint(database: Database, reporter: int, accused_key: str, note: str, lines: Sequence[str]) -> bool:
    """False if there is no such other player, or the reporter has too many complaints open."""
    return bool(
        await database.value(
            """INSERT INTO complaints AS old (reporter, accused, note, lines)
            SELECT $1, a.id, $3, $4 FROM accounts a WHERE name_key = $2 AND a.id <> $1
                AND (SELECT count(*) FROM complaints WHERE reporter = $1 AND accused <> a.id) < $5
            ON CONFLICT (reporter, accused) DO UPDATE SET at = now(), note = excluded.note,
                lines = CASE WHEN excluded.lines = '{}' THEN old.lines ELSE excluded.lines END
            RETURNING true""",
            reporter,
            accused_key,
            note,
            lines,
            MAX_OPEN,
        )
    )


async def list_complaints(database: Database, limit: int) -> list[Complaint]:
    rows = await database.fetch(
        """SELECT c.id, at, r.name, a.name, note, lines FROM complaints c
        JOIN accounts r ON r.id = reporter JOIN accounts a ON a.id = accused ORDER BY at DESC LIMIT $1""",
        limit,
    )
    return [Complaint(*row) for row in rows]


async def dismiss_complaint(database: Database, complaint_id: int) -> bool:
    return bool(await database.value("DELETE FROM complaints WHERE id = $1 RETURNING true", complaint_id))
