"""The game port: accepts WebSockets at /play, serves the few plain GETs, and keeps every connection in bounds."""

import asyncio
import hmac
import math
import socket
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import islice
from typing import NoReturn

from picows import (
    WSListener,
    WSTransport,
    WSUpgradeRequest,
    WSUpgradeResponse,
    WSUpgradeResponseWithListener,
    ws_create_server,
)

from gateway import metrics
from gateway.addresses import Address, client_address
from gateway.connection import MAX_CONGESTED_S, Connection
from gateway.pages import Page
from gateway.websocket import WebSocketConnection
from shared.protocol import codec, limits, state
from shared.protocol.reasons import Reason
from shared.settings import Settings

SPARE_CONNECTIONS = 2_000
"""Beyond the player cap and the queue, for those who are logging in or being told that there is no room."""
LONGEST_DRAIN_S = 8.0
_SENT_ON_PER_TICK = 10
_PING_S = 15
_UNREAD_MS = 60_000


class Edge:
    def __init__(
        self,
        settings: Settings,
        pages: Mapping[str, Page],
        packs: Callable[[str, str], WSUpgradeResponse],
        unflushed: set[Connection],
        on_open: Callable[[Connection], None],
    ) -> None:
        """pages: by path. packs: given a hash and encodings. unflushed: kept as those that have messages queued."""
        self._settings, self._pages, self._packs, self._on_open = settings, pages, packs, on_open
        self.connections: set[Connection] = set()
        self.unflushed = unflushed
        self._per_address: Counter[Address] = Counter()
        metrics.CONNECTIONS.set_function(lambda: len(self.connections))

    async def serve(self, listener: socket.socket) -> asyncio.Server:
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # or a download that nobody reads would be held without end
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_MS)
        server: asyncio.Server = await ws_create_server(
            self._route,
            sock=listener,
            backlog=4096,
            # Above the protocol's limit, so that most oversized frames get a `goodbye`, and not a bare close code.
            max_frame_size=4 * limits.MAX_FRAME_BYTES,
            read_buffer_init_size=2048,
            enable_auto_ping=True,
            enable_auto_pong=False,  # `Connection` answers, so that pings count against its allowance
            auto_ping_idle_timeout=_PING_S,
            auto_ping_reply_timeout=_PING_S,
        )
        return server

    def _route(self, request: WSUpgradeRequest) -> WSListener | WSUpgradeResponseWithListener | None:
        path = request.path.decode("latin-1").partition("?")[0]
        if path == "/play":
            return WebSocketConnection(self, self._address_of)
        encodings = request.headers.get("Accept-Encoding", "")
        if path.startswith("/packs/"):
            return WSUpgradeResponseWithListener(self._packs(path.removeprefix("/packs/"), encodings), None)
        if path not in self._pages:
            return None
        body, headers = self._pages[path].response(encodings)
        return WSUpgradeResponseWithListener(WSUpgradeResponse.create_ok_response(body, headers), None)

    def _address_of(self, transport: WSTransport) -> Address:
        peer = transport.underlying_transport.get_extra_info("peername") or ("0.0.0.0",)
        forwarded = transport.request.headers.getall("X-Forwarded-For", [])
        return client_address(peer[0], forwarded, self._settings.trusted_proxies)

    def opened(self, connection: Connection, load_test_token: str | None) -> None:
        self.connections.add(connection)
        connection.load_test = self._judge_load_test(load_test_token)
        self._per_address[connection.address] += not connection.load_test
        if connection.load_test:
            self._on_open(connection)
        elif len(self.connections) > self._settings.max_players + self._settings.max_queue + SPARE_CONNECTIONS:
            connection.goodbye(Reason.SERVER_BUSY, retry_after_s=10)
        elif 0 < 2 * self._settings.address_connections < self._per_address[connection.address]:
            # The limit itself is held at `hello`, which shows in which encoding to say so.
            connection.goodbye(Reason.TOO_MANY_CONNECTIONS, retry_after_s=30)
        else:
            self._on_open(connection)

    def _judge_load_test(self, given: str | None) -> bool | None:
        token = self._settings.load_test_token
        if given is None:
            return None
        return (
            token is not None
            and given.isascii()
            and hmac.compare_digest(given.encode(), token.get_secret_value().encode())
        )

    def has_too_many(self, address: Address) -> bool:
        return 0 < self._settings.address_connections < self._per_address[address]

    def closed(self, connection: Connection) -> None:
        self.connections.remove(connection)
        self.unflushed.discard(connection)
        self._per_address[connection.address] -= not connection.load_test
        if not self._per_address[connection.address]:
            del self._per_address[connection.address]

    async def send_all_on(self, gateways_for: Callable[[Connection], state.Gateways]) -> None:
        """Ask every client to resume elsewhere, at a pace that other gateways can log them in at."""
        each_tick = max(_SENT_ON_PER_TICK, math.ceil(len(self.connections) * limits.TICK_S / LONGEST_DRAIN_S))
        leaving: list[Connection] = []
        while self.connections:
            leaving = list(islice(self.connections, each_tick))
            for connection in leaving:
                gateways = codec.encode(gateways_for(connection))
                connection.goodbye(Reason.SHUTTING_DOWN, retry_after_s=0.0, before=gateways)
            await asyncio.sleep(limits.TICK_S)
        # Exiting before a client has closed its end could reset the socket with the goodbye unread.
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                for connection in leaving:
                    await connection.wait_closed()

    async def flush_unticked(self) -> NoReturn:
        """Stands in for the tick of those who have no world just now."""
        while True:
            await asyncio.sleep(limits.TICK_S)
            for connection in [connection for connection in self.unflushed if not connection.is_ticked]:
                connection.flush()

    async def keep_bounds(self) -> NoReturn:
        refilled_s = time.monotonic()
        while True:
            await asyncio.sleep(1)
            now_s, congested = time.monotonic(), 0
            refill, refilled_s = int((now_s - refilled_s) * limits.MESSAGES_PER_S), now_s
            for connection in list(self.connections):
                connection.allowance = min(connection.allowance + refill, limits.MESSAGE_BURST)
                if connection.congested_s is not None:
                    congested += 1
                    if now_s - connection.congested_s > MAX_CONGESTED_S:
                        connection.goodbye(Reason.SLOW_READER, retry_after_s=5)
            metrics.CONGESTED.set(congested)
