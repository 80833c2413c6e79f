"""A backup file: a custom-format archive of pg_dump, and after it one line with its checksum."""

import hashlib
import os
import secrets
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path

from shared.errors import StarshardError

PARTIAL = ".partial"
_MAGIC = b"PGDMP"
_SEAL = b"\nstarshard-backup sha256 %s\n"
_SEAL_BYTES = len(_SEAL % (b"0" * 64))
CHUNK_BYTES = 1 << 20


async def sealed(archive: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """An archive that breaks off gets no seal, so it cannot pass for whole."""
    digest = hashlib.sha256()
    async for chunk in archive:
        digest.update(chunk)
        yield chunk
    yield _SEAL % digest.hexdigest().encode()


def check_seal(path: Path, name: object) -> None:
    """name: what to call the file in an error."""
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) != _MAGIC:
            raise StarshardError(f"{name} is not a Starshard backup; if it was compressed, unpack it first")
        digest, left = hashlib.sha256(_MAGIC), path.stat().st_size - _SEAL_BYTES - len(_MAGIC)
        while left > 0 and (chunk := file.read(min(left, CHUNK_BYTES))):
            digest.update(chunk)
            left -= len(chunk)
        if file.read() != _SEAL % digest.hexdigest().encode():
            raise StarshardError(f"{name} is damaged or cut short: its checksum is wrong or missing")


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A private file that takes the target's place, durably, only if the block ends well."""
    staging = target.with_name(f".{target.name}.{secrets.token_hex(4)}{PARTIAL}")
    staging.touch(mode=0o600, exist_ok=False)
    try:
        yield staging
        _sync(staging)
        staging.replace(target)
        _sync(target.parent)
    finally:
        staging.unlink(missing_ok=True)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
