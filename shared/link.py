"""The link between a gateway and a shard: its handshake, its framing and the two packets that it carries.

The shard speaks first, with a `Challenge`. The gateway's `Proof` shows that it knows the claim id, which it read from
Postgres. From then on the gateway sends a `Requests` when it has any, and the shard sends a `Tick` for every tick.
"""

import asyncio
import hmac
import struct
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import msgpack
import numpy as np

LINK_VERSION = 1
MAX_HANDSHAKE_BYTES = 256
MAX_PACKET_BYTES = 256 << 20

MOVE = struct.Struct("<IIdddff")
MOVE_DTYPE = np.dtype(
    [("handle", "<u4"), ("snaps", "<u4"), ("x", "<f8"), ("y", "<f8"), ("z", "<f8"), ("yaw", "<f4"), ("pitch", "<f4")]
)
SLOT_MASK = 0xFFFF
"""A handle names one visit of one player: a count in its high half, their entity's slot in its low half."""

_LENGTH = struct.Struct("<I")


class Challenge(NamedTuple):
    version: int
    nonce: bytes


class Proof(NamedTuple):
    version: int
    mac: bytes


def prove(claim_id: str, nonce: bytes) -> bytes:
    return hmac.digest(claim_id.encode(), nonce, "sha256")


class Enter(NamedTuple):
    player: int
    ticket: int
    visit: int
    radius: int
    terrain: str
    doubt_seq: int = 0
    """Intents up to this one were sent to two shards that then crashed."""


class Requests(NamedTuple):
    enters: list[Enter]
    leaves: list[tuple[int, int]]
    """Player and ticket. They follow the enters."""
    moves: bytes
    """`MOVE` records."""
    intents: list[tuple[int, int]]
    """For each message in `intent_data`: the sender's handle, and how many of `moves` came before it."""
    intent_data: bytes


class Deliveries(NamedTuple):
    """Payloads, each once, with the slots of those who get it."""

    data: bytes = b""
    sizes: bytes = b""
    """uint32: each payload's length."""
    counts: bytes = b""
    """uint32: the length of each payload's audience."""
    audience: bytes = b""
    """uint16: all audiences, back to back."""


class Admitted(NamedTuple):
    player: int
    ticket: int
    handle: int


class Dismissed(NamedTuple):
    """An entry is refused or a visit has ended."""

    player: int
    ticket: int
    reason: str
    world: str = ""
    """With `wrong_world`, the one that the player is in."""


class Tick(NamedTuple):
    """Applied in this order, so that a player gets the deliveries of both their first tick and their last."""

    admitted: list[Admitted]
    messages: Deliveries
    movers: Deliveries
    """Groups for one `movers` message, which a slow reader may do without."""
    dismissed: list[Dismissed]
    last: bool = False
    """The shard has saved and is letting go of the world, so the link's end is no crash."""


class LinkProtocol(asyncio.Protocol):
    """One end of a link: length-prefixed MessagePack arrays. Readers pass over fields that they do not know."""

    def __init__(self, on_packet: Callable[[list[Any]], None], on_close: Callable[[], None]) -> None:
        self.on_packet = on_packet
        self.max_bytes = MAX_HANDSHAKE_BYTES
        self._on_close = on_close
        self._buffer = bytearray()
        self.transport: asyncio.Transport

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._on_close()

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
            packet = msgpack.unpackb(buffer[_LENGTH.size : end])
            del buffer[:end]
            self.on_packet(packet)

    def send(self, packet: Challenge | Proof | Requests | Tick) -> None:
        if not self.transport.is_closing():
            body = msgpack.packb(packet)
            self.transport.write(_LENGTH.pack(len(body)) + body)
