"""What each client holds of the terrain, is still owed, and has yet to report on, as arrays that kernels work on."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MAX_SECTION, MIN_SECTION, disc
from shared.kernels import inline_kernel
from shared.protocol.limits import MAX_RADIUS, MAX_UNREPORTED
from world_shard.sim.tables import with_row

Bytes = NDArray[np.uint8]

MIXED, INLINE, ANNOUNCED, PULLED = range(4)
_MODES = {"mixed": MIXED, "inline": INLINE, "announced": ANNOUNCED, "pulled": PULLED}

SECTIONS = MAX_SECTION - MIN_SECTION
FLAGS, WANTED, SENT = 0, 8, 8 + SECTIONS // 8
"""Where the parts of a pane begin. The last two hold a bit for each section, from MIN_SECTION up."""
UNPUBLISHED, WANTS, WANTS_SURFACE = 1, 2, 4
"""Flags: its `column` is owed; some section may be; all from the surface up are wanted, wherever that lies."""
PANE_BYTES = SENT + SECTIONS // 8

DISC = np.array(disc(MAX_RADIUS), np.int32)
"""Nearest first, so every smaller disc is a beginning of it."""


class Views:
    """By slot. The rest of a view is in its entity's record."""

    def __init__(self) -> None:
        self.panes: Bytes = np.zeros((0, (2 * MAX_RADIUS + 1) ** 2, PANE_BYTES), np.uint8)
        """One for each column of the window. They form a ring, so that a step moves none of them."""
        self.offered: NDArray[np.int32] = np.zeros((0, MAX_UNREPORTED), np.int32)
        """The shelf numbers of announced blobs that await a report, which keeps them through edits and evictions."""
        self.next_turn = 0
        self.scratch: Bytes = np.empty(1 << 18, np.uint8)
        """For a kernel's messages. Its size bounds them."""

    def open(self, record: np.void, slot: int, radius: int, mode: str) -> None:
        record["asked_radius"], record["mode"] = radius, _MODES[mode]
        self.panes, self.offered = with_row(self.panes, slot), with_row(self.offered, slot)


@inline_kernel
def pane_of(record: np.void, dx: int, dz: int) -> int:
    side: int = 2 * record["radius"] + 1
    x: int = (record["ring_x"] + dx) % side
    z: int = (record["ring_z"] + dz) % side
    return x * side + z


@inline_kernel
def has_bit(panes: Bytes, slot: int, pane: int, part: int, level: int) -> bool:
    """level: a section less MIN_SECTION."""
    return bool(panes[slot, pane, part + (level >> 3)] >> (level & 7) & 1)


@inline_kernel
def set_bit(panes: Bytes, slot: int, pane: int, part: int, level: int) -> None:
    panes[slot, pane, part + (level >> 3)] |= 1 << (level & 7)
