"""Cave mouths: a rocky ramp down to a face in which a cave opens.

A mouth is a row of the x and z of the cave's first cell, the y of its floor, and the way out along x and z.
"""

import math

import numpy as np

from shared.kernels import inline_kernel
from worldgen.noise import Floats, Ints, Traits, ease
from worldgen.pads import short_way

MOUTH_REACH = 24
FACE_REACH = 9
"""Within this of a mouth, caves may open sideways."""
_FADE = 8.0


@inline_kernel
def dig_mouths(traits: Traits, mouths: Ints, heights: Floats, x0: int, z0: int) -> Ints:
    """Lower a window's (X, Z) `heights`. Returns how many blocks were cut from each cell."""
    size = len(heights)
    cuts = np.zeros((size, size), np.int64)
    for n in range(len(mouths)):
        mx, mz = short_way(mouths[n, 0] - x0, traits["width"]), short_way(mouths[n, 1] - z0, traits["depth"])
        floor, out_x, out_z = mouths[n, 2] + 0.5, mouths[n, 3], mouths[n, 4]
        for x in range(max(0, mx - MOUTH_REACH), min(size, mx + MOUTH_REACH + 1)):
            for z in range(max(0, mz - MOUTH_REACH), min(size, mz + MOUTH_REACH + 1)):
                along, across = (x - mx) * out_x + (z - mz) * out_z, (x - mx) * out_z - (z - mz) * out_x
                # The face curves forward on both sides.
                if along < 1 + across * across // 14:
                    continue
                ramp = floor + 0.65 * max(0, along - 2) + 0.13 * across * across
                fade = ease((math.sqrt(along * along + across * across) - MOUTH_REACH + _FADE) / _FADE)
                cut = (heights[x, z] - ramp) * (1.0 - fade)
                if cut > 0.0:
                    heights[x, z] -= cut
                    cuts[x, z] = int(cut)
    return cuts
