"""Reads the posted missions. Players change them only by errands in their world's commit."""

from collections.abc import Sequence

import msgspec

from shared.letters import Posting
from shared.store.database import Database

_OPEN = """SELECT p.id, coalesce(a.name, ''), title, text, objectives, rewards
    FROM postings p LEFT JOIN accounts a ON a.id = poster WHERE NOT is_draft"""


async def load_postings(database: Database, ids: Sequence[int]) -> dict[int, Posting]:
    rows = await database.fetch(f"{_OPEN} AND p.id = ANY ($1)", ids)
    return {row["id"]: msgspec.convert(tuple(row), Posting) for row in rows}


async def page_of_postings(database: Database, before: int, poster_key: str | None, most: int) -> list[Posting]:
    """Newest first. poster_key: None for all, and empty for the galaxy's own."""
    arguments: list[object] = [before or 2**63 - 1, most]
    if poster_key:
        whose = "AND poster = (SELECT id FROM accounts WHERE name_key = $3)"
        arguments.append(poster_key)
    else:
        whose = "" if poster_key is None else "AND poster IS NULL"
    rows = await database.fetch(f"{_OPEN} AND p.id < $1 {whose} ORDER BY p.id DESC LIMIT $2", *arguments)
    return [msgspec.convert(tuple(row), Posting) for row in rows]
