"""Makes one backup: from a database or through a gateway, into a file, a folder or a bucket."""

import asyncio
import tempfile
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from pathlib import Path
from typing import NamedTuple

from cluster.admin_client import AdminClient
from cluster.backup.archive import check_seal, staged
from cluster.backup.bucket import SCHEME, Bucket
from cluster.backup.databases import database_of, record_backup
from cluster.backup.restoring import try_out
from cluster.backup.rotation import next_name, rotate
from cluster.backup.tools import PostgresTools
from shared.settings import Settings
from shared.store.restoring import Census

REMOTE_S = 6 * 3600.0


class Order(NamedTuple):
    target: str
    is_series: bool
    """The target is a folder."""
    keep: int | None
    verify: bool


class Made(NamedTuple):
    place: str
    size_bytes: int
    tried: Census | None


async def make_backup(settings: Settings, remote: AdminClient | None, order: Order) -> Made:
    if remote is not None:
        async with aclosing(_download(remote)) as download:
            return await _store(download, order, settings.cache_dir)
    async with database_of(settings) as source:
        chunks = (await PostgresTools.reaching(source, needs_galaxy=True)).dump()
        made = await _store(chunks, order, settings.cache_dir)
        await record_backup(source, made.place, made.size_bytes, order.verify)
        return made


async def _download(remote: AdminClient) -> AsyncGenerator[bytes]:
    with remote.stream("GET", "/api/backup", REMOTE_S) as response:
        for chunk in response.iter_bytes():
            yield chunk
            await asyncio.sleep(0)  # lets a signal through


async def _store(chunks: AsyncIterator[bytes], order: Order, cache_dir: Path) -> Made:
    if not order.target.startswith(SCHEME):
        path = Path(order.target, next_name() if order.is_series else "")
        path.parent.mkdir(parents=True, exist_ok=True)
        made = await _write(chunks, path, order.verify, cache_dir)
        if order.is_series:
            rotate(path, order.keep)
        return made
    bucket, name = Bucket(order.target), next_name()
    with tempfile.TemporaryDirectory(prefix="starshard-backup-") as folder:
        made = await _write(chunks, Path(folder, name), order.verify, cache_dir)
        place = await bucket.upload(Path(folder, name), name)
    await bucket.rotate(name, order.keep)
    return made._replace(place=place)


async def _write(chunks: AsyncIterator[bytes], path: Path, verify: bool, cache_dir: Path) -> Made:
    with staged(path) as staging:
        with staging.open("wb") as written:
            async for chunk in chunks:
                written.write(chunk)
        check_seal(staging, "the new backup")
        tried = await try_out(staging, "the new backup", cache_dir) if verify else None
        return Made(str(path), staging.stat().st_size, tried)
