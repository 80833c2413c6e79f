"""One QUIC client: its records in and out, within the limits that a WebSocket has."""

import asyncio
import time
from collections.abc import Iterator

import msgspec
from aioquic.asyncio.protocol import QuicConnectionProtocol
from aioquic.quic import events
from aioquic.quic.connection import NetworkAddress
from aioquic.quic.connection import QuicConnection as Quic

from gateway.addresses import Address
from gateway.connection import FAREWELL_S, MAX_BACKLOG_BYTES, Connection, Host
from gateway.quic.movement import DATAGRAM_BYTES, SWEEP_S, Movement
from shared.protocol import codec, limits
from shared.protocol.quic import STREAM, Arrivals, record
from shared.protocol.reasons import Reason

PACKETS_PER_S = 2_000
"""From one client. Most are acknowledgements, and any more are dropped unread."""
_PACKET_UNIT_BYTES = 1_500
_CONGESTED_BYTES = 512 << 10
"""More than a WebSocket's, since this counts what the kernel would hold for that one."""
_RECORDS_PER_MESSAGE = 128
"""Repeated moves are no messages, but neither are they free."""
_WAITING_DATAGRAMS = 4
_read_headers = msgspec.msgpack.Decoder(dict[str, str]).decode


class QuicConnection(Connection):
    """It opens with the client's first record. `peer` is for the port, which hands it the client's packets."""

    is_quic = True

    def __init__(self, host: Host, quic: Quic, address: Address) -> None:
        super().__init__(host)
        self.address, self.peer, self._quic = address, _Peer(quic, self), quic
        self.was_opened = self.is_turned_away = False
        self._arrivals, self._movement = Arrivals(limits.MAX_FRAME_BYTES, from_client=True), Movement()
        self._takes_datagrams = False

    def on_event(self, event: events.QuicEvent) -> None:
        if isinstance(event, events.DatagramFrameReceived):
            if self.is_open:
                self._take(self._arrivals.from_datagram(event.data))
        elif isinstance(event, events.StreamDataReceived):
            if event.stream_id != STREAM:
                self._refuse(codec.ProtocolError("everything goes on the first bidirectional stream"))
            elif self.is_open or not self.was_opened:
                self._take(self._arrivals.from_stream(event.data))
            if event.end_stream and self.is_open:
                self.hang_up()
        elif isinstance(event, events.StreamReset | events.StopSendingReceived | events.ConnectionTerminated):
            self.hang_up()

    def _take(self, frames: Iterator[bytes]) -> None:
        paid = self._arrivals.records // _RECORDS_PER_MESSAGE
        try:
            for frame in frames:
                if self.was_opened:
                    self._take_frame(frame)
                else:
                    self._open(frame)
                if not self.is_open:
                    return
        except codec.ProtocolError as error:
            self._refuse(error)
        self._charge(self._arrivals.records // _RECORDS_PER_MESSAGE - paid)

    def _open(self, frame: bytes) -> None:
        try:
            headers = _read_headers(frame)
        except (msgspec.DecodeError, UnicodeError):
            raise codec.ProtocolError("the first record is a MessagePack map of headers") from None
        self._takes_datagrams = (self._quic.get_datagram_frame_capacity() or 0) >= DATAGRAM_BYTES
        self.was_opened = self.is_open = True
        self._host.opened(self, headers.get(limits.LOAD_TEST_HEADER))
        if self.is_turned_away:
            self.goodbye(Reason.SHUTTING_DOWN, retry_after_s=0.0)

    def _take_frame(self, frame: bytes) -> None:
        self._charge(1 + len(frame) // limits.MESSAGE_UNIT_BYTES)
        try:
            if self.is_open:
                self.on_intent(codec.decode_intent(frame))
        except codec.ProtocolError as error:
            self._refuse(error)

    def _charge(self, messages: int) -> None:
        self.allowance -= messages
        if self.allowance < 0:
            self.goodbye(Reason.TOO_MANY_MESSAGES, retry_after_s=10)

    def _refuse(self, error: codec.ProtocolError) -> None:
        if self.was_opened:
            super()._refuse(error)
        else:
            self.hang_up(f"{error.reason}: {error}")

    def flush(self, messages: bytes | memoryview = b"", movers: bytes | memoryview = b"") -> None:
        if not self._takes_datagrams:
            super().flush(messages, movers)
            return
        self._host.unflushed.discard(self)
        if not self.is_open:
            return
        streamed, datagrams = self._movement.deal(b"".join([*self._queued, messages]), bytes(movers))
        self._queued.clear()
        # Datagrams go out before the stream, which they would starve on a path that is too slow for them.
        if self.congested_s is None and len(self._quic._datagrams_pending) <= _WAITING_DATAGRAMS:
            for datagram in datagrams:
                self._quic.send_datagram_frame(datagram)
        self._transmit(streamed)
        if self._backlog_bytes() > MAX_BACKLOG_BYTES:
            self.goodbye(Reason.SLOW_READER, retry_after_s=5)

    def sweep(self) -> None:
        """To be called every `SWEEP_S`."""
        self.peer.packets_left = int(PACKETS_PER_S * SWEEP_S)
        if not self.was_opened and time.monotonic() - self.opened_s > limits.HELLO_TIMEOUT_S:
            self.hang_up(Reason.NOT_LOGGED_IN)
        elif self.is_open and self._backlog_bytes() > _CONGESTED_BYTES:
            self.congested_s = self.congested_s or time.monotonic()
        elif self.is_open:
            self.congested_s = None
            if resting := self._movement.sweep():
                self._transmit(resting)

    def _backlog_bytes(self) -> int:
        """Unsent or unacknowledged. aioquic has no public way to ask, nor for the datagrams that wait."""
        stream = self._quic._streams.get(STREAM)
        return 0 if stream is None else len(stream.sender._buffer)

    def _write(self, frame: bytes) -> None:
        self._transmit(record(frame))

    def _transmit(self, streamed: bytes, is_last: bool = False) -> None:
        if (streamed or is_last) and self._quic.can_send_stream_data(STREAM):
            self._quic.send_stream_data(STREAM, streamed, is_last)
        self.peer.transmit()

    def _close(self, reason: Reason, may_retry: bool) -> None:
        self._transmit(b"", is_last=True)
        # Closing at once would abandon the goodbye, should its packet be lost.
        asyncio.get_running_loop().call_later(FAREWELL_S, self.hang_up, reason)

    def hang_up(self, why: str = "") -> None:
        self.was_opened = True
        self._shut()
        if not self._quic.is_closing():
            self.peer.close(reason_phrase=why)

    @property
    def has_ended(self) -> bool:
        return self._quic.is_closing()

    async def wait_closed(self) -> None:
        await self.peer.wait_closed()


class _Peer(QuicConnectionProtocol):
    def __init__(self, quic: Quic, connection: QuicConnection) -> None:
        super().__init__(quic)
        quic._ack_delay = 0.0  # a client's packets come singly, so a timer for each would gather none
        self._connection = connection
        self.packets_left = int(PACKETS_PER_S * SWEEP_S)

    def datagram_received(self, data: bytes | str, addr: NetworkAddress) -> None:
        if self.packets_left > 0:
            self.packets_left -= 1 + len(data) // _PACKET_UNIT_BYTES
            super().datagram_received(data, addr)
            if self._connection.has_ended:  # the event comes only after some round trips
                self._connection.hang_up()

    def quic_event_received(self, event: events.QuicEvent) -> None:
        self._connection.on_event(event)
