"""Answers `GET /packs/HASH` from a copy of the blobs on the gateway's disk, since the game port cannot wait."""

import asyncio
import gzip
import sqlite3
import weakref
from contextlib import suppress
from http import HTTPStatus
from typing import NoReturn

import structlog
from picows import WSUpgradeResponse

from shared.store.database import Database, StoreAwayError
from shared.store.packs import list_blobs, list_generations, read_blob

MAX_UNSENT_BYTES = 128 << 20
_SMALL_BYTES = 16 << 10
"""The socket takes these at once."""
_POLL_S = 0.5
_SAFE = {"X-Content-Type-Options": "nosniff", "Content-Security-Policy": "default-src 'none'; sandbox"}
_LASTING = _SAFE | {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
_PASSING = _SAFE | {"Cache-Control": "no-store"}
log = structlog.get_logger()


class _Download(WSUpgradeResponse):
    """Its connection holds it until the last byte has gone, which is all that the server shows of that."""

    def to_bytes(self) -> bytearray:
        whole, self.body = super().to_bytes(), None
        return whole


class Mirror:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._generations: list[int] = []
        self._media_types: dict[str, str] = {}
        self.unsent_bytes = 0
        # With no name it is a temporary file, which goes with the process however that ends.
        self._disk = sqlite3.connect("", isolation_level=None)
        self._disk.execute("PRAGMA journal_mode = MEMORY")  # with none, a write to a full disk is not undone
        self._disk.execute("CREATE TABLE blobs (hash, is_zipped, data, PRIMARY KEY (hash, is_zipped))")

    async def keep_current(self) -> NoReturn:
        while True:
            await asyncio.sleep(_POLL_S)
            with suppress(StoreAwayError):
                await self.catch_up()

    async def catch_up(self) -> None:
        if (generations := await list_generations(self._database)) == self._generations:
            return
        wanted = self._media_types = await list_blobs(self._database)
        try:
            held = {row[0] for row in self._disk.execute("SELECT hash FROM blobs WHERE NOT is_zipped")}
            self._disk.executemany("DELETE FROM blobs WHERE hash = ?", [(key,) for key in held - wanted.keys()])
            for key in (key for key in wanted if key not in held):
                await self._copy(key)
        except sqlite3.OperationalError as error:
            log.error("the packs were not copied to the temporary folder", cause=str(error))
            await asyncio.sleep(20 * _POLL_S)
        else:
            self._generations = generations

    async def _copy(self, key: str) -> None:
        if (blob := await read_blob(self._database, key)) is not None:
            self._disk.execute("REPLACE INTO blobs VALUES (?, ?, ?)", (key, *blob))
            if blob.is_zipped:
                plain = await asyncio.to_thread(gzip.decompress, blob.data)
                self._disk.execute("REPLACE INTO blobs VALUES (?, false, ?)", (key, plain))

    def respond(self, key: str, accepted_encodings: str) -> WSUpgradeResponse:
        if (media_type := self._media_types.get(key)) is None:
            return _refusal(HTTPStatus.NOT_FOUND, _PASSING)
        found = self._disk.execute(
            "SELECT rowid, is_zipped, length(data) FROM blobs WHERE hash = ? AND is_zipped <= ? ORDER BY 2 DESC",
            (key, "gzip" in accepted_encodings),
        ).fetchall()
        if not found or (found[0][2] > _SMALL_BYTES and self.unsent_bytes + found[0][2] > MAX_UNSENT_BYTES):
            return _refusal(HTTPStatus.SERVICE_UNAVAILABLE, _PASSING | {"Retry-After": "1"})
        (row, is_zipped, size_bytes), download = found[0], _Download()
        (body,) = self._disk.execute("SELECT data FROM blobs WHERE rowid = ?", (row,)).fetchone()
        headers = _LASTING | {"Content-Type": media_type} | ({"Content-Encoding": "gzip"} if is_zipped else {})
        usual = WSUpgradeResponse.create_ok_response(None, headers)
        download.version, download.status, download.headers = usual.version, usual.status, usual.headers
        download.body = body
        self._count(size_bytes)
        weakref.finalize(download, self._count, -size_bytes)
        return download

    def _count(self, size_bytes: int) -> None:
        self.unsent_bytes += size_bytes


def _refusal(status: HTTPStatus, headers: dict[str, str]) -> WSUpgradeResponse:
    refusal: WSUpgradeResponse = WSUpgradeResponse.create_error_response(status, status.phrase.encode(), headers)
    return refusal
