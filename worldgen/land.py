"""The height of the land as nature left it: continents, regional reliefs and a planet type's landform."""

import math

from shared.kernels import kernel
from worldgen.noise import Floats, Ints, Traits, ease, fraction, lattice, scatter, spread

RELIEFS = ("flat", "rolling", "hills", "canyons", "mountains")
FLAT, ROLLING, HILLS, CANYONS, MOUNTAINS = range(5)
LANDFORMS = ("none", "mesas", "dunes", "spires", "craters", "islands")
PLAIN, MESAS, DUNES, SPIRES, CRATERS, ISLANDS = range(6)


@kernel
def _relief(kind: int, detail: float) -> float:
    """Height in amplitudes."""
    if kind == FLAT:
        return 0.18 * detail
    if kind == ROLLING:
        return 0.55 * detail
    if kind == HILLS:
        return detail
    if kind == CANYONS:
        # The lines where noise is 0 wind on and on, which makes them gorges rather than pits.
        return 1.3 * (0.65 * ease((abs(detail) - 0.02) / 0.2) - 0.35 + 0.2 * detail)
    return 1.9 * (0.3 + 0.6 * detail + 0.3 * detail * abs(detail))


@kernel
def _raise_mesas(heights: Floats, form: Floats) -> None:
    for x in range(len(heights)):
        for z in range(len(heights)):
            f = form[x, z]
            scree = 4.0 * ease((f + 0.05) / 0.2)
            heights[x, z] += scree + 15.0 * ease((f - 0.14) / 0.04) + 12.0 * ease((f - 0.5) / 0.04)


@kernel
def _raise_dunes(traits: Traits, heights: Floats, form: Floats, x0: int, z0: int) -> None:
    # A whole number of crests along each axis, so that they meet themselves at the seams.
    width, depth, crests = traits["width"], traits["depth"], traits["crests"]
    for x in range(len(heights)):
        along = (x0 + x) % width * crests[0] / width
        for z in range(len(heights)):
            phase = along + (z0 + z) % depth * crests[1] / depth + 1.3 * form[x, z]
            phase -= math.floor(phase)
            # A long windward slope and a short lee.
            rise = phase / 0.7 if phase < 0.7 else (1.0 - phase) / 0.3
            heights[x, z] += (1.0 + 9.0 * ease(0.65 + form[x, z])) * rise * (0.5 + 0.5 * rise)


@kernel
def _raise_spires(heights: Floats, spires: Ints, reach: int) -> None:
    for n in range(len(spires)):
        radius = reach * (0.45 + 0.55 * fraction(spires[n, 2]))
        tall = radius * (2.5 + 2.5 * fraction(spires[n, 2] >> 16))
        for x in range(max(0, spires[n, 0] - reach), min(len(heights), spires[n, 0] + reach)):
            for z in range(max(0, spires[n, 1] - reach), min(len(heights), spires[n, 1] + reach)):
                dx, dz = x - spires[n, 0], z - spires[n, 1]
                inside = max(0.0, 1.0 - math.sqrt(dx * dx + dz * dz) / radius)
                heights[x, z] += tall * inside * (0.4 + 0.6 * inside)


@kernel
def _dig_craters(heights: Floats, craters: Ints, reach: int) -> None:
    for n in range(len(craters)):
        # What the impact threw out reaches 1.6 radii.
        radius = reach / 1.6 * (0.4 + 0.6 * fraction(craters[n, 2]))
        deep = 1.0 + 0.3 * radius
        for x in range(max(0, craters[n, 0] - reach), min(len(heights), craters[n, 0] + reach)):
            for z in range(max(0, craters[n, 1] - reach), min(len(heights), craters[n, 1] + reach)):
                dx, dz = x - craters[n, 0], z - craters[n, 1]
                radii = math.sqrt(dx * dx + dz * dz) / radius
                outside = max(0.0, (1.6 - radii) / 0.6)
                bowl = max(-0.7, 1.3 * radii * radii - 1.0)
                heights[x, z] += deep * min(bowl, 0.3 * outside * outside)


@kernel
def land_heights(traits: Traits, x0: int, z0: int, size: int) -> Floats:
    """The (X, Z) heights of a window, before ponds and pads."""
    points = lattice(traits, traits["continent"], x0, z0, size)
    detail = lattice(traits, traits["detail"], x0, z0, size)
    region = lattice(traits, traits["region"], x0, z0, size)
    reliefs, last = traits["reliefs"], traits["relief_count"] - 1
    for i in range(len(points)):
        for j in range(len(points)):
            # The world's reliefs lie side by side along the region noise, and each fades into the next.
            place = max(0.0, (0.5 + 0.8 * region[i, j]) * (last + 1) - 0.5)
            first = min(int(place), last - 1)
            low, high = _relief(reliefs[first], detail[i, j]), _relief(reliefs[first + 1], detail[i, j])
            relief = low + (high - low) * ease((place - first - 0.15) / 0.7)
            points[i, j] = traits["base"] + traits["amplitude"] * (relief + points[i, j])
    heights = spread(points)

    landform = traits["landform"]
    if landform == MESAS:
        _raise_mesas(heights, spread(lattice(traits, traits["form"], x0, z0, size)))
    elif landform == DUNES:
        _raise_dunes(traits, heights, spread(lattice(traits, traits["form"], x0, z0, size)), x0, z0)
    elif landform == SPIRES:
        _raise_spires(heights, scatter(traits, traits["spire_grid"], x0, z0, size), traits["spire_grid"][3])
    elif landform == CRATERS:
        for grid in (traits["basin_grid"], traits["crater_grid"]):
            _dig_craters(heights, scatter(traits, grid, x0, z0, size), grid[3])
    return heights
