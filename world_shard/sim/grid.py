"""Finds entities by column without looking at all of them: a linked list for each column of the world."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import ColumnKey, Torus, disc
from shared.kernels import kernel
from world_shard.sim.entities import Records, short_way

Heads = NDArray[np.int32]
Ints = NDArray[np.int32]


class Grid:
    """Scratch space for kernels, which leave it empty again. A cell holds 1 + the first slot in that column."""

    def __init__(self, torus: Torus) -> None:
        self.heads: Heads = np.zeros(torus.columns, np.int32)


@kernel
def link_up(heads: Heads, cx: Ints, cz: Ints, included: NDArray[np.bool_]) -> Ints:
    """Fill `heads`. Returns for each slot 1 + the next one in its column, or 0."""
    nexts = np.zeros(len(cx), np.int32)
    for slot in range(len(cx) - 1, -1, -1):
        if included[slot]:
            nexts[slot] = heads[cx[slot], cz[slot]]
            heads[cx[slot], cz[slot]] = slot + 1
    return nexts


@kernel
def unlink(heads: Heads, cx: Ints, cz: Ints) -> None:
    for slot in range(len(cx)):
        heads[cx[slot], cz[slot]] = 0


def watchers(grid: Grid, records: Records, keys: list[ColumnKey]) -> tuple[NDArray[np.uint32], NDArray[np.uint16]]:
    """For each column, how many have it in their window; and their slots, back to back."""
    radius = int(records["radius"].max(initial=0))
    return _watchers(grid.heads, records, np.array(keys, np.int32), np.array(disc(radius), np.int32))


@kernel
def _watchers(
    heads: Heads, records: Records, keys: Ints, offsets: Ints
) -> tuple[NDArray[np.uint32], NDArray[np.uint16]]:
    across, deep = heads.shape
    cx, cz = records["view_cx"].copy(), records["view_cz"].copy()
    nexts = link_up(heads, cx, cz, (records["handle"] != 0) & (records["radius"] > 0))
    counts = np.zeros(len(keys), np.uint32)
    audience = np.empty(len(keys) * len(records), np.uint16)
    total = 0
    for n in range(len(keys)):
        for k in range(len(offsets)):
            dx, dz = offsets[k, 0], offsets[k, 1]
            slot = heads[(keys[n, 0] + dx) % across, short_way(keys[n, 1] + dz, deep)] - 1
            while slot >= 0:
                if dx * dx + dz * dz <= records[slot]["radius"] ** 2:
                    audience[total] = slot
                    total += 1
                    counts[n] += 1
                slot = nexts[slot] - 1
    unlink(heads, cx, cz)
    return counts, audience[:total]


@kernel
def watched_columns(records: Records, across: int, deep: int) -> NDArray[np.bool_]:
    """(cx, cz): whether the column is in anybody's window."""
    watched = np.zeros((across, deep), np.bool_)
    for slot in range(len(records)):
        record = records[slot]
        radius = record["radius"]
        if record["handle"] and radius:
            for dx in range(-radius, radius + 1):
                for dz in range(-radius, radius + 1):
                    if dx * dx + dz * dz <= radius * radius:
                        watched[(record["view_cx"] + dx) % across, (record["view_cz"] + dz) % deep] = True
    return watched
