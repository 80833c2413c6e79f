"""Tunnels and chambers in the rock of one chunk.

chunk: (X, Z, Y) block ids, whose lowest cell is at x0, y0, z0 (wrapped, with z0 in [0, depth)).
cells: the column's plan, as in `worldgen.surface`.
"""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MIN_Y, SECTION
from shared.kernels import kernel
from worldgen.noise import STEP, Floats, Ints, Traits, ease, fraction, hash_cell, mix
from worldgen.surface import ROOF

_POINTS = SECTION // STEP + 1


@kernel
def _along_three(first: float, second: float, third: float, place: float) -> float:
    """Interpolate between values at 0, 1 and 2."""
    return first + (second - first) * ease(place) + (third - second) * ease(place - 1.0)


@kernel
def cave_lattice(traits: Traits, field: Ints, x0: int, y0: int, z0: int) -> Floats:
    """Value noise in [0, 1) at every STEP-th cell of a chunk, far faces included, as (X, Z, Y).

    field: salt, and a noise cell's width and height. Both are a chunk or more, so a chunk lies within three grid lines.
    """
    salt, across, deep = field[0], traits["width"] // field[1], traits["depth"] // field[1]
    per_x, per_y, per_z = across / traits["width"], 1.0 / field[2], deep / traits["depth"]
    x, y, z = x0 * per_x + fraction(salt), (y0 - MIN_Y) * per_y + fraction(salt >> 8), z0 * per_z + fraction(salt >> 16)
    left, bottom, near = int(x), int(y), int(z)
    x, y, z = x - left, y - bottom, z - near

    # The grid's values start in a corner of the result and are stretched over it in place, one axis at a time.
    out = np.empty((_POINTS, _POINTS, _POINTS))
    for i in range(3):
        for j in range(3):
            column = hash_cell(salt, (left + i) % across, (near + j) % deep) + bottom
            a, b, c = fraction(mix(column)), fraction(mix(column + 1)), fraction(mix(column + 2))
            for k in range(_POINTS):
                out[i, j, k] = _along_three(a, b, c, y + k * STEP * per_y)
    for k in range(_POINTS):
        for i in range(3):
            a, b, c = out[i, 0, k], out[i, 1, k], out[i, 2, k]
            for j in range(_POINTS):
                out[i, j, k] = _along_three(a, b, c, z + j * STEP * per_z)
        for j in range(_POINTS):
            a, b, c = out[0, j, k], out[1, j, k], out[2, j, k]
            for i in range(_POINTS):
                out[i, j, k] = _along_three(a, b, c, x + i * STEP * per_x)
    return out


@kernel
def _roughen(traits: Traits, points: Floats, x0: int, y0: int, z0: int) -> None:
    """Jolt every point of a lattice a little, or chambers would show the flat faces of the noise's grid."""
    for i in range(_POINTS):
        for j in range(_POINTS):
            x, z = (x0 + i * STEP) % traits["width"], (z0 + j * STEP) % traits["depth"]
            column = hash_cell(traits["chambers"][0], x, z) + y0
            for k in range(_POINTS):
                points[i, j, k] += 0.11 * (fraction(mix(column + k * STEP)) - 0.5)


@kernel
def _bounds(points: Floats, i: int, j: int, k: int) -> tuple[float, float]:
    low = high = points[i, j, k]
    for corner in range(1, 8):
        value = points[i + (corner & 1), j + (corner >> 1 & 1), k + (corner >> 2)]
        low, high = min(low, value), max(high, value)
    return low, high


@kernel
def _between(points: Floats, i: int, j: int, k: int, dx: float, dz: float) -> float:
    near: float = points[i, j, k] + (points[i + 1, j, k] - points[i, j, k]) * dx
    far: float = points[i, j + 1, k] + (points[i + 1, j + 1, k] - points[i, j + 1, k]) * dx
    return near + (far - near) * dz


@kernel
def carve_caves(traits: Traits, cells: NDArray[np.int16], chunk: NDArray[np.int16], x0: int, y0: int, z0: int) -> None:
    """Chambers lie where one noise is high, and tunnels along the lines where two others are both one half."""
    rooms = cave_lattice(traits, traits["chambers"], x0, y0, z0)
    _roughen(traits, rooms, x0, y0, z0)
    first = cave_lattice(traits, traits["tunnels_a"], x0, y0, z0)
    second = cave_lattice(traits, traits["tunnels_b"], x0, y0, z0)
    threshold, bore = traits["chamber_threshold"], traits["tunnel_bore"]
    # Three blocks of rock keep a band of lava in.
    floor = traits["band_level"] + 4 - y0
    for cube in range(64):
        i, j, k = cube >> 4, cube >> 2 & 3, cube & 3
        # Interpolation stays within a cube's corners, which rules most cubes out.
        if _bounds(rooms, i, j, k)[1] <= threshold:
            low, high = _bounds(first, i, j, k)
            if low >= 0.5 + bore or high <= 0.5 - bore:
                continue
            low, high = _bounds(second, i, j, k)
            if low >= 0.5 + bore or high <= 0.5 - bore:
                continue
        for cell in range(STEP * STEP):
            x, z, dx, dz = i * STEP + (cell >> 2), j * STEP + (cell & 3), (cell >> 2) / STEP, (cell & 3) / STEP
            roof = cells[x, z, ROOF] - y0
            if roof < k * STEP:
                continue
            room, room_above = _between(rooms, i, j, k, dx, dz), _between(rooms, i, j, k + 1, dx, dz)
            a, a_above = _between(first, i, j, k, dx, dz), _between(first, i, j, k + 1, dx, dz)
            b, b_above = _between(second, i, j, k, dx, dz), _between(second, i, j, k + 1, dx, dz)
            for step in range(STEP):
                y, dy = k * STEP + step, step / STEP
                off_a, off_b = a + (a_above - a) * dy - 0.5, b + (b_above - b) * dy - 0.5
                # Chambers shrink towards the surface, which would otherwise be a thin lid on them.
                needed = threshold + 0.015 * max(0, 12 - (roof - y))
                hollow = (room + (room_above - room) * dy > needed) | (off_a * off_a + off_b * off_b < bore * bore)
                chunk[x, z, y] *= not (hollow & (floor <= y) & (y <= roof))
