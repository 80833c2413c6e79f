"""A link as a TCP stream: how its packets are framed, and how it is dialled."""

import asyncio
import struct
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, cast

import msgpack

from shared.link import LINK_VERSION, Challenge, Proof, Requests, Tick, prove, read_packet

MAX_HANDSHAKE_BYTES = 256
MAX_PACKET_BYTES = 256 << 20
MAX_BACKLOG_BYTES = 64 << 20
"""An end that is this far behind with reading is cut off. Its players enter again when it is back."""
_CONNECT_S = 1.0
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


class LinkVersionError(Exception):
    """The two ends are more than one version apart."""


async def dial(host: str, port: int, claim_id: str, hand_over: bool = False) -> tuple[LinkStream, asyncio.Event] | None:
    """Connect to a shard and prove the claim. Returns the stream, and what is set when it ends; None if unreachable.

    The caller sets `on_packet` before it next waits.
    """
    packets: asyncio.Queue[list[Any] | None] = asyncio.Queue()
    stream, closed = LinkStream(packets.put_nowait, lambda: packets.put_nowait(None)), asyncio.Event()
    with suppress(OSError), ExitStack() as on_failure:
        async with asyncio.timeout(_CONNECT_S):
            transport, _ = await asyncio.get_running_loop().create_connection(lambda: stream, host, port)
            on_failure.callback(transport.abort)
            packet = await packets.get()
        if packet is None or transport.is_closing():
            return None
        challenge = read_packet(Challenge, packet)
        if abs(challenge.version - LINK_VERSION) > 1:
            raise LinkVersionError(
                f"the shard speaks link version {challenge.version}, and this release {LINK_VERSION}"
            )
        stream.on_close, stream.max_bytes = closed.set, MAX_PACKET_BYTES
        stream.send(Proof(LINK_VERSION, prove(claim_id, challenge.nonce), hand_over))
        on_failure.pop_all()
        return stream, closed
    return None
