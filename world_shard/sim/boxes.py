"""What goes into one tick, and what comes out of it."""

from array import array
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shared.cells import Inventory
from shared.geometry import Spot
from shared.letters import Enquiry, Tidings
from shared.link import MOVE_DTYPE, SLOT_MASK, Admitted, Deliveries, Dismissed, Enter, Requests, read_packet
from shared.packs.armoury import Armoury
from shared.protocol import codec
from shared.protocol.intents import Pull, Report
from shared.protocol.registry import Message, State
from shared.protocol.rigs import Steer
from shared.records import Edicts, PlayerRow
from world_shard.sim.entities import Records
from world_shard.sim.slabs import Slab


@dataclass(slots=True, eq=False)
class Entry:
    """A player at the door."""

    request: Enter
    gateway: int
    asked: bool = False
    row: PlayerRow | None = None


class Received(NamedTuple):
    handle: int
    moves_before: int
    intent: Message


@dataclass
class Inbox:
    now_s: float = 0.0
    """On a clock that never goes back."""
    entries: list[Entry] = field(default_factory=list)
    leaves: list[tuple[int, int, int]] = field(default_factory=list)
    """Gateway, player, ticket."""
    lost_gateways: list[int] = field(default_factory=list)
    move_data: bytearray = field(default_factory=bytearray)
    intents: list[Received] = field(default_factory=list)
    rows: list[tuple[Entry, PlayerRow | None]] = field(default_factory=list)
    slabs: list[Slab] = field(default_factory=list)
    containers: dict[Spot, Inventory] = field(default_factory=dict)
    committed: bool = False
    """The batch in flight is in Postgres."""
    edicts: Edicts | None = None
    """If they have just been read."""
    tidings: Tidings | None = None
    armoury: Armoury | None = None
    """If the packs have changed."""

    def take(self, gateway: int, requests: Requests) -> None:
        self.entries += [Entry(read_packet(Enter, enter), gateway) for enter in requests.enters]
        self.leaves += [(gateway, player, ticket) for player, ticket in requests.leaves]
        earlier = len(self.move_data) // MOVE_DTYPE.itemsize
        self.intents += [
            Received(handle, earlier + moves, intent)
            for handle, moves, encoded in requests.intents
            for intent in codec.decode_forwarded(encoded)
        ]
        self.move_data += requests.moves

    def take_replies(self) -> "Inbox":
        """Move what has come from Postgres and the generator into an inbox of its own."""
        replies = Inbox(rows=self.rows, slabs=self.slabs, committed=self.committed)
        self.rows, self.slabs, self.committed = [], [], False
        return replies

    @cached_property
    def late_moves(self) -> NDArray[np.bool_] | None:
        """Which moves follow an action of their player in this tick; None if there is no action."""
        actions = [each for each in self.intents if not isinstance(each.intent, Pull | Report | Steer)]
        if not (actions and self.move_data):
            return None
        slots = self.moves["handle"] & SLOT_MASK
        first_action = np.full(int(slots.max()) + 1, len(slots))
        for handle, moves_before, _ in reversed(actions):
            if handle & SLOT_MASK < len(first_action):
                first_action[handle & SLOT_MASK] = moves_before
        late: NDArray[np.bool_] = np.arange(len(slots)) >= first_action[slots]
        return late

    @property
    def moves(self) -> Records:
        return np.frombuffer(self.move_data, MOVE_DTYPE)


class Outbox:
    def __init__(self) -> None:
        self.admitted: list[tuple[int, Admitted]] = []
        self.dismissed: list[tuple[int, Dismissed]] = []
        self.radios: list[tuple[int, tuple[int, int, int]]] = []
        """Each with its gateway."""
        self.enquiry: Enquiry | None = None
        self.movers = Deliveries()
        self.rows_wanted: list[Entry] = []
        self._payloads: list[bytes] = []
        self._sizes = array("I")
        self._counts = array("I")
        self._audience = array("H")

    def send(self, slot: int, message: State) -> None:
        self.send_encoded(slot, codec.encode(message))

    def send_encoded(self, slot: int, payload: bytes) -> None:
        self._payloads.append(payload)
        self._sizes.append(len(payload))
        self._counts.append(1)
        self._audience.append(slot)

    def send_to_all(self, slots: list[int], payload: bytes) -> None:
        if slots:
            self.publish([payload], np.array([len(slots)], np.uint32), np.array(slots, np.uint16))

    def send_each(self, data: NDArray[np.uint8], sizes: NDArray[np.uint32], slots: NDArray[np.uint16]) -> None:
        """Slot n gets the next `sizes[n]` bytes of `data`."""
        self._payloads.append(data.tobytes())
        self._sizes.frombytes(sizes.tobytes())
        self._counts += array("I", [1]) * len(slots)
        self._audience.frombytes(slots.tobytes())

    def publish(self, payloads: list[bytes], counts: NDArray[np.uint32], audience: NDArray[np.uint16]) -> None:
        """Payload n goes to the next `counts[n]` slots of `audience`."""
        self._payloads += payloads
        self._sizes.extend(map(len, payloads))
        self._counts.frombytes(counts.tobytes())
        self._audience.frombytes(audience.tobytes())

    @property
    def messages(self) -> Deliveries:
        parts = self._sizes, self._counts, self._audience
        return Deliveries(b"".join(self._payloads), *(part.tobytes() for part in parts))
