"""Reads a sketch: lines that each add a solid to the latest `$part`. Semicolons part a line's rows of numbers.

    box  PAINT  x y z  width height length
    hull PAINT  x; z bottom top  and the half widths at the bottom, the middle and the top; ...
    rod  PAINT  sides; x y z radius; ...
    ring PAINT  sides inner outer; x y z; x y z
    slab PAINT  dx dy dz; x y z; ...        a convex outline, pushed along the first row
    copy PART   dx dy dz

A line that starts with `both` adds its mirror image too, and one with `mirror` adds only that.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

PER_BLOCK = 1_000
Vector = tuple[float, ...]
Rows = Sequence[Vector]


@dataclass(frozen=True)
class Face:
    paint: str
    corners: Rows
    """Counter-clockwise, in whole thousandths of a block, so that what follows from them is exact."""

    @cached_property
    def normal(self) -> Vector:
        """Of no set length."""
        first = self.corners[0]
        fan = [cross(plus(a, first, -1), plus(b, first, -1)) for a, b in pairwise(self.corners[1:])]
        return tuple(map(sum, zip(*fan, strict=True)))


def plus(a: Vector, b: Vector, times: float = 1) -> Vector:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a: Vector) -> Vector:
    return plus((0, 0, 0), a, 1 / math.sqrt(dot(a, a)))


def read_sketch(text: str) -> dict[str, list[Face]]:
    """By part."""
    parts: dict[str, list[Face]] = {}
    for line in filter(None, (line.partition("#")[0].strip() for line in text.splitlines())):
        if line.startswith("$"):
            faces = parts[line[1:]] = []
            continue
        first, _, rest = line.partition(" ")
        shape, name, numbers = (rest if first in ("both", "mirror") else line).split(maxsplit=2)
        rows = [tuple(map(float, row.split())) for row in numbers.split(";")]
        added = _moved(parts[name], rows[0]) if shape == "copy" else _solid(name, _SHAPES[shape](rows))
        if first != "mirror":
            faces += added
        if first in ("both", "mirror"):
            faces += [Face(face.paint, [(-x, y, z) for x, y, z in reversed(face.corners)]) for face in added]
    return parts


def _moved(faces: list[Face], by: Vector) -> list[Face]:
    return [Face(face.paint, [plus(corner, _exact(by)) for corner in face.corners]) for face in faces]


def _exact(point: Vector) -> Vector:
    return tuple(round(value * PER_BLOCK) for value in point)


def _solid(paint: str, outlines: Sequence[Rows]) -> list[Face]:
    """Joins each outline to the next, and caps the ends unless they meet."""
    rings = [list(map(_exact, outline)) for outline in outlines]
    sides = [[a[k - 1], a[k], b[k], b[k - 1]] for a, b in pairwise(rings) for k in range(len(a))]
    caps = [] if rings[0] == rings[-1] else [rings[0][::-1], rings[-1]]
    faces = [Face(paint, list(dict.fromkeys(corners))) for corners in sides + caps]
    faces = [face for face in faces if any(face.normal)]
    is_inside_out = sum(dot(face.corners[0], face.normal) for face in faces) < 0
    return [Face(paint, face.corners[::-1]) for face in faces] if is_inside_out else faces


def _box(rows: Rows) -> list[Rows]:
    [(x, y, z, width, height, length)] = rows
    outline = [(x + a * width / 2, y + b * height / 2) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return [[(*corner, z + end * length / 2) for corner in outline] for end in (-1, 1)]


def _hull(rows: Rows) -> list[Rows]:
    def outline(z: float, low: float, high: float, bottom: float, middle: float, top: float) -> Iterator[Vector]:
        side = (bottom, low), (middle, low + 0.3 * (high - low)), (middle, low + 0.7 * (high - low)), (top, high)
        yield from ((rows[0][0] + half, y, z) for half, y in side)
        yield from ((rows[0][0] - half, y, z) for half, y in reversed(side))

    return [list(outline(*row)) for row in rows[1:]]


def _circles(sides: int, stations: Rows, axis: Vector) -> list[Rows]:
    across = unit(cross(axis, (0, 1, 0) if axis[0] or axis[2] else (1, 0, 0)))
    up = unit(cross(across, axis))
    angles = [math.tau * (k + 0.5) / sides for k in range(sides)]
    # Rounded, since the last digits of a sine differ between machines.
    spokes = [plus(plus((0, 0, 0), across, round(math.sin(a), 6)), up, round(math.cos(a), 6)) for a in angles]
    return [[plus(station, spoke, station[3]) for spoke in spokes] for station in stations]


def _rod(rows: Rows) -> list[Rows]:
    return _circles(int(rows[0][0]), rows[1:], plus(rows[-1], rows[1], -1))


def _ring(rows: Rows) -> list[Rows]:
    (sides, inner, outer), start, end = rows
    stations = (*start, inner), (*start, outer), (*end, outer), (*end, inner), (*start, inner)
    return _circles(int(sides), stations, plus(end, start, -1))


def _slab(rows: Rows) -> list[Rows]:
    return [rows[1:], [plus(corner, rows[0]) for corner in rows[1:]]]


_SHAPES: dict[str, Callable[[Rows], list[Rows]]] = {
    "box": _box,
    "hull": _hull,
    "rod": _rod,
    "ring": _ring,
    "slab": _slab,
}
