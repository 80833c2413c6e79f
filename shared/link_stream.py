"""The framing of a link's packets on a TCP stream."""

import asyncio
import struct
from collections.abc import Callable
from typing import Any, cast

import msgpack

from shared.link import Challenge, Proof, Requests, Tick

MAX_HANDSHAKE_BYTES = 256
MAX_PACKET_BYTES = 256 << 20
MAX_BACKLOG_BYTES = 64 << 20
"""An end that is this far behind with reading is cut off. Its players enter again when it is back."""
_LENGTH = struct.Struct("<I")


class LinkStream(asyncio.Protocol):
    """One end of a link: length-prefixed MessagePack arrays."""

    def __init__(self, on_packet: Callable[[list[Any]], None], on_close: Callable[[], None]) -> None:
        self.on_packet = on_packet
        self.max_bytes = MAX_HANDSHAKE_BYTES
        self.on_close = on_close
        self._buffer = bytearray()
        self.transport: asyncio.Transport

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.on_close()

    def data_received(self, data: bytes) -> None:
        buffer = self._buffer
        buffer += data
        while len(buffer) >= _LENGTH.size and not self.transport.is_closing():
            (size,) = _LENGTH.unpack_from(buffer)
            if size > self.max_bytes:
                self.transport.abort()
                return
            end = _LENGTH.size + size
            if len(buffer) < end:
                return
            try:
                packet = msgpack.unpackb(buffer[_LENGTH.size : end])
            except ValueError:
                self.transport.abort()
                return
            del buffer[:end]
            self.on_packet(packet)

    def send(self, packet: Challenge | Proof | Requests | Tick) -> None:
        if self.transport.is_closing():
            return
        if self.transport.get_write_buffer_size() > MAX_BACKLOG_BYTES:
            self.transport.abort()
        else:
            body = msgpack.packb(packet)
            self.transport.write(_LENGTH.pack(len(body)) + body)
