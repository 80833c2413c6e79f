"""A client's QUIC connection: moves go in datagrams, and the rest on its stream."""

import asyncio
import logging
import socket
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit

import msgpack
from aioquic.asyncio.protocol import QuicConnectionProtocol
from aioquic.quic import events
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.connection import NetworkAddress, QuicConnection

from loadtest.client.sockets import MAX_FRAME_BYTES, Inlet, Socket
from shared.protocol.codec import ProtocolError
from shared.protocol.intents import Move
from shared.protocol.quic import ALPN, IDLE_S, PACKET_BYTES, STREAM, Arrivals, Departures

_AT_REST_S = 0.2
"""Longer than the time between two moves of a walk."""
_PING_S = 2.0
_ACK_DELAY_S = 0.0036
"""One acknowledgement covers a tick's packets. uvloop rounds it up; on a whole millisecond it may wake too soon."""

logging.getLogger("quic").addHandler(logging.NullHandler())  # what it would print is raised


class _QuicSocket(QuicConnectionProtocol):
    def __init__(self, quic: QuicConnection, inlet: Inlet) -> None:
        super().__init__(quic)
        quic._ack_delay = _ACK_DELAY_S
        self._inlet = inlet
        self._arrivals, self._departures = Arrivals(MAX_FRAME_BYTES, from_client=False), Departures()
        self._moved_s: float | None = None
        self._heard_s = 0.0
        self.is_open = False
        self.dialled: asyncio.Future[None] = self._loop.create_future()

    def datagram_received(self, data: bytes | str, addr: NetworkAddress) -> None:
        self._heard_s = self._loop.time()
        super().datagram_received(data, addr)
        if self.is_open and self._quic.is_closing():  # the event comes only after some round trips
            self._end(ConnectionResetError())

    def error_received(self, exc: Exception) -> None:
        """A gateway that has died is noticed at the next packet, as long as its host still answers."""
        if isinstance(exc, ConnectionRefusedError) or not self.dialled.done():
            self._end(exc)

    def quic_event_received(self, event: events.QuicEvent) -> None:
        if isinstance(event, events.DatagramFrameReceived):
            self._take(self._arrivals.from_datagram(event.data))
        elif isinstance(event, events.StreamDataReceived) and event.stream_id == STREAM:
            self._take(self._arrivals.from_stream(event.data))
            if event.end_stream:
                self._end(ConnectionResetError())
        elif isinstance(event, events.HandshakeCompleted) and not self.dialled.done():
            self.is_open = True
            self.dialled.set_result(None)
            self._keep_alive()
        elif isinstance(event, events.ConnectionTerminated):
            is_tls = event.error_code >> 8 == 1
            self._end(ConnectionError(f"{'TLS failed: ' * is_tls}{event.reason_phrase or 'it hung up'}"))

    def _take(self, frames: Iterator[bytes]) -> None:
        try:
            for frame in frames:
                self._inlet.take(frame)
        except ProtocolError as fault:
            self._inlet.fail(fault)

    def _end(self, cause: Exception) -> None:
        if not self.dialled.done():
            self.dialled.set_exception(cause)
        elif self.is_open:
            self.is_open = False
            self._inlet.end()

    def _keep_alive(self) -> None:
        if self.is_open:
            if self._loop.time() - self._heard_s >= _PING_S:
                self._quic.send_ping(0)
                self.transmit()
            self._loop.call_later(_PING_S, self._keep_alive)

    def send(self, frame: bytes) -> None:
        if frame[0] != Move.TAG or self._quic.get_datagram_frame_capacity() is None:
            self._stream(self._departures.stream(frame))
            return
        self._quic.send_datagram_frame(self._departures.datagram(frame))
        self._transmit_soon()
        if self._moved_s is None:
            self._loop.call_later(_AT_REST_S, self._settle)
        self._moved_s = self._loop.time()

    def _settle(self) -> None:
        """The last move before standing still has no later datagram to repeat it."""
        assert self._moved_s is not None
        if (left_s := self._moved_s + _AT_REST_S - self._loop.time()) > 0.001:
            self._loop.call_later(left_s, self._settle)
        else:
            self._moved_s = None
            self._stream(self._departures.settle())

    def _stream(self, data: bytes) -> None:
        if data and self.is_open and self._quic.can_send_stream_data(STREAM):
            self._quic.send_stream_data(STREAM, data)
            self._transmit_soon()

    def open_stream(self, headers: dict[str, str]) -> None:
        self._quic.send_stream_data(STREAM, self._departures.stream(msgpack.packb(headers)))
        self._transmit_soon()

    def transmit(self) -> None:
        if self._transport is not None and not self._transport.is_closing():
            super().transmit()

    def hang_up(self) -> None:
        self._stream(self._departures.settle())
        self.is_open = False
        self.transmit()  # closing abandons what is unsent
        self.close()
        if self._transport is not None:
            self._transport.close()


async def dial_quic(url: str, inlet: Inlet, headers: dict[str, str], authorities: str | None) -> Socket:
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host, port = "", None
    if not (host and port):
        raise ConnectionError("it is not a URL like quic://HOST:PORT")
    configuration = QuicConfiguration(
        alpn_protocols=[ALPN],
        server_name=host,
        cadata=authorities.encode() if authorities else None,
        idle_timeout=IDLE_S,
        max_datagram_size=PACKET_BYTES,
        max_datagram_frame_size=PACKET_BYTES,
    )
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_DGRAM)
    *others, last = [(str(address[0]), port) for *_, address in found]
    for address in others:  # `localhost` may name ::1 first
        with suppress(OSError):
            return await _dial(address, configuration, inlet, headers)
    return await _dial(last, configuration, inlet, headers)


async def _dial(
    address: tuple[str, int], configuration: QuicConfiguration, inlet: Inlet, headers: dict[str, str]
) -> Socket:
    dialling = _QuicSocket(QuicConnection(configuration=configuration), inlet)
    # Connected, unlike aioquic's own socket: it takes packets from the gateway alone, and hears of a closed port.
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(lambda: dialling, remote_addr=address)
    try:
        dialling.connect(transport.get_extra_info("peername"))
        await dialling.dialled
        if not dialling.is_open:
            raise ConnectionResetError("it hung up during the handshake")
    except BaseException:
        dialling.hang_up()
        raise
    dialling.open_stream(headers)
    return dialling
