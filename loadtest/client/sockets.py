"""What a line needs of a socket, whichever transport it is, and what it gives one."""

import asyncio
import ssl
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from loadtest.client.lag import Lag, OneWay
from shared.errors import StarshardError

MAX_FRAME_BYTES = 32 << 20


class Socket(Protocol):
    is_open: bool

    def send(self, frame: bytes) -> None: ...
    def hang_up(self) -> None: ...


class Inlet:
    """Takes one socket's frames, and then its end."""

    def __init__(self, on_frame: Callable[[bytes], None], lag: Lag | None) -> None:
        self._on_frame = on_frame
        self._inward = OneWay(lag) if lag else None
        self.closed = asyncio.Event()
        self.fault: Exception | None = None
        self.take: Callable[[bytes], None] = self._take if self._inward is None else partial(self._lag, self._inward)

    def _lag(self, inward: OneWay, frame: bytes) -> None:
        inward.pass_on(partial(self._take, frame))

    def _take(self, frame: bytes) -> None:
        try:
            if not self.closed.is_set():
                self._on_frame(frame)
        except Exception as fault:
            self.fail(fault)

    def fail(self, fault: Exception) -> None:
        self.fault = fault
        self.closed.set()

    def end(self) -> None:
        if self._inward is None:
            self.closed.set()
        else:
            self._inward.pass_on(self.closed.set)


def read_authorities(file: Path) -> str:
    """The certificates to trust, in PEM form."""
    try:
        text = file.read_bytes().decode("ascii", "ignore")
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, ValueError):
        raise StarshardError(f"{file} holds no certificate in PEM form") from None
    except OSError as error:
        raise StarshardError(f"cannot read {file}: {error.strerror}") from None
    return text
