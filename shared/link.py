"""The link between a gateway and a shard: its handshake and the two packets that it carries.

The shard speaks first, with a `Challenge`. The gateway's `Proof` shows that it knows the claim id, which it read from
Postgres. From then on the gateway sends a `Requests` when it has any, and the shard sends a `Tick` for every tick.
"""

import hmac
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

LINK_VERSION = 1

MOVE = struct.Struct("<IIdddff")
MOVE_DTYPE = np.dtype(
    [("handle", "<u4"), ("snaps", "<u4"), ("x", "<f8"), ("y", "<f8"), ("z", "<f8"), ("yaw", "<f4"), ("pitch", "<f4")]
)
SLOT_MASK = 0xFFFF
"""A handle names one visit of one player: a count in its high half, their entity's slot in its low half."""

T = TypeVar("T", "Challenge", "Proof", "Enter", "Requests", "Deliveries", "Admitted", "Dismissed", "Tick")


class Challenge(NamedTuple):
    version: int
    nonce: bytes


class Proof(NamedTuple):
    version: int
    mac: bytes
    hand_over: bool = False
    """From the world's next shard, not a gateway: save and let go. The link's end says that it is done."""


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
    intents: list[tuple[int, int, bytes]]
    """The sender's handle, how many of `moves` came before it, and the checked intent in its binary form."""


class Deliveries(NamedTuple):
    """Payloads, each once, with the slots of those who get it."""

    data: bytes = b""
    sizes: bytes = b""
    """uint32: each payload's length."""
    counts: bytes = b""
    """uint32: the length of each payload's audience."""
    audience: bytes = b""
    """uint16: all audiences, back to back."""

    def arrays(self) -> "DeliveryArrays":
        return (
            np.frombuffer(self.data, np.uint8),
            np.frombuffer(self.sizes, np.uint32),
            np.frombuffer(self.counts, np.uint32),
            np.frombuffer(self.audience, np.uint16),
        )


DeliveryArrays = tuple[NDArray[np.uint8], NDArray[np.uint32], NDArray[np.uint32], NDArray[np.uint16]]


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
    """The shard has let go of the world or been replaced, so the link's end is no crash."""
    radios: Sequence[tuple[int, int, int]] = ()
    """Player, ticket, and their best radio. It comes as a visit begins, and when it changes."""


def read_packet(kind: type[T], fields: Sequence[Any]) -> T:
    """Fields that a newer release has appended are passed over."""
    return kind(*fields[: len(kind._fields)])
