"""Lines through the terrain and through boxes. A shape counts as a cube. Places need not be wrapped."""

import numpy as np

from shared.geometry import Point
from shared.kernels import inline_kernel, kernel
from world_shard.sim.occupancy import FLUID, OPEN, Cells, cell_of, probe

_TINY = 1e-9


@kernel
def length_of(way: Point) -> float:
    return float(np.sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]))


@kernel
def scaled(way: Point, factor: float) -> Point:
    return way[0] * factor, way[1] * factor, way[2] * factor


@kernel
def along(at: Point, way: Point, share: float) -> Point:
    return at[0] + way[0] * share, at[1] + way[1] * share, at[2] + way[2] * share


@kernel
def heading(yaw: float, pitch: float) -> Point:
    a, b = np.radians(yaw), np.radians(pitch)
    return -np.sin(a) * np.cos(b), -np.sin(b), np.cos(a) * np.cos(b)


@kernel
def angles_of(way: Point) -> tuple[float, float]:
    """Yaw and pitch."""
    return np.degrees(np.arctan2(-way[0], way[2])), np.degrees(np.arctan2(-way[1], np.hypot(way[0], way[2])))


@kernel
def short_turn(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


@kernel
def way_between(start: Point, end: Point, spans: tuple[float, float]) -> Point:
    """The short way round. spans: the world's width and depth."""
    dx, dz = end[0] - start[0], end[2] - start[2]
    return dx - spans[0] * np.rint(dx / spans[0]), end[1] - start[1], dz - spans[1] * np.rint(dz / spans[1])


@inline_kernel
def spans_of(cells: Cells) -> tuple[float, float]:
    return 16.0 * cells[0].shape[0], 16.0 * cells[0].shape[1]


@kernel
def _crossings(at: float, way: float) -> tuple[int, float, float]:
    """Along one axis: the step, the share of the way at which it first leaves a cell, and the share for each cell."""
    if abs(way) < _TINY:
        return 0, np.inf, np.inf
    inside = at - np.floor(at)
    return (1, (1 - inside) / way, 1 / way) if way > 0 else (-1, inside / -way, 1 / -way)


@kernel
def trace(cells: Cells, at: Point, way: Point, stops_at_liquid: bool) -> tuple[float, int, int]:
    """The share of the way that is free, the code of the cell that ends it, and the axis of that cell's face.

    The code is OPEN if none does, and the axis -1 if it starts in that cell.
    """
    x, y, z, share, axis = cell_of(at[0]), cell_of(at[1]), cell_of(at[2]), 0.0, -1
    step_x, next_x, each_x = _crossings(at[0], way[0])
    step_y, next_y, each_y = _crossings(at[1], way[1])
    step_z, next_z, each_z = _crossings(at[2], way[2])
    while share <= 1:
        code = probe(cells, x, y, z)
        if code != OPEN and (stops_at_liquid or code != FLUID):
            return share, code, axis
        if next_x <= next_y and next_x <= next_z:
            x, share, axis, next_x = x + step_x, next_x, 0, next_x + each_x
        elif next_y <= next_z:
            y, share, axis, next_y = y + step_y, next_y, 1, next_y + each_y
        else:
            z, share, axis, next_z = z + step_z, next_z, 2, next_z + each_z
    return 1.0, OPEN, -1


@kernel
def entry(middle: Point, half_width: float, half_height: float, way: Point) -> float:
    """The share of a way from the origin at which it enters a box; infinity if it does not."""
    first, last = 0.0, 1.0
    for axis in range(3):
        half = half_height if axis == 1 else half_width
        if abs(way[axis]) >= _TINY:
            one, other = (middle[axis] - half) / way[axis], (middle[axis] + half) / way[axis]
            first, last = max(first, min(one, other)), min(last, max(one, other))
        elif abs(middle[axis]) > half:
            return np.inf
        if first > last:
            return np.inf
    return first
