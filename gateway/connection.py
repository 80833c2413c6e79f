"""A client's connection as the rest of the gateway sees it, whichever transport carries it."""

import time
from abc import abstractmethod
from collections.abc import Callable
from typing import Protocol

from picows import WSTransport

from gateway import metrics
from gateway.addresses import Address
from shared.protocol import codec, limits, state
from shared.protocol.reasons import Reason
from shared.protocol.registry import Intent, State

MAX_BACKLOG_BYTES = 8 << 20
MAX_CONGESTED_S = 30.0
FAREWELL_S = 5.0


class Host(Protocol):
    """What a connection needs of the edge that accepted it."""

    unflushed: set["Connection"]

    def has_too_many(self, address: Address) -> bool: ...
    def opened(self, connection: "Connection", load_test_token: str | None) -> None: ...
    def closed(self, connection: "Connection") -> None: ...


class Connection:
    address: Address
    transport: WSTransport
    """Only a WebSocket has one, and only a WebSocket is ever plain."""
    is_quic = False

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.on_intent: Callable[[Intent], None] = lambda _: None
        self.on_close: Callable[[], None] = lambda: None
        self.opened_s = time.monotonic()
        self.is_open = self.is_logged_in = False
        self.is_plain = False
        """Open, binary, keeping up and with nothing queued: a frame can go straight to `transport`."""
        self.is_ticked = False
        """A shard's ticks are arriving for it, so what is queued can wait and go with one."""
        self.load_test: bool | None = None
        """Whether the load-test token that it came with is right; None if it came with none."""
        self.allowance = limits.MESSAGE_BURST
        self.congested_s: float | None = None
        self._queued: list[bytes] = []

    def is_one_too_many(self) -> bool:
        return not self.load_test and self._host.has_too_many(self.address)

    def _reconsider(self) -> None:
        """Set `is_plain`, if it may be."""

    def _refuse(self, error: codec.ProtocolError) -> None:
        if self.is_logged_in and isinstance(error, codec.UnknownIntentError):
            self.send(state.Notice(error.name, error.reason))
        else:
            self.goodbye(error.reason, str(error))

    def send(self, message: State) -> None:
        self.queue(codec.encode(message))

    def queue(self, encoded: bytes) -> None:
        """Have messages go out with the next frame."""
        if self.is_open:
            self._queued.append(encoded)
            self.is_plain = False
            self._host.unflushed.add(self)

    def flush(self, messages: bytes | memoryview = b"", movers: bytes | memoryview = b"") -> None:
        """Send one frame: what is queued, then these. A slow reader loses movement first, and then the connection."""
        self._host.unflushed.discard(self)
        frame = b"".join([*self._queued, messages, movers if self.congested_s is None else b""])
        self._queued.clear()
        self._reconsider()
        if self.is_open and frame:
            self._write(frame)
            if self._backlog_bytes() > MAX_BACKLOG_BYTES:
                self.goodbye(Reason.SLOW_READER, retry_after_s=5)

    @abstractmethod
    def _write(self, frame: bytes) -> None: ...

    @abstractmethod
    def _backlog_bytes(self) -> int: ...

    @abstractmethod
    def _close(self, reason: Reason, may_retry: bool) -> None: ...

    @abstractmethod
    async def wait_closed(self) -> None: ...

    def goodbye(
        self, reason: Reason, detail: str = "", retry_after_s: float | None = None, before: bytes = b""
    ) -> None:
        """Say why, and close."""
        if not self.is_open:
            return
        metrics.GOODBYES.labels(reason).inc()
        self._write(before + codec.encode(state.Goodbye(reason, detail, retry_after_s)))
        self._close(reason, retry_after_s is not None)
        self._shut()

    def _shut(self) -> None:
        if self.is_open:
            self.is_open = self.is_plain = False
            self._queued.clear()
            self._host.closed(self)
            self.on_close()
