"""What the rock of one chunk holds: veins of ore, buried caches, tunnels and chambers.

chunk: (X, Z, Y) block ids, whose lowest cell is at x0, y0, z0 (wrapped, with z0 in [0, depth)).
cells: the column's plan, as in `worldgen.surface`.
"""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import SECTION
from shared.kernels import kernel
from worldgen.noise import STEP, Floats, Ints, Traits, ease, fraction, hash_cell, locate, mix
from worldgen.surface import GROUND, ROOF, SOIL_TOP

BAND = 6
"""Blocks of lava or basalt on the bedrock."""
VEIN_CELLS = 44.0
"""The mean size of a vein, as measured."""
_VEIN_RADIUS_SQUARED = 2.2
_POINTS = SECTION // STEP + 1


@kernel
def _lay_vein(
    traits: Traits, cells: NDArray[np.int16], chunk: NDArray[np.int16], y0: int, ore: int, bits: int, corner: Floats
) -> None:
    """A capsule at a random place and slant, wholly inside the 16-block cube at `corner` from the chunk's own."""
    turn = mix(bits)
    ax, ay, az = ((turn & 255) - 127.5) / 40, ((turn >> 8 & 255) - 127.5) / 64, ((turn >> 16 & 255) - 127.5) / 40
    rx, ry, rz = abs(ax) + 1.5, abs(ay) + 1.5, abs(az) + 1.5
    mx = corner[0] + rx - 0.5 + (SECTION - 2 * rx) * (bits & 1023) / 1024
    my = corner[1] + ry - 0.5 + (SECTION - 2 * ry) * (bits >> 10 & 1023) / 1024
    mz = corner[2] + rz - 0.5 + (SECTION - 2 * rz) * (bits >> 20 & 1023) / 1024
    inverse = 1.0 / (ax * ax + ay * ay + az * az)
    block, least, most = traits["ore_blocks"][ore], traits["ore_depths"][ore, 0], traits["ore_depths"][ore, 1]
    floor = traits["bedrock_level"] + BAND + 1
    for x in range(max(0, int(mx - rx + 1)), min(SECTION, int(mx + rx + 1))):
        for z in range(max(0, int(mz - rz + 1)), min(SECTION, int(mz + rz + 1))):
            low = max(floor, cells[x, z, GROUND] - most) - y0
            end = cells[x, z, GROUND] - max(least, cells[x, z, SOIL_TOP]) + 1 - y0
            for y in range(max(max(0, low), int(my - ry + 1)), min(min(SECTION, end), int(my + ry + 1))):
                dx, dy, dz = x - mx, y - my, z - mz
                along = min(max((dx * ax + dy * ay + dz * az) * inverse, -1.0), 1.0)
                dx, dy, dz = dx - along * ax, dy - along * ay, dz - along * az
                if dx * dx + dy * dy + dz * dz < _VEIN_RADIUS_SQUARED:
                    chunk[x, z, y] = block


@kernel
def lay_ores(traits: Traits, cells: NDArray[np.int16], chunk: NDArray[np.int16], x0: int, y0: int, z0: int) -> None:
    """Each ore has a grid of cubes of its own, shifted against the chunks, so that veins cross chunk borders."""
    corner = np.empty(3)
    # Last to first, so that the first ore wins where two veins meet.
    for ore in range(traits["ore_count"] - 1, -1, -1):
        salt = traits["ore_salts"][ore]
        for cube in range(8):
            i, j, k = cube & 1, cube >> 1 & 1, cube >> 2
            x, z = x0 + i * SECTION, z0 + k * SECTION
            bits = hash_cell(
                mix(salt + y0 + j * SECTION), 0 if x == traits["width"] else x, 0 if z == traits["depth"] else z
            )
            corner[0] = (i - 1) * SECTION + (salt & 15)
            corner[1] = (j - 1) * SECTION + (salt >> 4 & 15)
            corner[2] = (k - 1) * SECTION + (salt >> 8 & 15)
            for vein in range(int(traits["ore_veins"][ore] + fraction(bits))):
                _lay_vein(traits, cells, chunk, y0, ore, mix(bits + vein), corner)

    bits = hash_cell(mix(traits["cache_salt"] + y0), x0, z0)
    x, z, y = bits >> 16 & 15, bits >> 20 & 15, bits >> 24 & 15
    if fraction(bits) < traits["cache_chance"] and traits["bedrock_level"] + BAND < y0 + y <= cells[x, z, GROUND] - 8:
        chunk[x, z, y] = traits["cache_block"]


@kernel
def cave_lattice(traits: Traits, field: Ints, x0: int, y0: int, z0: int) -> Floats:
    """Value noise in [0, 1) at every STEP-th cell of a chunk, far faces included, as (X, Z, Y).

    field: salt, and a noise cell's width and height in blocks.
    """
    out = np.empty((_POINTS, _POINTS, _POINTS))
    width, depth, salt, tall = traits["width"], traits["depth"], field[0], field[2]
    across, deep = width // field[1], depth // field[1]
    shifted = y0 + (salt >> 8) % tall
    first = shifted // tall
    planes = np.empty((shifted + SECTION) // tall - first + 2)
    for i in range(_POINTS):
        left, right, dx = locate(x0 + i * STEP, width, across, fraction(salt))
        for j in range(_POINTS):
            near, far, dz = locate(z0 + j * STEP, depth, deep, fraction(salt >> 16))
            for n in range(len(planes)):
                layer = mix(salt + first + n)
                a, b = fraction(hash_cell(layer, left, near)), fraction(hash_cell(layer, left, far))
                a += (fraction(hash_cell(layer, right, near)) - a) * ease(dx)
                b += (fraction(hash_cell(layer, right, far)) - b) * ease(dx)
                planes[n] = a + (b - a) * ease(dz)
            n, above = 0, shifted - first * tall
            for k in range(_POINTS):
                if above >= tall:
                    n, above = n + 1, above - tall
                out[i, j, k] = planes[n] + (planes[n + 1] - planes[n]) * ease(above / tall)
                above += STEP
    return out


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
    first = cave_lattice(traits, traits["tunnels_a"], x0, y0, z0)
    second = cave_lattice(traits, traits["tunnels_b"], x0, y0, z0)
    threshold, bore = traits["chamber_threshold"], traits["tunnel_bore"]
    # Three blocks of rock keep a band of lava in.
    floor = traits["bedrock_level"] + BAND + 4 - y0
    for cube in range(64):
        i, j, k = cube >> 4, cube >> 2 & 3, cube & 3
        # Interpolation stays within a cube's corners, which rules most cubes out.
        if _bounds(rooms, i, j, k)[1] <= threshold:
            (low_a, high_a), (low_b, high_b) = _bounds(first, i, j, k), _bounds(second, i, j, k)
            if max(low_a, low_b) >= 0.5 + bore or min(high_a, high_b) <= 0.5 - bore:
                continue
        for cell in range(STEP * STEP):
            x, z, dx, dz = i * STEP + (cell >> 2), j * STEP + (cell & 3), (cell >> 2) / STEP, (cell & 3) / STEP
            roof = cells[x, z, ROOF] - y0
            if roof < k * STEP:
                continue
            room, room_above = _between(rooms, i, j, k, dx, dz), _between(rooms, i, j, k + 1, dx, dz)
            a, a_above = _between(first, i, j, k, dx, dz), _between(first, i, j, k + 1, dx, dz)
            b, b_above = _between(second, i, j, k, dx, dz), _between(second, i, j, k + 1, dx, dz)
            for y in range(max(k * STEP, floor), min(k * STEP + STEP, roof + 1)):
                dy = (y - k * STEP) / STEP
                off_a, off_b = a + (a_above - a) * dy - 0.5, b + (b_above - b) * dy - 0.5
                # Chambers shrink towards the surface, which would otherwise be a thin lid on them.
                needed = threshold + 0.015 * max(0, 12 - (roof - y))
                if room + (room_above - room) * dy > needed or off_a * off_a + off_b * off_b < bore * bore:
                    chunk[x, z, y] = 0
