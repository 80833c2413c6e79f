"""Admin routes that back the galaxy up and restore it, for operators who cannot reach its database."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import StreamingResponse

from cluster.backup.archive import check_seal
from cluster.backup.databases import database_of, record_backup, without_pooler
from cluster.backup.restoring import restore_into
from cluster.backup.tools import PostgresTools
from gateway.admin.access import Scope, needs
from gateway.admin.uploads import receive_upload
from shared.errors import StarshardError
from shared.settings import Settings

MAX_UPLOAD_BYTES = 16 << 30


@contextmanager
def _failures_as_answers() -> Iterator[None]:
    try:
        yield
    except (StarshardError, OSError) as error:
        raise HTTPException(400, str(error)) from None


async def _noted_when_sent(settings: Settings, first: bytes, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    size = len(first)
    yield first
    async for chunk in rest:
        size += len(chunk)
        yield chunk
    await record_backup(settings, "download", size, verified=False)


def backup_routes(settings: Settings) -> APIRouter:
    router = APIRouter(tags=["backup"])

    @router.get("/backup", response_class=StreamingResponse, dependencies=needs(Scope.BACKUP))
    async def backup() -> StreamingResponse:
        """The galaxy at one instant. It ends in its checksum, which a download that broke off lacks."""
        with _failures_as_answers():
            chunks = (await PostgresTools.reaching(without_pooler(settings), needs_galaxy=True)).dump()
            body = _noted_when_sent(settings, await anext(chunks), chunks)
            return StreamingResponse(body, media_type="application/octet-stream")

    @router.post("/restore", dependencies=needs(Scope.BACKUP))
    async def restore(request: Request) -> dict[str, int]:
        """The body is a backup. Only a galaxy that nobody has joined is replaced; gateways and directors then exit."""
        with _failures_as_answers(), tempfile.NamedTemporaryFile(prefix="starshard-restore-") as upload:
            await receive_upload(request, MAX_UPLOAD_BYTES, upload)
            await asyncio.to_thread(check_seal, Path(upload.name), "the upload")
            async with database_of(settings) as target:
                return (await restore_into(target, Path(upload.name)))[0]._asdict()

    return router
