"""Everything that moves, as one numpy record array that kernels work on in bulk."""

import heapq
from typing import cast

import numpy as np
from numpy.typing import NDArray

from shared.geometry import Point
from shared.kernels import inline_kernel
from shared.link import SLOT_MASK
from world_shard.sim.tables import with_row

Records = NDArray[np.void]

ENTITY = np.dtype(
    [
        ("handle", "u4"),  # 0 while the slot is free
        ("x", "f8"), ("y", "f8"), ("z", "f8"), ("yaw", "f4"), ("pitch", "f4"),
        ("moved_tick", "i8"),
        ("unsaved", "?"),  # has moved since its place was last saved
        # Movement checks.
        ("frozen", "?"),
        ("adrift", "?"),  # its saved place may be old, so the way from there is not checked
        ("snaps", "u4"),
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
_POSE = ["x", "y", "z", "yaw", "pitch"]


class Entities:
    """A slot is an entity's id on the wire. It is used again only after viewers have been told that it vanished."""

    def __init__(self) -> None:
        self._all: Records = np.zeros(64, ENTITY)
        self.records = self._all[:0]
        """Every slot that has been in use. Adding an entity may replace the array."""
        self._poses = self._all[_POSE]
        self._free: list[int] = []
        self._vanishing: list[int] = []
        self._vanished: list[int] = []
        self._added = 0

    def add(self, position: Point, yaw: float, pitch: float) -> int:
        if self._free:
            slot = heapq.heappop(self._free)
        else:
            slot = len(self.records)
            self._all = with_row(self._all, slot)
            self.records, self._poses = self._all[: slot + 1], self._all[_POSE]
        self._added += 1
        self.records[slot] = np.zeros((), ENTITY)
        record = self.records[slot]
        record["handle"] = (self._added % SLOT_MASK + 1) << 16 | slot
        record["x"], record["y"], record["z"] = position
        record["yaw"], record["pitch"] = yaw, pitch
        return slot

    def remove(self, slot: int) -> None:
        self.records[slot]["handle"] = 0
        self._vanishing.append(slot)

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
