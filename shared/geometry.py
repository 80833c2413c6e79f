"""The grid that every world shares, and the torus that one world wraps round."""

import math
from dataclasses import dataclass
from functools import cache

SECTION = 16
"""Blocks along each side of a chunk. A column is a stack of chunks, and a chunk's place in it is its section."""
SECTION_CELLS = SECTION**3
MIN_Y, MAX_Y = -512, 1024
"""Cells exist for MIN_Y <= y < MAX_Y."""
MIN_SECTION, MAX_SECTION = MIN_Y // SECTION, MAX_Y // SECTION

Spot = tuple[int, int, int]
"""The x, y, z of a cell."""
Point = tuple[float, float, float]
ColumnKey = tuple[int, int]
"""The cx, cz of a column: x // 16 and z // 16 of its cells."""


@dataclass(frozen=True, slots=True)
class Torus:
    """A world's extent in blocks: x lies in [0, width) and z in [-depth / 2, depth / 2)."""

    width: int
    depth: int

    @classmethod
    def around(cls, circumference: int) -> "Torus":
        """The torus of a body whose circumference is a multiple of 16."""
        return cls(circumference, circumference // 2 // 32 * 32)

    @property
    def columns(self) -> tuple[int, int]:
        return self.width // SECTION, self.depth // SECTION

    def wrap_spot(self, x: int, y: int, z: int) -> Spot:
        half = self.depth // 2
        return x % self.width, y, (z + half) % self.depth - half

    def wrap_point(self, x: float, y: float, z: float) -> Point:
        half = self.depth // 2
        # Twice, because a tiny negative float modulo the width rounds up to the width itself.
        return x % self.width % self.width, y, (z + half) % self.depth % self.depth - half

    def wrap_column(self, cx: int, cz: int) -> ColumnKey:
        across, deep = self.width // SECTION, self.depth // SECTION
        return cx % across, (cz + deep // 2) % deep - deep // 2

    def offset(self, from_x: float, from_z: float, to_x: float, to_z: float) -> tuple[float, float]:
        """The short way round from one place to another."""
        return (
            (to_x - from_x + self.width / 2) % self.width - self.width / 2,
            (to_z - from_z + self.depth / 2) % self.depth - self.depth / 2,
        )

    def column_offset(self, start: ColumnKey, end: ColumnKey) -> ColumnKey:
        """The short way round from one column to another."""
        across, deep = self.width // SECTION, self.depth // SECTION
        return (
            (end[0] - start[0] + across // 2) % across - across // 2,
            (end[1] - start[1] + deep // 2) % deep - deep // 2,
        )

    def distance(self, start: Point, end: Point) -> float:
        dx, dz = self.offset(start[0], start[2], end[0], end[2])
        return math.hypot(dx, end[1] - start[1], dz)


def column_of(x: float, z: float) -> ColumnKey:
    return int(x // SECTION), int(z // SECTION)


def cell_index(x: int, y: int, z: int) -> int:
    """Where a cell lies in its chunk's flat (X, Z, Y) array."""
    return (x & 15) << 8 | (z & 15) << 4 | y & 15


@cache
def disc(radius: int) -> tuple[ColumnKey, ...]:
    """The offsets of the columns in a window of this radius, nearest first."""
    span = range(-radius, radius + 1)
    inside = [(dx, dz) for dx in span for dz in span if dx * dx + dz * dz <= radius * radius]
    return tuple(sorted(inside, key=lambda offset: offset[0] ** 2 + offset[1] ** 2))
