"""Slides all windows at once, and notes in their panes what each client wants."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MAX_SECTION, MIN_SECTION
from shared.kernels import inline_kernel, kernel
from world_shard.sim.entities import PLAYER, Records, short_way
from world_shard.sim.grid import Ints
from world_shard.sim.packing_kernels import put_start
from world_shard.sim.shelf import GROUND
from world_shard.sim.views import (
    ANNOUNCED,
    FLAGS,
    INLINE,
    PANE_BYTES,
    PULLED,
    UNPUBLISHED,
    WANTED,
    WANTS,
    WANTS_SURFACE,
    Bytes,
    pane_of,
    set_bit,
)

Wants = list[tuple[int, int, int]]
_LONGEST_WINDOW_BYTES = 10


@inline_kernel
def _want(panes: Bytes, slot: int, pane: int, first: int, last: int) -> None:
    panes[slot, pane, FLAGS] |= WANTS
    for section in range(max(first, MIN_SECTION), min(last + 1, MAX_SECTION)):
        set_bit(panes, slot, pane, WANTED, section - MIN_SECTION)


@kernel
def slide(
    records: Records, panes: Bytes, disc: Ints, column_rows: Ints, announced_radius: int, tag: int
) -> tuple[Bytes, NDArray[np.uint32], NDArray[np.uint16], Wants]:
    """Returns the `window` messages, their sizes and their slots; and cx, cz and distance of columns to load."""
    across, deep = column_rows.shape
    data = np.empty(_LONGEST_WINDOW_BYTES * len(records), np.uint8)
    sizes, slots = np.empty(len(records), np.uint32), np.empty(len(records), np.uint16)
    wants = [(0, 0, 0) for _ in range(0)]
    written = told = 0
    for slot in range(len(records)):
        record = records[slot]
        cx, cz = int(np.floor(record["x"] / 16)), int(np.floor(record["z"] / 16))
        section, is_new = int(np.floor(record["y"] / 16)), record["radius"] == 0
        has_moved = is_new or cx != record["view_cx"] or cz != record["view_cz"]
        if record["handle"] == 0 or record["kind"] != PLAYER or not (has_moved or section != record["view_section"]):
            continue
        radius = record["radius"] = record["asked_radius"]
        step_x, step_z = short_way(cx - record["view_cx"], across), short_way(cz - record["view_cz"], deep)
        record["ring_x"] = (record["ring_x"] + step_x) % (2 * radius + 1)
        record["ring_z"] = (record["ring_z"] + step_z) % (2 * radius + 1)
        record["view_cx"], record["view_cz"], record["view_section"], record["is_owed"] = cx, cz, section, True
        if has_moved:
            end = put_start(data, written, tag, 3, cx, cz, radius)
            sizes[told], slots[told] = end - written, slot
            written, told = end, told + 1
        unasked = WANTS | WANTS_SURFACE if record["mode"] == INLINE or record["mode"] == ANNOUNCED else 0
        for n in range(len(disc)):
            dx, dz = disc[n, 0], disc[n, 1]
            if dx * dx + dz * dz > radius * radius:
                break
            if is_new or (dx + step_x) ** 2 + (dz + step_z) ** 2 > radius * radius:
                pane, x, z = pane_of(record, dx, dz), (cx + dx) % across, short_way(cz + dz, deep)
                for byte in range(PANE_BYTES):
                    panes[slot, pane, byte] = 0
                panes[slot, pane, FLAGS] = UNPUBLISHED | unasked
                if column_rows[x, z] == 0:
                    wants.append((x, z, int(np.sqrt(dx * dx + dz * dz))))
            if record["mode"] != PULLED and dx * dx + dz * dz <= announced_radius * announced_radius:
                pane = pane_of(record, dx, dz)
                panes[slot, pane, FLAGS] |= WANTS_SURFACE
                _want(panes, slot, pane, section - 1, section + 1)
    return data[:written], sizes[:told], slots[:told], wants


@kernel
def note_pull(
    records: Records, slot: int, panes: Bytes, ranges: Ints, column_rows: Ints, levels: Ints, depth: int
) -> None:
    """ranges: (n, 4) of cx, cz, first, last. Those outside the window are passed over: it may have slid since."""
    record = records[slot]
    across, deep = column_rows.shape
    for n in range(len(ranges) if record["radius"] else 0):
        cx, cz = ranges[n, 0], ranges[n, 1]
        dx, dz = short_way(cx - record["view_cx"], across), short_way(cz - record["view_cz"], deep)
        if 0 <= cx < across and cz == short_way(cz, deep) and dx * dx + dz * dz <= record["radius"] ** 2:
            pane = pane_of(record, dx, dz)
            if not panes[slot, pane, FLAGS] & UNPUBLISHED:
                lowest = min(levels[column_rows[cx, cz], GROUND], record["view_section"]) - depth
                _want(panes, slot, pane, max(ranges[n, 2], lowest), ranges[n, 3])
                record["is_owed"] = True
