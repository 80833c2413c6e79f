"""One client's WebSocket: frames in and out, in either encoding, within the limits on size and rate."""

import asyncio
import time
from collections.abc import Callable

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

from gateway.addresses import Address
from gateway.connection import FAREWELL_S, Connection, Host
from shared.protocol import codec, limits
from shared.protocol.reasons import Reason

_CONGESTED_BYTES = 64 << 10
_TOO_LONG = f"a frame holds at most {limits.MAX_FRAME_BYTES} bytes"
_BINARY, _TEXT = WSMsgType.BINARY, WSMsgType.TEXT


class WebSocketConnection(Connection, WSListener):
    def __init__(self, host: Host, address_of: Callable[[WSTransport], Address]) -> None:
        super().__init__(host)
        self._address_of = address_of
        self._json: bool | None = None
        self._fragments: tuple[WSMsgType, bytearray] | None = None

    def on_ws_connected(self, transport: WSTransport) -> None:
        self.transport = transport
        transport.underlying_transport.set_write_buffer_limits(_CONGESTED_BYTES)
        self.address = self._address_of(transport)
        self.is_open = True
        self._host.opened(self, transport.request.headers.get(limits.LOAD_TEST_HEADER))

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self._shut()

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
            self._refuse(error)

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

    def _write(self, frame: bytes) -> None:
        if self._json:
            self.transport.send(_TEXT, codec.to_json(frame))
        else:
            self.transport.send(_BINARY, frame)

    def _backlog_bytes(self) -> int:
        size: int = self.transport.underlying_transport.get_write_buffer_size()
        return size

    def _close(self, reason: Reason, may_retry: bool) -> None:
        """The reason is in the close frame too, for a client that can read nothing else."""
        code = WSCloseCode.TRY_AGAIN_LATER if may_retry else WSCloseCode.POLICY_VIOLATION
        self.transport.send_close(code, reason.encode())
        # Closing with input unread would reset the socket, and the client might never see why.
        asyncio.get_running_loop().call_later(FAREWELL_S, self.transport.disconnect, False)

    async def wait_closed(self) -> None:
        await self.transport.wait_disconnected()
