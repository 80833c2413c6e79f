"""Lists the files of a folder or a zip, and reads them within limits. Nothing is ever unpacked onto a disk."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from shared.packs.findings import PackError, quoted

_CHUNK_BYTES = 1 << 20
_LISTING_BYTES_PER_FILE, _PATH_CHARACTERS = 500, 400
_LITTER = "__macosx", "thumbs.db", "desktop.ini"


class Limits(NamedTuple):
    files: int = 10_000
    unpacked_bytes: int = 512 << 20


class Member(NamedTuple):
    size: int
    """As it is declared."""
    open: Callable[[], IO[bytes]]


Listing = Mapping[str, Member]
"""By path, with `/`."""


@contextmanager
def listing_of(source: Path, limits: Limits) -> Iterator[Listing]:
    """Its members can be read until the block ends, and what goes wrong with that is a `PackError` too."""
    try:
        if source.is_dir():
            yield _listed(_in_folder(source), limits)
        else:
            with _SmallReads(source, limits) as file, zipfile.ZipFile(file) as archive:
                yield _listed(_in_zip(archive), limits)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise PackError(f"it is no zip, or a damaged one: {quoted(str(error))}") from None
    except OSError as error:
        raise PackError(f"it cannot be read: {error.strerror or error}") from None


def read_members(members: Listing, limits: Limits) -> dict[str, bytes]:
    too_large = PackError(f"it unpacks to more than {limits.unpacked_bytes:,} bytes")
    if sum(member.size for member in members.values()) > limits.unpacked_bytes:
        raise too_large
    files, room = {}, limits.unpacked_bytes
    for path, member in members.items():
        chunks = []
        with member.open() as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                if (room := room - len(chunk)) < 0:
                    raise too_large
                chunks.append(chunk)
        files[path] = b"".join(chunks)
    return files


class _SmallReads(io.FileIO):
    """`zipfile` takes in a whole listing with one read, and would spend minutes on one of millions of names."""

    def __init__(self, path: Path, limits: Limits) -> None:
        super().__init__(path)
        self._limits = limits

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > max(self._limits.files * _LISTING_BYTES_PER_FILE, 2 * _CHUNK_BYTES):
            raise _too_many(self._limits)
        return super().read(size)


def _too_many(limits: Limits) -> PackError:
    return PackError(f"it has more than {limits.files:,} files")


def _listed(found: Iterable[tuple[str, Member | None]], limits: Limits) -> Listing:
    """found: with None for what is no plain file."""
    members: dict[str, Member] = {}
    for name, member in found:
        steps = [step for step in re.split(r"[/\\]", name) if step not in ("", ".")]
        if ".." in steps or re.match(r"[/\\]|[A-Za-z]:", name):
            raise PackError(f"the path {quoted(name)} leads out of it")
        if any(step.startswith(".") or step.lower() in _LITTER for step in steps):
            continue
        if member is None or (path := "/".join(steps)) in members:
            raise PackError(f"{quoted(name)} is {'a link or a device' if member is None else 'in it twice'}")
        if len(path) > _PATH_CHARACTERS:
            raise PackError(f"the path {quoted(name)} has more than {_PATH_CHARACTERS} characters")
        if len(members) == limits.files:
            raise _too_many(limits)
        members[path] = member
    return members


def _in_zip(archive: zipfile.ZipFile) -> Iterator[tuple[str, Member | None]]:
    for info in archive.infolist():
        if info.filename.endswith(("/", "\\")):
            continue
        if info.flag_bits & 1:
            raise PackError("it needs a password")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without a bound
            raise PackError("it is packed with another method than Deflate; zip it again with the usual settings")
        is_link = stat.S_ISLNK(info.external_attr >> 16)
        yield info.filename, None if is_link else Member(info.file_size, partial(archive.open, info))


def _in_folder(root: Path) -> Iterator[tuple[str, Member | None]]:
    folders = [root]
    while folders:
        for entry in sorted(os.scandir(folders.pop()), key=lambda entry: entry.name):
            path = Path(entry.path)
            name = os.fsencode(path.relative_to(root)).decode("utf-8", "replace")
            if entry.is_file(follow_symlinks=False):
                yield name, Member(entry.stat().st_size, partial(io.FileIO, path))
            elif not entry.is_dir(follow_symlinks=False):
                yield name, None
            elif not entry.name.startswith("."):
                folders.append(path)
