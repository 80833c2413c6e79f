"""Passes clients' sockets and plain GETs on to one gateway, and tells of all that passes, masked."""

import asyncio
import ssl
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from itertools import count
from logging import CRITICAL, Logger
from typing import Any

import httpx
from websockets import ConnectionClosed, Headers, Request, Response, WebSocketException
from websockets.asyncio.client import connect
from websockets.asyncio.connection import Connection
from websockets.asyncio.server import ServerConnection, serve
from websockets.frames import EXTERNAL_CLOSE_CODES, CloseCode

from cluster.tunnel.frames import Frame, Side, join, split
from cluster.tunnel.masking import MASK, Masker, Withheld
from cluster.tunnel.recording import MAX_FRAME_BYTES, Event
from shared.errors import StarshardError
from shared.protocol.limits import LOAD_TEST_HEADER
from shared.protocol.state import Gateways

HOST = "127.0.0.1"
MAX_CLIENTS = 256
MAX_FILE_BYTES = 256 << 20
_PATIENCE_S = 10
_OF_ONE_HOP = ("connection", "keep-alive", "transfer-encoding", "content-length")
_SOCKETS: dict[str, Any] = {
    "max_size": MAX_FRAME_BYTES,
    "compression": None,
    "ping_interval": None,
    "close_timeout": 1,
    "logger": Logger("tunnel", CRITICAL),  # the library's lines would repeat headers and frames
}


class _Dial(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """Secrets go to the gateway that was named, and to no other."""
        return exc


class Relay:
    def __init__(self, url: httpx.URL, tls: ssl.SSLContext, tell: Callable[[Event], None]) -> None:
        self._url, self._tls, self._tell = url, tls, tell
        self._masker, self._numbers, self._clients = Masker(), count(1), 0
        self._started_s = time.monotonic()

    @property
    def now_s(self) -> float:
        return round(time.monotonic() - self._started_s, 4)

    @asynccontextmanager
    async def listening(self, port: int) -> AsyncIterator[int]:
        """Gives the port."""
        async with httpx.AsyncClient(verify=self._tls, trust_env=False, timeout=_PATIENCE_S) as self._http:
            try:
                server = await serve(
                    self._carry,
                    HOST,
                    port,
                    process_request=self._route,
                    open_timeout=120,
                    server_header=None,
                    **_SOCKETS,
                )
            except OSError as error:
                raise StarshardError(f"cannot listen on {HOST}:{port}: {error.strerror}") from None
            async with server:
                yield next(iter(server.sockets)).getsockname()[1]

    async def _route(self, client: ServerConnection, request: Request) -> Response | None:
        path = request.path.partition("?")[0]
        if path != "/play":
            response = await self._fetch(client, path, ", ".join(request.headers.get_all("Accept-Encoding")))
            self._tell(Event(self.now_s, "get", note=f"{self._masker.scrub(path)[:200]} {response.status_code}"))
            return response
        if self._clients >= MAX_CLIENTS:
            return client.respond(HTTPStatus.SERVICE_UNAVAILABLE, f"A tunnel carries {MAX_CLIENTS} clients at most.\n")
        return None

    async def _fetch(self, client: ServerConnection, path: str, encodings: str) -> Response:
        if not path.startswith("/") or not path.isascii() or not encodings.isascii():
            return client.respond(HTTPStatus.BAD_REQUEST, "That is no path.\n")
        folder = self._url.raw_path.partition(b"?")[0].rpartition(b"/")[0]
        try:
            url = self._url.copy_with(scheme=self._url.scheme.replace("ws", "http"), raw_path=folder + path.encode())
            async with self._http.stream("GET", url, headers={"Accept-Encoding": encodings or "identity"}) as got:
                body = bytearray()
                async for piece in got.aiter_raw():
                    body += piece
                    if len(body) > MAX_FILE_BYTES:
                        return client.respond(HTTPStatus.BAD_GATEWAY, "The file is too large for a tunnel.\n")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return client.respond(HTTPStatus.BAD_GATEWAY, f"The gateway did not answer: {type(error).__name__}.\n")
        headers = Headers([each for each in got.headers.multi_items() if each[0] not in _OF_ONE_HOP])
        headers.update({"Content-Length": str(len(body)), "Connection": "close"})
        return Response(got.status_code, got.reason_phrase, headers, bytes(body))

    async def _carry(self, client: ServerConnection) -> None:
        assert client.request is not None
        number, tokens = next(self._numbers), client.request.headers.get_all(LOAD_TEST_HEADER)[:1]
        self._masker.learn(tokens[0] if tokens else None)
        self._tell(Event(self.now_s, "open", number, note=f"{LOAD_TEST_HEADER}: {MASK}" if tokens else ""))
        self._clients += 1
        try:
            gateway = await _Dial(
                str(self._url),
                additional_headers=[(LOAD_TEST_HEADER, token) for token in tokens],
                ssl=self._tls if self._url.scheme == "wss" else None,
                proxy=None,
                open_timeout=_PATIENCE_S,
                **_SOCKETS,
            )
        except (OSError, WebSocketException) as error:
            note = f"cannot reach the gateway: {str(error) or 'no reply'}"
            self._tell(Event(self.now_s, "close", number, note=note))
            await client.close(CloseCode.BAD_GATEWAY, "the tunnel cannot reach the gateway")
        else:
            await self._join(number, client, gateway)
        finally:
            self._clients -= 1

    async def _join(self, number: int, client: Connection, gateway: Connection) -> None:
        ends: list[Event] = []

        async def pump(side: Side, source: Connection, sink: Connection) -> None:
            with suppress(ConnectionClosed):
                async for frame in source:
                    self._tell(self._event_of(number, side, frame))
                    with suppress(ConnectionClosed):  # the other pump may still have that side's last words
                        await sink.send(_without_gateways(frame) if side == "server" else frame)
            code, reason = source.close_code or CloseCode.ABNORMAL_CLOSURE, source.close_reason or ""
            ends.append(Event(self.now_s, "close", number, side, note=f"{code} {self._masker.scrub(reason)}".strip()))
            if code == CloseCode.ABNORMAL_CLOSURE:
                sink.transport.close()
            else:
                await sink.close(code if code in EXTERNAL_CLOSE_CODES or code >= 3000 else 1000, reason)

        try:
            await asyncio.gather(pump("client", client, gateway), pump("server", gateway, client))
        finally:
            gateway.transport.close()
        ends[0].at_s = self.now_s
        self._tell(ends[0])

    def _event_of(self, number: int, side: Side, frame: Frame) -> Event:
        match self._masker.mask(frame, side):
            case Withheld(fault):
                size = f"{len(frame)} bytes" if isinstance(frame, bytes) else f"{len(frame)} characters"
                return Event(self.now_s, "withheld", number, side, note=f"{size}: {fault}")
            case bytes() as binary:
                return Event(self.now_s, "frame", number, side, binary=binary)
            case text:
                return Event(self.now_s, "frame", number, side, text=text)


def _without_gateways(frame: Frame) -> Frame:
    """A client that knew of others would resume through them, round the tunnel."""
    if ("://" in frame) if isinstance(frame, str) else (b"://" in frame):
        with suppress(ValueError):
            parts = split(frame, "server")
            if told := [part for part in parts if part.kind is Gateways]:
                for part in told:
                    part.fields["urls"] = []
                return join(parts, "server", isinstance(frame, bytes))
    return frame
