"""Gets at a galaxy's database: a given one, a running local cluster's, a stopped one's, or one for a trial."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from pydantic import SecretStr

from cluster.local.data_folder import DataFolder
from cluster.local.postgres import postgres_service
from cluster.local.supervisor import Supervised
from shared.errors import StarshardError
from shared.settings import Settings
from shared.store.backups import note_backup
from shared.store.database import Database, StoreAwayError, StoreRejectedError


def without_pooler(settings: Settings) -> Settings:
    """The tools of Postgres change their session's settings, which a pooler would pass on to the game's."""
    if settings.postgres_pooler and settings.postgres_direct_url is None:
        raise StarshardError("backups and restores cannot go through a pooler; set postgres_direct_url")
    url = settings.postgres_direct_url or settings.postgres_url
    return settings.model_copy(update={"postgres_url": url, "postgres_pooler": False})


async def record_backup(settings: Settings, place: str, size_bytes: int, verified: bool) -> None:
    """The backup is good even if this fails, as it does on a schema from before there was a record."""
    database = Database.from_settings(settings, size=1)
    with suppress(StoreAwayError, StoreRejectedError):
        await note_backup(database, place, size_bytes, verified)
    await database.close()


@asynccontextmanager
async def database_of(settings: Settings, may_create: bool = False) -> AsyncIterator[Settings]:
    """Settings whose `postgres_url` can be reached until the block ends, and which ask for no particular galaxy."""
    folder, url = DataFolder(settings.data), without_pooler(settings).postgres_url
    if url is None:
        with suppress(StarshardError):
            url = SecretStr(folder.running_state().postgres_url or "")
    if url:
        yield Settings(postgres_url=url, cache_dir=settings.cache_dir)
        return
    if not (may_create or folder.postgres.exists()):
        raise StarshardError(f"{folder.root} holds no galaxy; give --data, --postgres-url or --admin-url")
    async with folder.claim() as lock:
        log = folder.log("postgres")
        service, own = await postgres_service(
            folder.postgres, settings.cache_dir.absolute(), log, max_connections=20, inherit=[lock]
        )
        server = Supervised(service, log, inherit=[lock])
        try:
            await server.start()
            yield Settings(postgres_url=SecretStr(own), cache_dir=settings.cache_dir)
        finally:
            await server.stop()


@asynccontextmanager
async def scratch_database(cache_dir: Path) -> AsyncIterator[Settings]:
    """On a server of its own in the temporary folder, so that it needs no right on the real one."""
    with tempfile.TemporaryDirectory(prefix="starshard-trial-") as folder:
        async with database_of(Settings(data=Path(folder), cache_dir=cache_dir), may_create=True) as scratch:
            yield scratch
