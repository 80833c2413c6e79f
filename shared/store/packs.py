"""Reads the active packs, and the generations that have been compiled from them."""

from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from shared.store.database import Database

DUE_GENERATION = """(SELECT coalesce(max(generation) FILTER (WHERE due_at <= now()), min(generation), 0)
    FROM pack_generations)"""
"""The one that worlds run; 0 if there is none."""


class Label(msgspec.Struct, frozen=True):
    id: str
    name: str
    hash: str
    author: str
    version: str
    description: str
    has_manifest: bool
    size_bytes: int
    """Unpacked."""


class Listed(NamedTuple):
    label: Label
    report: dict[str, Any]
    at: datetime
    player: str | None


class Digested(NamedTuple):
    generation: int
    index_hash: str
    digest: bytes


class StoredBlob(NamedTuple):
    is_zipped: bool
    data: bytes


async def list_packs(database: Database) -> tuple[int, list[Listed]]:
    """With the newest generation."""
    rows = await database.fetch(
        """SELECT generation, label, reports -> p.id, at, (SELECT name FROM accounts WHERE id = player)
        FROM (SELECT generation, reports FROM pack_generations ORDER BY generation DESC LIMIT 1) g
        LEFT JOIN packs p ON true ORDER BY label -> 'has_manifest', p.id COLLATE "C" """
    )
    listed = [Listed(msgspec.convert(label, Label), *rest) for _, label, *rest in rows if label]
    return rows[0][0] if rows else 0, listed


async def read_stamp(database: Database, least_age_s: float | None = None) -> str | None:
    """Of the newest generation, unless that has been due for less time."""
    stamp: str | None = await database.value(
        """SELECT stamp FROM (SELECT stamp, due_at FROM pack_generations ORDER BY generation DESC LIMIT 1) newest
        WHERE (due_at > now() - make_interval(secs => $1)) IS NOT TRUE""",
        least_age_s,
    )
    return stamp


async def read_digest(database: Database) -> Digested | None:
    """Of the generation that is due."""
    rows = await database.fetch(
        f"SELECT generation, index, digest FROM pack_generations WHERE generation = {DUE_GENERATION}"
    )
    return Digested(*rows[0]) if rows else None


async def list_generations(database: Database) -> list[int]:
    """Those that are kept."""
    return [row[0] for row in await database.fetch("SELECT generation FROM pack_generations ORDER BY generation")]


async def list_blobs(database: Database) -> dict[str, str]:
    """Media types by hash, for all generations that are kept. The indexes come first."""
    rows = await database.fetch(
        """SELECT key, value FROM pack_generations, jsonb_each_text(blobs)
        GROUP BY key, value ORDER BY bool_or(key = index) DESC"""
    )
    return {row[0]: row[1] for row in rows}


async def read_blob(database: Database, blob_hash: str) -> StoredBlob | None:
    rows = await database.fetch("SELECT is_zipped, data FROM pack_blobs WHERE hash = $1", blob_hash)
    return StoredBlob(*rows[0]) if rows else None
