"""Landing pads: where they lie, and how the land is levelled for them."""

import math
from dataclasses import dataclass

import numpy as np

from shared.geometry import Torus
from shared.kernels import kernel
from worldgen.dice import Dice
from worldgen.land import land_heights
from worldgen.noise import STEP, Floats, Traits, ease

PAD_RADIUS = 8
"""A pad's floor is the cells with dx² + dz² <= PAD_RADIUS²."""
APRON_RADIUS = 12
"""Level and bare ground, out to beyond the corners of the square round the floor."""
BLEND_RADIUS = 30
FAR = 64
"""No pad has any effect from this distance on."""
MAX_PADS = 16

_PAD_SPACING = 2 * BLEND_RADIUS + 4
_SEARCH_STEP, _SEARCH_RINGS = 24, 10
_RING_COST = 2.0
"""A site one ring further out is worth it if it is this many blocks more level."""


@dataclass(frozen=True, slots=True)
class Pad:
    """The middle block of a pad's floor. One stands on it at y + 1."""

    x: int
    y: int
    z: int


def place_pads(traits: Traits, torus: Torus, count: int, dice: Dice) -> tuple[Pad, ...]:
    """Choose the sites and enter them in `traits`: the first near (0, 0), the others spread round the globe."""
    pads = []
    for n in range(count):
        # Even steps in x and golden-ratio steps in z cover the torus evenly for any count.
        x = int(torus.width * (n + dice.between(-0.2, 0.2)) / count) if n else 0
        z = int(torus.depth * (n * 0.618034 % 1))
        pad = Pad(*torus.wrap_spot(*_find_site(traits, x - x % STEP, z - z % STEP, 2 * APRON_RADIUS, STEP)))
        traits["pads"][n] = pad.x, pad.y, pad.z
        traits["pad_count"] = n + 1
        pads.append(pad)
    return tuple(pads)


@kernel
def short_way(offset: int, period: int) -> int:
    return (offset + period // 2) % period - period // 2


@kernel
def near_pad(traits: Traits, x: int, z: int) -> bool:
    """Whether land that is reshaped round x, z, as far as a pad's own blend, could touch what a pad has levelled."""
    for n in range(traits["pad_count"]):
        dx = short_way(traits["pads"][n, 0] - x, traits["width"])
        dz = short_way(traits["pads"][n, 2] - z, traits["depth"])
        if dx * dx + dz * dz < _PAD_SPACING * _PAD_SPACING:
            return True
    return False


@kernel
def height_range(heights: Floats) -> tuple[float, float]:
    low = high = heights[0, 0]
    for x in range(len(heights)):
        for z in range(len(heights)):
            low, high = min(low, heights[x, z]), max(high, heights[x, z])
    return low, high


@kernel
def _find_site(traits: Traits, x0: int, z0: int, survey: int, probe: int) -> tuple[int, int, int]:
    """The best site in rings round a place: dry, level and near. In open sea, the shallowest becomes an island.

    survey, probe: the sizes of the window that judges a site, and of the one that cheaply rules it out.
    """
    dry = traits["sea_level"] + 2
    best, site = math.inf, (x0, dry, z0)
    for ring in range(_SEARCH_RINGS + 1):
        for i in range(-ring, ring + 1):
            for j in range(-ring, ring + 1, 1 if abs(i) == ring else 2 * ring):
                x, z = x0 + i * _SEARCH_STEP, z0 + j * _SEARCH_STEP
                if _RING_COST * ring >= best or near_pad(traits, x, z):
                    continue
                middle = land_heights(traits, x, z, probe)[0, 0]
                cost = _RING_COST * ring + (30.0 + dry - middle if middle < dry else 0.0)
                if cost >= best:
                    continue
                if middle >= dry:
                    low, high = height_range(land_heights(traits, x - survey // 2, z - survey // 2, survey))
                    cost += high - low + (6.0 if low < dry - 1 else 0.0)
                if cost < best:
                    best, site = cost, (x, max(math.floor(middle), dry), z)
    return site


@kernel
def level_pads(traits: Traits, heights: Floats, x0: int, z0: int) -> Floats:
    """Level a window's (X, Z) heights round every pad. Returns each cell's distance from a pad, at most FAR."""
    size = len(heights)
    distances = np.full((size, size), float(FAR))
    pads, half = traits["pads"], size // 2
    for n in range(traits["pad_count"]):
        pad_x = short_way(pads[n, 0] - x0 - half, traits["width"]) + half
        pad_z = short_way(pads[n, 2] - z0 - half, traits["depth"]) + half
        for x in range(max(0, pad_x - FAR), min(size, pad_x + FAR)):
            for z in range(max(0, pad_z - FAR), min(size, pad_z + FAR)):
                distance = math.sqrt((x - pad_x) * (x - pad_x) + (z - pad_z) * (z - pad_z))
                distances[x, z] = min(distances[x, z], distance)
                if distance < BLEND_RADIUS:
                    level = pads[n, 1] + 0.5
                    wild = ease((distance - APRON_RADIUS) / (BLEND_RADIUS - APRON_RADIUS))
                    heights[x, z] = level + (heights[x, z] - level) * wild
    return distances
