"""Carves a river into the land: level reaches, each held in by its banks and falling into the next.

A river is an array of nodes from its spring down. The water between two nodes stands at the lower one's level.
"""

import math

import numpy as np

from shared.kernels import inline_kernel, kernel
from worldgen.noise import Floats, Ints, Traits, ease
from worldgen.pads import short_way

X, Z, LEVEL, RADIUS = range(4)
"""What a node holds. LEVEL is the y of the topmost water, and RADIUS is in hundredths of a block."""
POOL_RADIUS = 640
RIVER_REACH = 18
"""The widest pool, its bank and the slope back to the land."""
_BANK, _SLOPE = 1.2, 10.0
_HOLD = 2.3
"""A fall stands one cell beyond the water that feeds it, so its banks are up to two cells from that water."""
_NODE_SPACING = 9


@kernel
def lies_near(traits: Traits, places: Ints, x: int, z: int, reach: int) -> bool:
    """places: rows that begin with an x and a z, each less than a lap from 0."""
    width, depth = traits["width"], traits["depth"]
    x, z = x % width, z % depth
    for n in range(len(places)):
        # Within two laps there is no need to divide, which would cost more than all the rest.
        dx, dz = abs(abs(places[n, X] - x) - width), abs(abs(places[n, Z] - z) - depth)
        dx, dz = min(dx, width - dx), min(dz, depth - dz)
        if dx * dx + dz * dz < reach * reach:
            return True
    return False


@inline_kernel
def carve_river(traits: Traits, nodes: Ints, heights: Floats, levels: Ints, x0: int, z0: int) -> bool:
    """Reshape a window's (X, Z) `heights` and `levels`, as `dig_ponds` does. Returns whether the river is near it."""
    size, sea = len(heights), traits["sea_level"]
    if not lies_near(traits, nodes, x0 + size // 2, z0 + size // 2, size * 3 // 4 + RIVER_REACH + _NODE_SPACING):
        return False
    # For each cell, of the nearest reach: how far away its water is, its number, and how far along it the cell lies.
    shores, reaches = np.full((size, size), _BANK + _SLOPE), np.full((size, size), -1, np.int64)
    alongs, holds = np.empty((size, size)), np.full((size, size), sea, np.int64)
    for n in range(len(nodes) - 1):
        ax, az = short_way(nodes[n, X] - x0, traits["width"]), short_way(nodes[n, Z] - z0, traits["depth"])
        dx, dz = nodes[n + 1, X] - nodes[n, X], nodes[n + 1, Z] - nodes[n, Z]
        radius, widening = nodes[n, RADIUS] / 100, (nodes[n + 1, RADIUS] - nodes[n, RADIUS]) / 100
        per_length, level = 1.0 / (dx * dx + dz * dz), nodes[n + 1, LEVEL]
        reach = int(radius + widening + _BANK + _SLOPE) + 1
        for x in range(max(0, ax + min(dx, 0) - reach), min(size, ax + max(dx, 0) + reach + 1)):
            for z in range(max(0, az + min(dz, 0) - reach), min(size, az + max(dz, 0) + reach + 1)):
                along = min(max(((x - ax) * dx + (z - az) * dz) * per_length, 0.0), 1.0)
                off_x, off_z = x - ax - along * dx, z - az - along * dz
                shore = math.sqrt(off_x * off_x + off_z * off_z) - radius - widening * along
                if shore < _HOLD:
                    holds[x, z] = max(holds[x, z], level)
                if shore < shores[x, z]:
                    shores[x, z], reaches[x, z], alongs[x, z] = shore, n, along
    for x in range(size):
        for z in range(size):
            n = reaches[x, z]
            if n < 0:
                continue
            shore, level = shores[x, z], nodes[n + 1, LEVEL]
            if shore <= 0.0:
                shaped = level - min(0.5 - 0.8 * shore, 2.5)
            else:
                bank = nodes[n, LEVEL] + (level - nodes[n, LEVEL]) * alongs[x, z] + 0.5
                shaped = bank + (heights[x, z] - bank) * ease((shore - _BANK) / _SLOPE)
            # Where it has come down to the sea's level, the sea holds it.
            heights[x, z] = shaped if level > sea else min(shaped, heights[x, z])
            if shore > 0.0 and holds[x, z] > sea:
                heights[x, z] = max(heights[x, z], holds[x, z] + 0.5)
            if shore < _BANK:
                levels[x, z] = level
    return True


@kernel
def fall_top(ground: Ints, levels: Ints, x: int, z: int) -> int:
    """The y of the topmost liquid in a wet cell, once its neighbours have spilt into it."""
    top: int = levels[x, z]
    for i, j in ((x - 1, z), (x + 1, z), (x, z - 1), (x, z + 1)):
        if levels[i, j] > ground[i, j]:
            top = max(top, levels[i, j])
    return top
