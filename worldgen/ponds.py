"""Ponds: level pools above the sea, each held in by a bank of its own."""

import math

from shared.kernels import inline_kernel
from worldgen.land import land_heights
from worldgen.mouths import MOUTH_REACH
from worldgen.noise import STEP, Floats, Ints, Traits, ease, fraction, lattice, scatter, spread
from worldgen.pads import height_range, near_pad
from worldgen.rivers import RIVER_REACH, lies_near
from worldgen.yards import near_yard

POND_DEPTH = 5
POND_REACH = 26
"""The widest pond (radius 11, and 35 % more in a lobe), its bank and the slope back to the land."""
_BANK, _SLOPE = 3.0, 8.0
_MOST_UNEVEN = 9.0


@inline_kernel
def dig_ponds(traits: Traits, river: Ints, mouths: Ints, heights: Floats, levels: Ints, x0: int, z0: int) -> None:
    """Lower a window's (X, Z) `heights` into ponds, and raise `levels`, the y of the topmost liquid, over them."""
    size = len(heights)
    ponds = scatter(traits, traits["pond_grid"], x0, z0, size)
    for n in range(len(ponds)):
        pond_x, pond_z, bits = ponds[n, 0], ponds[n, 1], ponds[n, 2]
        x, z = x0 + pond_x, z0 + pond_z
        if (
            near_pad(traits, x, z)
            or near_yard(traits, x, z, POND_REACH)
            or lies_near(traits, river, x, z, POND_REACH + RIVER_REACH + STEP)
            or lies_near(traits, mouths, x, z, POND_REACH + MOUTH_REACH)
        ):
            continue
        # The pond surveys its own site, so that every column that it touches agrees on its level.
        half = STEP * (2 + (bits >> 31))
        corner_x, corner_z = x0 + pond_x // STEP * STEP - half, z0 + pond_z // STEP * STEP - half
        low, high = height_range(land_heights(traits, corner_x, corner_z, 2 * half))
        level = math.floor(low)
        if level <= traits["sea_level"] or high - low > _MOST_UNEVEN:
            continue
        radius = half - 1.0 - 3.0 * fraction(bits)
        deepest = min(POND_DEPTH, 0.55 * radius)
        lobes = spread(lattice(traits, traits["lobes"], x0, z0, size))
        for x in range(max(0, pond_x - POND_REACH), min(size, pond_x + POND_REACH)):
            for z in range(max(0, pond_z - POND_REACH), min(size, pond_z + POND_REACH)):
                edge = radius * (1.0 + min(max(0.5 * lobes[x, z], -0.35), 0.35))
                distance = math.sqrt((x - pond_x) * (x - pond_x) + (z - pond_z) * (z - pond_z))
                if distance < edge:
                    heights[x, z] = level - deepest * (1.0 - distance * distance / (edge * edge))
                elif distance < edge + _BANK + _SLOPE:
                    wild = ease((distance - edge - _BANK) / _SLOPE)
                    heights[x, z] = level + 0.5 + (heights[x, z] - level - 0.5) * wild
                if distance < edge + 1.2:
                    levels[x, z] = level
