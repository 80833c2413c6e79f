"""Pairs each of some entities with the nearest of some others."""

import numpy as np
from numpy.typing import NDArray

from shared.kernels import kernel
from world_shard.sim.entities import Records

Slots = NDArray[np.int64]


@kernel
def nearest(records: Records, slots: Slots, others: Slots, width: int, depth: int) -> tuple[Slots, NDArray[np.float64]]:
    """For each of `slots`, a slot of `others` and the blocks to it; infinity if there are none."""
    found, blocks = np.zeros(len(slots), np.int64), np.full(len(slots), np.inf)
    xs, ys, zs = records["x"][others], records["y"][others], records["z"][others]
    for n in range(len(slots)):
        body = records[slots[n]]
        for k in range(len(others)):
            dx, dz = abs(xs[k] - body["x"]), abs(zs[k] - body["z"])
            square = min(dx, width - dx) ** 2 + (ys[k] - body["y"]) ** 2 + min(dz, depth - dz) ** 2
            if square < blocks[n]:
                found[n], blocks[n] = others[k], square
    return found, np.sqrt(blocks)
