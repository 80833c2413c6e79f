"""Backups in an S3-compatible store, which the usual `AWS_*` variables describe."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from obstore.exceptions import BaseError
from obstore.store import S3Store

from cluster.backup.rotation import outdated
from shared.errors import StarshardError

SCHEME = "s3://"


class Bucket:
    def __init__(self, folder_url: str) -> None:
        self._url = folder_url.rstrip("/")
        with self._explaining():
            self._store = S3Store.from_url(self._url, retry_config={"max_retries": 4})

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            cause = str(error).partition("Debug source:")[0]
            raise StarshardError(f"{self._url}: {' '.join(cause.split())}") from None

    async def upload(self, file: Path, name: str) -> str:
        """Returns its address. It appears whole or not at all."""
        with self._explaining():
            await self._store.put_async(name, file, chunk_size=16 << 20, max_concurrency=4)
        return f"{self._url}/{name}"

    async def download(self, name: str, file: Path) -> None:
        with self._explaining(), file.open("wb") as written:
            async for chunk in await self._store.get_async(name):
                written.write(chunk)

    async def rotate(self, newest: str, keep: int | None) -> None:
        with self._explaining():
            listed = await self._store.list_with_delimiter_async()
            for name in outdated([found["path"] for found in listed["objects"]], newest, keep):
                await self._store.delete_async(name)
