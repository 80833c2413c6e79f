"""Yards: the levelled rectangles that structures stand on.

A row of `traits["yards"]` holds the x, y and z of a yard's corner, and its extent along x and z.
"""

import math

from shared.kernels import kernel
from worldgen.land import land_heights
from worldgen.noise import Boxed, Floats, Traits, ease
from worldgen.pads import APRON_RADIUS, FAR, height_range, short_way

MAX_YARDS = 17
YARD_BLEND = 16
"""How far beyond a yard the land is reshaped."""
_RIM = 1.5


@kernel
def survey_land(boxed: Boxed, x0: int, z0: int, size: int) -> tuple[float, float]:
    return height_range(land_heights(boxed[0], x0, z0, size))


@kernel
def near_yard(traits: Traits, x: int, z: int, reach: int) -> bool:
    """Whether land that is reshaped within `reach` of x, z could touch what a yard has levelled."""
    yards = traits["yards"]
    for n in range(traits["yard_count"]):
        half_x, half_z = yards[n, 3] // 2, yards[n, 4] // 2
        dx = abs(short_way(yards[n, 0] + half_x - x, traits["width"])) - half_x
        dz = abs(short_way(yards[n, 2] + half_z - z, traits["depth"])) - half_z
        if max(dx, dz) <= YARD_BLEND + reach:
            return True
    return False


@kernel
def level_yards(traits: Traits, heights: Floats, distances: Floats, x0: int, z0: int) -> None:
    """Level a window's (X, Z) heights round every yard.

    distances: each cell's from a pad. A yard counts as a pad's apron, so it is kept as bare and as solid.
    """
    size, yards = len(heights), traits["yards"]
    reach = FAR - APRON_RADIUS + 1
    for n in range(traits["yard_count"]):
        left, near = short_way(yards[n, 0] - x0, traits["width"]), short_way(yards[n, 2] - z0, traits["depth"])
        right, far, level = left + yards[n, 3] - 1, near + yards[n, 4] - 1, yards[n, 1] + 0.5
        for x in range(max(0, left - reach), min(size, right + reach + 1)):
            for z in range(max(0, near - reach), min(size, far + reach + 1)):
                dx, dz = max(0, max(left - x, x - right)), max(0, max(near - z, z - far))
                distance = math.sqrt(dx * dx + dz * dz)
                distances[x, z] = min(distances[x, z], distance + APRON_RADIUS - 1)
                if distance < YARD_BLEND:
                    heights[x, z] = level + (heights[x, z] - level) * ease((distance - _RIM) / (YARD_BLEND - _RIM))
