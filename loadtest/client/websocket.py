"""A client's WebSocket."""

import ssl

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from loadtest.client.sockets import MAX_FRAME_BYTES, Inlet, Socket

_PING_AFTER_S, _PONG_WITHIN_S = 15.0, 15.0
_BINARY = WSMsgType.BINARY


class _WebSocket(WSListener):
    def __init__(self, inlet: Inlet) -> None:
        super().__init__()
        self._inlet = inlet
        self._fragments: list[bytes] = []
        self.is_open = False

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport, self.is_open = transport, True

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        kind = frame.msg_type
        if kind is WSMsgType.CLOSE:
            self.is_open = False
            transport.disconnect(graceful=False)
        elif kind is _BINARY or kind is WSMsgType.CONTINUATION:
            payload = frame.get_payload_as_bytes()
            if self._fragments or not frame.fin:  # a proxy may split a frame
                self._fragments.append(payload)
                if not frame.fin:
                    return
                payload, self._fragments = b"".join(self._fragments), []
            self._inlet.take(payload)

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self.is_open = False
        self._inlet.end()

    def send(self, frame: bytes) -> None:
        self._transport.send(_BINARY, frame)

    def hang_up(self) -> None:
        if self.is_open:
            self.is_open = False
            self._transport.send_close(WSCloseCode.OK)
            self._transport.disconnect()


async def dial_websocket(url: str, inlet: Inlet, headers: dict[str, str], authorities: str | None) -> Socket:
    socket, has_own_trust = _WebSocket(inlet), authorities and url.lower().startswith("wss:")
    _, listener = await ws_connect(
        lambda: socket,
        url,
        ssl_context=ssl.create_default_context(cadata=authorities) if has_own_trust else None,
        websocket_handshake_timeout=None,
        enable_auto_ping=True,
        auto_ping_idle_timeout=_PING_AFTER_S,
        auto_ping_reply_timeout=_PONG_WITHIN_S,
        max_frame_size=MAX_FRAME_BYTES,
        max_redirects=0,
        extra_headers=headers,
    )
    if listener is None:  # picows raises nothing, and would never report the end
        raise ConnectionResetError("it hung up during the handshake")
    return socket
