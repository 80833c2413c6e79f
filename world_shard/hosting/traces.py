"""Leaves word of the hook that is running in a mapped file, where it outlasts a process that dies or hangs in it."""

import mmap
import struct
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import structlog

KEPT_S = 3_600.0
_RECORD = struct.Struct("<d200p")
"""When the hook was entered, or 0 outside any; and its label."""
log = structlog.get_logger()


class Trace:
    def __init__(self, folder: Path, world: str, epoch: int) -> None:
        self._file = folder / f"{world}.{epoch}"
        self.deaths: Counter[bytes] = Counter()
        """By label, how many of the world's shards on this machine have lately ended in that hook."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for file in folder.glob(f"{world}.*"):
                self._read(file)
            self._file.write_bytes(bytes(_RECORD.size))
            with self._file.open("r+b") as opened:
                self._memory = mmap.mmap(opened.fileno(), _RECORD.size)
        except OSError as error:
            log.warning("a plugin that kills this shard cannot be named", cause=str(error))
            self._memory = mmap.mmap(-1, _RECORD.size)

    def _read(self, file: Path) -> None:
        with suppress(FileNotFoundError):
            entered_s, label = _RECORD.unpack_from(file.read_bytes().ljust(_RECORD.size, b"\0"))
            if time.time() - entered_s < KEPT_S:
                self.deaths[label] += 1
            else:
                file.unlink()

    def enter(self, label: bytes) -> None:
        _RECORD.pack_into(self._memory, 0, time.time(), label)

    def leave(self) -> None:
        _RECORD.pack_into(self._memory, 0, 0.0, b"")
