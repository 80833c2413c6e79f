"""The UDP port: has each client prove its address, bounds handshakes, and hands connections to the edge."""

import asyncio
import logging
import socket
import time
from collections import Counter
from typing import NoReturn

import structlog
from aioquic.asyncio.protocol import QuicConnectionProtocol
from aioquic.asyncio.server import QuicServer
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.connection import NetworkAddress
from aioquic.quic.connection import QuicConnection as Quic

from gateway import metrics
from gateway.addresses import Address, client_address
from gateway.connection import Host
from gateway.quic.certificate import load_credentials
from gateway.quic.movement import SWEEP_S
from gateway.quic.peer import QuicConnection
from shared.errors import StarshardError
from shared.protocol import limits
from shared.protocol.quic import ALPN, IDLE_S, PACKET_BYTES
from shared.settings import Settings

log = structlog.get_logger()
logging.getLogger("quic").addHandler(logging.NullHandler())  # or any sender could write to the log

HANDSHAKES_PER_S, ADDRESS_HANDSHAKES_PER_S = 100, 50
"""Each takes milliseconds of the loop. As one may last 10 s, this also bounds how many are under way."""
_RELOAD_S = 60
_SOCKET_BUFFER_BYTES = 4 << 20
_LONG_HEADER = 0x80


class _BusyError(Exception):
    """The packet is dropped, and its client will send it again."""


class QuicPort(QuicServer):
    def __init__(self, settings: Settings, host: Host) -> None:
        """Raises `StarshardError` if the certificate is of no use."""
        self._settings, self._host = settings, host
        self._offer = QuicConfiguration(
            is_client=False,
            alpn_protocols=[ALPN],
            idle_timeout=IDLE_S,
            max_data=2 * limits.MAX_FRAME_BYTES,
            max_stream_data=2 * limits.MAX_FRAME_BYTES,
            max_datagram_size=PACKET_BYTES,
            max_datagram_frame_size=PACKET_BYTES,
        )
        self._offer.certificate, self._offer.certificate_chain, self._offer.private_key = load_credentials(settings)
        self._versions = {version.to_bytes(4) for version in self._offer.supported_versions}
        # With `retry`, an address that has not answered gets one small packet, and costs no state.
        super().__init__(configuration=self._offer, create_protocol=self._accept, retry=True)
        self.connections: set[QuicConnection] = set()
        self._sender = ""
        self._handshakes: Counter[Address] = Counter()
        self._counted_from_s = 0.0
        self._is_draining = False
        metrics.QUIC_CONNECTIONS.set_function(lambda: sum(each.is_open for each in self.connections))

    async def listen(self, host: str, port: int) -> None:
        try:
            transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(lambda: self, (host, port))
        except OSError as error:
            raise StarshardError(f"cannot listen on UDP {host}:{port}: {error.strerror or error}") from None
        for option in (socket.SO_RCVBUF, socket.SO_SNDBUF):
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, option, _SOCKET_BUFFER_BYTES)

    def datagram_received(self, data: bytes | str, addr: NetworkAddress) -> None:
        assert isinstance(data, bytes)
        if len(data) < PACKET_BYTES and (not data or (data[0] & _LONG_HEADER and data[1:5] not in self._versions)):
            return  # the list of versions that it would get is longer than it
        self._sender = addr[0]
        try:
            super().datagram_received(data, addr)
        except _BusyError:
            metrics.QUIC_DEFERRED.inc()
        except Exception:  # or the loop would close the port, which all clients share
            log.exception("a QUIC packet could not be taken in")

    def _accept(self, quic: Quic, stream_handler: object) -> QuicConnectionProtocol:
        address, now_s = client_address(self._sender, (), ()), time.monotonic()
        if now_s - self._counted_from_s >= 1:
            self._handshakes, self._counted_from_s = Counter(), now_s
        if self._handshakes[address] >= ADDRESS_HANDSHAKES_PER_S or self._handshakes.total() >= HANDSHAKES_PER_S:
            raise _BusyError
        self._handshakes[address] += 1
        connection = QuicConnection(self._host, quic, address)
        connection.is_turned_away = self._is_draining
        self.connections.add(connection)
        return connection.peer

    def turn_newcomers_away(self) -> None:
        self._is_draining = True
        for connection in self.connections:
            connection.is_turned_away = True

    async def keep_sweeping(self) -> NoReturn:
        while True:
            await asyncio.sleep(SWEEP_S)
            for connection in list(self.connections):
                if connection.has_ended:
                    connection.hang_up()
                    self.connections.remove(connection)
                else:
                    connection.sweep()

    async def keep_certificate_current(self) -> NoReturn:
        while True:
            await asyncio.sleep(_RELOAD_S)
            await self.reload_certificate()

    async def reload_certificate(self) -> None:
        try:
            credentials = await asyncio.to_thread(load_credentials, self._settings)
        except StarshardError as error:
            log.warning("keeping the QUIC certificate that was loaded before", cause=str(error))
        else:
            self._offer.certificate, self._offer.certificate_chain, self._offer.private_key = credentials
