"""Veins of ore and buried caches in the rock of one chunk."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from shared.geometry import SECTION
from shared.kernels import kernel
from worldgen.dice import Dice
from worldgen.noise import Traits, fraction, hash_cell, mix
from worldgen.surface import GROUND, SOIL_TOP

VEIN_SHAPES, VEIN_CELLS = 32, 40
_VEIN_SPAN = 9
"""Every vein fits a cube of this side."""
_PLAY = SECTION - _VEIN_SPAN + 1
_CACHE_DEPTH = 8


@cache
def vein_shapes() -> NDArray[np.int8]:
    """(shape, cell, xyz): each vein is the cells nearest to a short line of some slant."""
    x, y, z = cells = np.indices((_VEIN_SPAN,) * 3).reshape(3, -1)
    dice, middle, shapes = Dice(0, "veins"), _VEIN_SPAN // 2, []
    for _ in range(VEIN_SHAPES):
        ax, ay, az = dice.between(-3, 3), dice.between(-2, 2), dice.between(-3, 3)
        dx, dy, dz = (axis - middle - dice.between(-0.5, 0.5) for axis in (x, y, z))
        along = np.clip((dx * ax + dy * ay + dz * az) / (ax * ax + ay * ay + az * az), -1, 1)
        dx, dy, dz = dx - along * ax, dy - along * ay, dz - along * az
        nearest = np.argsort(dx * dx + dy * dy + dz * dz, kind="stable")[:VEIN_CELLS]
        shapes.append(cells.T[np.sort(nearest)])
    return np.array(shapes, np.int8)


@kernel
def lay_ores(traits: Traits, cells: NDArray[np.int16], chunk: NDArray[np.int16], x0: int, y0: int, z0: int) -> None:
    """chunk: (X, Z, Y), whose lowest cell is at x0, y0, z0 (z0 in [0, depth)). cells: its column's plan.

    A vein lies wholly in one cube of its ore's grid. The grids are shifted against the chunks and against each other,
    so that veins cross chunk borders, and a chunk meets eight cubes of each.
    """
    veins, floor = traits["vein_shapes"], traits["band_level"] + 1
    # Last to first, so that the first ore wins where two veins meet.
    for ore in range(traits["ore_count"] - 1, -1, -1):
        salt, block = traits["ore_salts"][ore], traits["ore_blocks"][ore]
        least, most = traits["ore_depths"][ore, 0], traits["ore_depths"][ore, 1]
        for cube in range(8):
            i, j, k = (cube & 1) * SECTION, (cube >> 1 & 1) * SECTION, (cube >> 2) * SECTION
            cube_x, cube_z = 0 if x0 + i == traits["width"] else x0 + i, 0 if z0 + k == traits["depth"] else z0 + k
            cube_bits = hash_cell(mix(salt + y0 + j), cube_x, cube_z)
            for vein in range(int(traits["ore_veins"][ore] + fraction(cube_bits))):
                bits = mix(cube_bits + vein)
                vein_x = i - (salt & 15) + (bits & 255) % _PLAY
                vein_y = j - (salt >> 4 & 15) + (bits >> 8 & 255) % _PLAY
                vein_z = k - (salt >> 8 & 15) + (bits >> 16 & 255) % _PLAY
                if max(vein_x, max(vein_y, vein_z)) >= SECTION or min(vein_x, min(vein_y, vein_z)) <= -_VEIN_SPAN:
                    continue
                shape = (bits >> 24) % VEIN_SHAPES
                for n in range(VEIN_CELLS):
                    x, y, z = vein_x + veins[shape, n, 0], vein_y + veins[shape, n, 1], vein_z + veins[shape, n, 2]
                    if 0 <= x | y | z < SECTION:
                        below = cells[x & 15, z & 15, GROUND] - y0 - y
                        if max(least, cells[x & 15, z & 15, SOIL_TOP]) <= below <= most and y0 + y >= floor:
                            chunk[x & 15, z & 15, y & 15] = block

    bits = hash_cell(mix(traits["cache_salt"] + y0), x0, z0)
    x, z, y = bits >> 16 & 15, bits >> 20 & 15, bits >> 24 & 15
    if fraction(bits) < traits["cache_chance"] and floor <= y0 + y <= cells[x, z, GROUND] - _CACHE_DEPTH:
        chunk[x, z, y] = traits["cache_block"]
