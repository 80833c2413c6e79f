"""Randomness over a torus: hashes, smooth fields and scattered points, all periodic on both axes.

Only integer arithmetic and IEEE 754's exactly rounded operations are used, so every machine gets the same bits.
A *window* is a square of cells given by its corner (x0, z0), which need not be wrapped, and its size. All three are
multiples of STEP, and a cell has the same value in every window that holds it.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from shared.kernels import kernel

Traits: TypeAlias = Any
"""A record of `worldgen.traits.TRAITS`."""
Boxed: TypeAlias = NDArray[np.void]
"""An array of one such record. Python hands a kernel this, as numba takes 10 µs to recognise a bare record."""
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]

STEP = 4
"""Blocks between the points where noise is computed. Cells in between are interpolated."""
_LOW_32 = 0xFFFFFFFF


@kernel
def mix(value: int) -> int:
    """Scramble the low 32 bits. The factors are below 2**31, so no product overflows."""
    value &= _LOW_32
    value = (value ^ value >> 16) * 0x21F0AAAD & _LOW_32
    value = (value ^ value >> 15) * 0x735A2D97 & _LOW_32
    return value ^ value >> 15


@kernel
def hash_cell(salt: int, x: int, z: int) -> int:
    return mix(salt + x * 0x3C6EF35F + z * 0x1B873593)


@kernel
def fraction(bits: int) -> float:
    """The low 16 bits as a number in [0, 1)."""
    return (bits & 0xFFFF) / 65536.0


@kernel
def ease(t: float) -> float:
    """0 up to t = 0 and 1 from t = 1, with a smooth rise between."""
    t = min(max(t, 0.0), 1.0)
    return t * t * (3.0 - 2.0 * t)


@kernel
def locate(position: int, period: int, cells: int, shift: float) -> tuple[int, int, float]:
    """The two grid lines round a wrapped position, and how far it is past the first. `cells` cells fill the period."""
    along = position * cells / period + shift
    whole = int(along)
    first = whole - cells if whole >= cells else whole
    return first, 0 if first + 1 == cells else first + 1, along - whole


@kernel
def _gradient(bits: int, dx: float, dz: float) -> float:
    return ((bits & 0xFFFF) - 32767.5) * dx + ((bits >> 16) - 32767.5) * dz


@kernel
def lattice(traits: Traits, field: Ints, x0: int, z0: int, size: int) -> Floats:
    """Fractal gradient noise at every STEP-th cell of a window, far edges included: mean 0, deviation about 0.4.

    field: salt, the first octave's cell in blocks, octaves.
    """
    width, depth, points = traits["width"], traits["depth"], size // STEP + 1
    out = np.zeros((points, points))
    lines, rows = np.empty((4, points), np.int64), np.empty((2, points))
    for n in range(points):
        lines[2, n], lines[3, n] = (x0 + n * STEP) % width, (z0 + n * STEP) % depth
    weight = 2.0 / 32768.0
    for octave in range(field[2]):
        salt = mix(field[0] + octave)
        across, deep = max(2, (width << octave) // field[1]), max(2, (depth << octave) // field[1])
        # Gradient noise is 0 on its grid, so each octave's grid is shifted lest they all be 0 together.
        for j in range(points):
            near, far, dz = locate(lines[3, j], depth, deep, fraction(salt >> 16))
            lines[0, j], lines[1, j], rows[0, j], rows[1, j] = near, far, dz, ease(dz)
        for i in range(points):
            left, right, dx = locate(lines[2, i], width, across, fraction(salt))
            blend = ease(dx)
            for j in range(points):
                near, far, dz = lines[0, j], lines[1, j], rows[0, j]
                a = _gradient(hash_cell(salt, left, near), dx, dz)
                b = _gradient(hash_cell(salt, left, far), dx, dz - 1.0)
                a += (_gradient(hash_cell(salt, right, near), dx - 1.0, dz) - a) * blend
                b += (_gradient(hash_cell(salt, right, far), dx - 1.0, dz - 1.0) - b) * blend
                out[i, j] += weight * (a + (b - a) * rows[1, j])
        weight *= 0.5
    return out


@kernel
def spread(points: Floats) -> Floats:
    """Interpolate a lattice to every cell of its window."""
    squares = points.shape[0] - 1
    out = np.empty((squares * STEP, squares * STEP))
    for x in range(squares * STEP):
        i, blend = x // STEP, x % STEP / STEP
        for j in range(squares):
            near = points[i, j] + (points[i + 1, j] - points[i, j]) * blend
            far = points[i, j + 1] + (points[i + 1, j + 1] - points[i, j + 1]) * blend
            for dz in range(STEP):
                out[x, j * STEP + dz] = near + (far - near) * (dz / STEP)
    return out


@kernel
def scatter(traits: Traits, grid: Ints, x0: int, z0: int, size: int) -> Ints:
    """Points strewn at most one to a plot: those within reach of a window, as rows of x, z (from its corner) and hash.

    grid: salt, a plot's least side, the margin that a point keeps from its plot's edge, reach, chance in 65536ths.
    Any two points come in the same order in every window.
    """
    width, depth = traits["width"], traits["depth"]
    margin, reach = grid[2], grid[3]
    across, deep = width // grid[1], depth // grid[1]
    first_i, last_i = (x0 - reach) * across // width, (x0 + size + reach) * across // width
    first_j, last_j = (z0 - reach) * deep // depth, (z0 + size + reach) * deep // depth
    out = np.empty(((last_i - first_i + 1) * (last_j - first_j + 1), 3), np.int64)
    found = 0
    for i in range(first_i, last_i + 1):
        for j in range(first_j, last_j + 1):
            bits = hash_cell(grid[0], i % across, j % deep)
            if bits & 0xFFFF >= grid[4]:
                continue
            bits = mix(bits)
            play = grid[1] - 2 * margin
            x = i * width // across + margin + ((bits & 0xFFFF) * play >> 16) - x0
            z = j * depth // deep + margin + ((bits >> 16) * play >> 16) - z0
            if -reach <= x < size + reach and -reach <= z < size + reach:
                out[found, 0], out[found, 1], out[found, 2] = x, z, mix(bits)
                found += 1
    return out[:found]
