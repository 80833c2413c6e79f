"""The file of a recording: JSON Lines, of a header and then one event a line."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import msgspec

from cluster.tunnel.frames import Frame, Side
from shared.errors import StarshardError

FORMAT = 1
MAX_FRAME_BYTES = 16 << 20
_MAX_LINE_BYTES = 2 * MAX_FRAME_BYTES + 1024


class Header(msgspec.Struct):
    starshard_recording: int
    started: str
    gateway: str


class Event(msgspec.Struct, omit_defaults=True):
    at_s: float
    event: Literal["open", "frame", "withheld", "close", "get", "end"]
    client: int = 0
    side: Side | None = msgspec.field(default=None, name="from")
    binary: bytes | None = None
    text: str | None = None
    note: str = ""

    def __post_init__(self) -> None:
        if self.event == "frame" and (self.side is None or (self.binary is None) == (self.text is None)):
            raise ValueError("a frame has `from`, and either `binary` or `text`")

    @property
    def frame(self) -> Frame:
        return self.text if self.text is not None else self.binary or b""


class Recorder:
    def __init__(self, path: Path, gateway: str, most_bytes: int) -> None:
        try:
            self._raw = open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
        except OSError as error:
            raise StarshardError(f"cannot record to {path}: {error.strerror}") from None
        self._file = gzip.GzipFile("", "wb", fileobj=self._raw) if path.suffix == ".gz" else self._raw
        self._left_bytes = most_bytes
        self.stopped: str | None = None
        """Why nothing more is written."""
        self._put(msgspec.json.encode(Header(FORMAT, datetime.now(UTC).isoformat(timespec="milliseconds"), gateway)))

    def write(self, event: Event) -> None:
        line = msgspec.json.encode(event)
        if len(line) >= min(self._left_bytes, _MAX_LINE_BYTES):
            self.close(event.at_s, "the recording has reached its size limit")
        else:
            self._put(line)

    def _put(self, line: bytes) -> None:
        if self.stopped is None:
            self._left_bytes -= len(line) + 1
            try:
                self._file.write(line + b"\n")
                if self._file is self._raw:  # so that it can be followed, and a kill loses nothing
                    self._raw.flush()
            except OSError as error:
                self.stopped = f"the recording cannot be written: {error.strerror}"

    def close(self, at_s: float, why: str = "") -> None:
        self._put(msgspec.json.encode(Event(at_s, "end", note=why)))
        self.stopped = self.stopped or why
        for file in (self._file, self._raw):
            with suppress(OSError):
                file.close()


def read_recording(path: Path) -> Iterator[Event]:
    """Gives all that is whole before it raises."""
    lines = _lines_of(path)
    try:
        header = msgspec.json.decode(next(lines, b""), type=Header)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise StarshardError(f"{path} is not a recording of `starshard tunnel`") from None
    if header.starshard_recording != FORMAT:
        raise StarshardError(f"{path} has format {header.starshard_recording}, which needs a newer release")
    number = 1
    for number, line in enumerate(lines, 2):
        if len(line) > _MAX_LINE_BYTES:
            raise StarshardError(f"{path}: line {number} is longer than {_MAX_LINE_BYTES >> 20} MiB")
        if line.isspace():
            continue
        try:
            event = msgspec.json.decode(line, type=Event)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            if not line.endswith(b"\n"):
                raise StarshardError(f"{path} is cut off in line {number}") from None
            raise StarshardError(f"{path}: line {number} is damaged: {str(error)[:200]}") from None
        yield event
        if event.event == "end":
            return
    raise StarshardError(f"{path} is cut off after line {number}, or is still being written")


def _lines_of(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as raw:
            file: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            while line := file.readline(_MAX_LINE_BYTES + 1):
                yield line.removeprefix(b"\xef\xbb\xbf")
    except EOFError:
        raise StarshardError(f"{path} is cut off, or is still being written") from None
    except (gzip.BadGzipFile, zlib.error):
        raise StarshardError(f"{path} is damaged: it cannot be unpacked") from None
    except OSError as error:
        raise StarshardError(f"cannot read {path}: {error.strerror}") from None
