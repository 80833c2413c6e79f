"""One client's socket: frames in and out, in either encoding, within the limits on size, rate and backlog."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

from gateway import metrics
from gateway.addresses import Address
from shared.protocol import codec, limits, state
from shared.protocol.reasons import Reason
from shared.protocol.registry import Intent, State

MAX_BACKLOG_BYTES = 8 << 20
MAX_CONGESTED_S = 30.0
_CONGESTED_BYTES = 64 << 10
_FAREWELL_S = 5.0
_TOO_LONG = f"a frame holds at most {limits.MAX_FRAME_BYTES} bytes"
_BINARY, _TEXT = WSMsgType.BINARY, WSMsgType.TEXT


class Host(Protocol):
    """What a connection needs of the edge that accepted it."""

    unflushed: set["Connection"]

    def address_of(self, transport: WSTransport) -> Address: ...
    def has_too_many(self, address: Address) -> bool: ...
    def opened(self, connection: "Connection") -> None: ...
    def closed(self, connection: "Connection") -> None: ...


class Connection(WSListener):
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
        self._json: bool | None = None
        self._queued: list[bytes] = []
        self._fragments: tuple[WSMsgType, bytearray] | None = None

    def on_ws_connected(self, transport: WSTransport) -> None:
        self.transport = transport
        transport.underlying_transport.set_write_buffer_limits(_CONGESTED_BYTES)
        self.address = self._host.address_of(transport)
        self.is_open = True
        self._host.opened(self)

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self._shut()

    def is_one_too_many(self) -> bool:
        return not self.load_test and self._host.has_too_many(self.address)

    def pause_writing(self) -> None:
        self.congested_s = time.monotonic()
        self._reconsider()

    def resume_writing(self) -> None:
        self.congested_s = None
        self._reconsider()

    def _reconsider(self) -> None:
        self.is_plain = self.is_open and not (self._json or self._queued) and self.congested_s is None

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if not self.is_open:
            if frame.msg_type is WSMsgType.CLOSE:
                transport.disconnect()
            return
        kind, payload = frame.msg_type, frame.get_payload_as_bytes()
        self.allowance -= 1 + len(payload) // limits.MESSAGE_UNIT_BYTES
        try:
            if self.allowance < 0:
                self.goodbye(Reason.TOO_MANY_MESSAGES, retry_after_s=10)
            elif len(payload) > limits.MAX_FRAME_BYTES:
                raise codec.ProtocolError(_TOO_LONG)
            elif kind is _BINARY and frame.fin and self.is_plain and self._fragments is None:
                self.on_intent(codec.decode_intent(payload))
            else:
                self._on_rarer_frame(kind, payload, frame.fin)
        except codec.ProtocolError as error:
            if self.is_logged_in and isinstance(error, codec.UnknownIntentError):
                self.send(state.Notice(error.name, error.reason))
            else:
                self.goodbye(error.reason, str(error))

    def _on_rarer_frame(self, kind: WSMsgType, payload: bytes, is_last: bool) -> None:
        if kind is WSMsgType.CLOSE:
            self.transport.send_close(WSCloseCode.OK)
            self.transport.disconnect()
            self._shut()
            return
        if kind is WSMsgType.PING:
            self.transport.send_pong(payload)
        if kind is WSMsgType.PING or kind is WSMsgType.PONG:
            return
        if (kind is WSMsgType.CONTINUATION) != (self._fragments is not None):
            raise codec.ProtocolError("a fragment is out of place")
        kind, whole = self._fragments or (kind, bytearray())
        whole += payload
        if self._json is None:
            self._json = kind is _TEXT
            self._reconsider()
        if len(whole) > limits.MAX_FRAME_BYTES:
            raise codec.ProtocolError(_TOO_LONG)
        self._fragments = None if is_last else (kind, whole)
        if is_last:
            self.on_intent((codec.decode_json_intent if kind is _TEXT else codec.decode_intent)(bytes(whole)))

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
            if self.transport.underlying_transport.get_write_buffer_size() > MAX_BACKLOG_BYTES:
                self.goodbye(Reason.SLOW_READER, retry_after_s=5)

    def _write(self, frame: bytes) -> None:
        if self._json:
            self.transport.send(_TEXT, codec.to_json(frame))
        else:
            self.transport.send(_BINARY, frame)

    def goodbye(
        self, reason: Reason, detail: str = "", retry_after_s: float | None = None, before: bytes = b""
    ) -> None:
        """Say why, and close. The reason is in the close frame too, for a client that can read nothing else."""
        if not self.is_open:
            return
        metrics.GOODBYES.labels(reason).inc()
        self._write(before + codec.encode(state.Goodbye(reason, detail, retry_after_s)))
        code = WSCloseCode.POLICY_VIOLATION if retry_after_s is None else WSCloseCode.TRY_AGAIN_LATER
        self.transport.send_close(code, reason.encode())
        # Closing with input unread would reset the socket, and the client might never see why.
        asyncio.get_running_loop().call_later(_FAREWELL_S, self.transport.disconnect, False)
        self._shut()

    def _shut(self) -> None:
        if self.is_open:
            self.is_open = self.is_plain = False
            self._queued.clear()
            self._host.closed(self)
            self.on_close()
