"""Looks in the occupancy for room to set a ship down."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MAX_Y, MIN_Y, Spot
from shared.kernels import kernel
from world_shard.sim.occupancy import OPEN, SOLID, Cells, probe, surface_under

Ints = NDArray[np.int32]

SEARCH_BLOCKS = 40
_MARGIN = 10
"""More than half a ship, and its doorstep."""
_LONGEST_LEGS = 4


@kernel
def is_clear(cells: Cells, spots: Ints) -> bool:
    """spots: (n, 3) of x, y, z."""
    for n in range(len(spots)):  # noqa: SIM110
        if probe(cells, int(spots[n, 0]), int(spots[n, 1]), int(spots[n, 2])) != OPEN:
            return False
    return True


@kernel
def _bears(heights: Ints, i: int, k: int, y: int, low: Spot, high: Spot) -> bool:
    for x in range(i + low[0], i + high[0] + 1):
        for z in range(k + low[2], k + high[2] + 1):
            if not y - _LONGEST_LEGS <= heights[x, z] <= y:
                return False
    return True


@kernel
def find_open_ground(
    cells: Cells, x: int, z: int, low: Spot, high: Spot, doorstep: tuple[int, int], barred: Ints
) -> tuple[bool, int, int, int]:
    """Whether there is a berth under open sky, and the one whose doorstep is nearest to x, z. It is not wrapped.

    low, high, doorstep: of the ship. barred: (n, 4) of the least x and z and the greatest, as offsets from x, z.
    """
    half = SEARCH_BLOCKS + _MARGIN
    heights = np.empty((2 * half + 1, 2 * half + 1), np.int32)
    for i, k in np.ndindex(heights.shape):
        y = surface_under(cells, x + i - half, MAX_Y - 1, z + k - half)
        heights[i, k] = y if probe(cells, x + i - half, y - 1, z + k - half) == SOLID else 2 * MAX_Y
    for n in range(len(barred)):
        for i in range(max(barred[n, 0] + half, 0), min(barred[n, 2] + half + 1, len(heights))):
            for k in range(max(barred[n, 1] + half, 0), min(barred[n, 3] + half + 1, len(heights))):
                heights[i, k] = 2 * MAX_Y
    best, found = 1 << 30, (False, 0, 0, 0)
    for i in range(_MARGIN, len(heights) - _MARGIN):
        for k in range(_MARGIN, len(heights) - _MARGIN):
            y = int(heights[i + doorstep[0], k + doorstep[1]])
            gap = (i + doorstep[0] - half) ** 2 + (k + doorstep[1] - half) ** 2
            if gap < best and MIN_Y < y < MAX_Y - high[1] and _bears(heights, i, k, y, low, high):
                best, found = gap, (True, x + i - half, y, z + k - half)
    return found
