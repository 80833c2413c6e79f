"""Changes the packs: one change at a time in the whole galaxy, with the generation that follows or not at all."""

import gzip
import hashlib
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import msgspec

from shared.store.database import Connection, Database
from shared.store.packs import Label

LONGEST_CHANGE_S = 1_800
KEPT_S = 600.0
"""How long a generation's blobs outlast it."""
_LOCK = 0x5354_4152_5041_434B
_COPY_S, _COPIED_BYTES_PER_S = 1.5, 20 << 20
"""What gateways are given to notice a generation, and to copy its new blobs."""
_ZIP_GAIN = 0.9


class Compiled(NamedTuple):
    stamp: str
    index_hash: str
    blobs: Mapping[str, tuple[str, bytes]]
    """By hash, each with its media type."""
    digest: bytes
    reports: Mapping[str, Any]


class PackChange:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def stamp(self) -> str | None:
        stamp: str | None = await self._connection.fetchval(
            "SELECT stamp FROM pack_generations ORDER BY generation DESC LIMIT 1"
        )
        return stamp

    async def labels(self) -> list[Label]:
        return [msgspec.convert(row[0], Label) for row in await self._connection.fetch("SELECT label FROM packs")]

    async def files_of(self, pack_id: str) -> dict[str, bytes]:
        rows = self._connection.cursor(
            """SELECT key, is_zipped, data FROM packs, jsonb_each_text(files) JOIN pack_blobs ON hash = value
            WHERE id = $1""",
            pack_id,
        )
        return {row[0]: gzip.decompress(row[2]) if row[1] else row[2] async for row in rows}

    async def take_submission(self, pack_hash: str) -> int | None:
        """Gives its player."""
        player: int | None = await self._connection.fetchval(
            "DELETE FROM pack_submissions WHERE hash = $1 RETURNING player", pack_hash
        )
        return player

    async def put(self, label: Label, files: Mapping[str, bytes], player: int | None) -> None:
        hashes = {path: hashlib.sha256(data).hexdigest() for path, data in files.items()}
        await self._store_blobs({hashes[path]: data for path, data in files.items()})
        await self.remove(label.id)
        await self._connection.execute(
            "INSERT INTO packs (id, label, files, player) VALUES ($1, $2, $3, $4)", label.id, label, hashes, player
        )

    async def remove(self, pack_id: str) -> None:
        await self._connection.execute("DELETE FROM packs WHERE id = $1", pack_id)

    async def publish(self, compiled: Compiled) -> int:
        """Gives the new generation."""
        await self._store_blobs({key: data for key, (_, data) in compiled.blobs.items()})
        served = await self._connection.fetch("SELECT DISTINCT jsonb_object_keys(blobs) FROM pack_generations")
        new_bytes = sum(len(compiled.blobs[key][1]) for key in _without(compiled.blobs, served))
        generation: int = await self._connection.fetchval(
            """INSERT INTO pack_generations SELECT coalesce(max(generation), 0) + 1,
                greatest(max(due_at), clock_timestamp() + make_interval(secs => $1)), $2, $3, $4, $5, $6
            FROM pack_generations RETURNING generation""",
            _COPY_S + new_bytes / _COPIED_BYTES_PER_S,
            compiled.stamp,
            compiled.index_hash,
            {key: media_type for key, (media_type, _) in compiled.blobs.items()},
            compiled.digest,
            compiled.reports,
        )
        return generation

    async def _store_blobs(self, blobs: Mapping[str, bytes]) -> None:
        held = await self._connection.fetch("SELECT hash FROM pack_blobs WHERE hash = ANY ($1)", list(blobs))
        rows = ((key, *_squeezed(blobs[key])) for key in _without(blobs, held))
        await self._connection.executemany("INSERT INTO pack_blobs VALUES ($1, $2, $3)", rows)


def _without(hashes: Iterable[str], rows: Iterable[Any]) -> set[str]:
    return set(hashes) - {row[0] for row in rows}


def _squeezed(data: bytes) -> tuple[bool, bytes]:
    zipped = gzip.compress(data, 6, mtime=0)
    return (True, zipped) if len(zipped) < _ZIP_GAIN * len(data) else (False, data)


@asynccontextmanager
async def changing_packs(database: Database) -> AsyncIterator[PackChange]:
    """Waits for its turn. Until the first write it holds up nothing but other changes, so compile before that."""
    async with database.connection(timeout_s=LONGEST_CHANGE_S) as connection, connection.transaction():
        # A timer that is running takes no new value.
        await connection.execute("SET LOCAL transaction_timeout = 0")
        await connection.execute(f"SET LOCAL transaction_timeout = '{LONGEST_CHANGE_S}s'")
        await connection.execute("SELECT pg_advisory_xact_lock($1)", _LOCK)
        yield PackChange(connection)


async def prune_packs(database: Database, keep_s: float = KEPT_S) -> None:
    """Forgets the generations that were succeeded that long ago, and the blobs that only they had kept."""
    async with database.connection() as connection, connection.transaction():
        if await connection.fetchval("SELECT pg_try_advisory_xact_lock($1)", _LOCK) and await connection.fetch(
            """DELETE FROM pack_generations WHERE generation < (
                SELECT max(generation) FROM pack_generations WHERE due_at < now() - make_interval(secs => $1)
            ) RETURNING generation""",
            keep_s,
        ):
            await connection.execute(
                """DELETE FROM pack_blobs WHERE hash IN (
                    SELECT hash FROM pack_blobs
                    EXCEPT SELECT jsonb_object_keys(blobs) FROM pack_generations
                    EXCEPT SELECT value FROM packs, jsonb_each_text(files)
                )"""
            )
