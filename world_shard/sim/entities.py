"""Everything that moves, as one numpy record array that kernels work on in bulk."""

import heapq
from typing import cast

import numpy as np
from numpy.typing import NDArray

from shared.geometry import Point, Torus
from shared.kernels import inline_kernel
from shared.link import SLOT_MASK
from world_shard.sim.tables import with_row

Records = NDArray[np.void]

KINDS = (
    "player", "animal", "machine", "companion", "settler", "vendor", "ship", "vehicle",
    "relic", "craft", "rock", "hostile", "salvage", "trader", "rig",
)  # fmt: skip
PLAYER, ANIMAL, MACHINE, COMPANION, SETTLER, VENDOR, SHIP, VEHICLE = range(8)
RELIC, CRAFT, ROCK, HOSTILE, SALVAGE, TRADER, RIG = range(8, len(KINDS))

ENTITY = np.dtype(
    [
        ("handle", "u4"),  # 0 while the slot is free
        ("kind", "u1"),
        ("x", "f8"), ("y", "f8"), ("z", "f8"), ("yaw", "f4"), ("pitch", "f4"),
        ("moved_tick", "i8"),
        ("unsaved", "?"),  # has moved since its place was last saved
        # Movement checks.
        ("frozen", "?"),
        ("adrift", "?"),  # its saved place may be old, so the way from there is not checked
        ("flies", "?"),
        ("floats", "?"),  # it has one speed, whichever way
        ("snaps", "u4"),
        ("health", "f4"),
        ("speed", "f4"),  # blocks a second, across
        ("travelled", "f4"),  # since a vehicle or a ship last counted it
        ("fell", "f4"),  # the height of its last hard fall
        ("peak_y", "f8"),  # where the fall that it may be in began
        ("jet_until_s", "f8"),
        ("checked_s", "f8"),
        ("credit_s", "f8", 3),  # seconds of travel in hand: across, up, down
        ("footing_y", "f8"), ("footing_s", "f8"),  # where and when it last had something to stand on
        ("stalled_s", "f8"),  # since when its moves have led into unloaded terrain; else infinity
        # Interest: the column that it was in at the last pass.
        ("seen", "?"), ("seen_cx", "i4"), ("seen_cz", "i4"),
        # The window last declared to it; before the first, its radius is 0.
        ("radius", "i4"), ("view_cx", "i4"), ("view_cz", "i4"), ("view_section", "i4"),
        ("asked_radius", "i4"), ("mode", "u1"), ("ring_x", "i4"), ("ring_z", "i4"),
        ("is_owed", "?"), ("unreported", "i4"),
    ],
    align=True,
)  # fmt: skip
SUIT = np.dtype(
    [
        ("oxygen", "f4"), ("hunger", "f4"), ("energy", "f4"),
        ("most_oxygen", "f4"), ("armour", "f4"), ("extractor", "f4"),
        ("mortal", "?"), ("cloaked", "?"),
        ("sheltered", "?"),  # at a helm or in a station, which is as good as aboard
        # Its surroundings when they were last looked at.
        ("aboard", "?"), ("breathing", "?"), ("in_fumes", "?"), ("heat", "f4"),
        ("guarded_s", "f8"),  # until when a companion keeps machines away
        ("told", "i2", 6),  # the fields of its last `vitals`
    ],
    align=True,
)  # fmt: skip
MIND = np.dtype(
    [
        ("breed", "i4"),
        ("nearest", "u4"),  # the handle of the nearest player at the last look
        ("target", "u4"),  # the handle of whom it hunts, flees from or follows; else 0
        ("fleeing", "?"), ("walking", "?"),
        ("home_x", "f8"), ("home_z", "f8"),
        # Until when it keeps its target, ignores players, stands still, keeps its course, cannot bite, is untameable.
        ("target_s", "f8"), ("resting_s", "f8"), ("still_s", "f8"), ("course_s", "f8"), ("bite_s", "f8"),
        ("wary_s", "f8"),
    ],
    align=True,
)  # fmt: skip
_POSE = ["x", "y", "z", "yaw", "pitch"]


class Entities:
    """A slot is an entity's id on the wire. It is used again only after viewers have been told that it vanished."""

    def __init__(self) -> None:
        self._all: Records = np.zeros(64, ENTITY)
        self.records = self._all[:0]
        """Every slot that has been in use. Adding an entity may replace the array."""
        self.suits: Records = np.zeros(64, SUIT)
        self.minds: Records = np.zeros(64, MIND)
        """Both by slot too: the one for players, the other for creatures."""
        self.labels: dict[int, tuple[str, str]] = {}
        """By slot, the name and model that it appears with."""
        self.trailers: dict[int, bytes] = {}
        """By slot, what follows its `appear`."""
        self._poses = self._all[_POSE]
        self._free: list[int] = []
        self._vanishing: list[int] = []
        self._vanished: list[int] = []
        self._added = 0

    def add(self, position: Point, yaw: float, pitch: float, kind: int, name: str, model: str = "") -> int:
        if self._free:
            slot = heapq.heappop(self._free)
        else:
            slot = len(self.records)
            self._all, self.suits, self.minds = (with_row(each, slot) for each in (self._all, self.suits, self.minds))
            self.records, self._poses = self._all[: slot + 1], self._all[_POSE]
        self._added += 1
        self.records[slot] = self.suits[slot] = self.minds[slot] = 0
        self.labels[slot] = name, model
        self.trailers.pop(slot, None)
        record = self.records[slot]
        record["handle"] = (self._added % SLOT_MASK + 1) << 16 | slot
        record["x"], record["y"], record["z"] = position
        record["yaw"], record["pitch"], record["kind"] = yaw, pitch, kind
        return slot

    def remove(self, slot: int) -> None:
        self.records[slot]["handle"] = 0
        self._vanishing.append(slot)

    def move(self, slot: int, position: Point, tick: int) -> None:
        record = self.records[slot]
        record["x"], record["y"], record["z"], record["moved_tick"] = *position, tick

    def slots_of(self, *kinds: int) -> NDArray[np.int64]:
        found = self.records["kind"]
        return np.flatnonzero(np.logical_or.reduce([found == kind for kind in kinds]) & (self.records["handle"] != 0))

    def within(self, slots: NDArray[np.int64], torus: Torus, point: Point, blocks: float) -> list[int]:
        """Nearest first."""
        x, y, z = (self.records[axis][slots] for axis in "xyz")
        dx = (x - point[0] + torus.width / 2) % torus.width - torus.width / 2
        dz = (z - point[2] + torus.depth / 2) % torus.depth - torus.depth / 2
        squares = dx * dx + (y - point[1]) ** 2 + dz * dz
        near = np.flatnonzero(squares <= blocks * blocks)
        return cast(list[int], slots[near[squares[near].argsort()]].tolist())

    def recycle(self) -> None:
        """Call after a pass of interest."""
        # Not those of this pass, who may have messages in the outbox that a newcomer could still be added to.
        for slot in self._vanished:
            heapq.heappush(self._free, slot)
        self._vanished, self._vanishing = self._vanishing, []

    def pose(self, slot: int) -> tuple[float, float, float, float, float]:
        """x, y, z, yaw, pitch."""
        return cast(tuple[float, float, float, float, float], self._poses.item(slot))

    def position(self, slot: int) -> Point:
        return self.pose(slot)[:3]


@inline_kernel
def short_way(offset: int, span: int) -> int:
    """An offset on a ring of `span` columns, brought into [-span / 2, span / 2)."""
    return (offset + span // 2) % span - span // 2
