"""How a creature gets over the terrain, and what it can see. Places need not be wrapped."""

import numpy as np

from shared.geometry import MIN_Y, Point
from shared.kernels import inline_kernel, kernel
from world_shard.sim.occupancy import FLUID, OPEN, Cells, probe, surface_under

WALKS, SWIMS, FLIES = range(3)
BLOCKED = -np.inf
_LONGEST_DROP = 3
_SIGHT_STEP = 0.4


@inline_kernel
def _cell(point: Point) -> tuple[int, int, int]:
    return int(np.floor(point[0])), int(np.floor(point[1])), int(np.floor(point[2]))


@kernel
def is_in_sight(cells: Cells, eye: Point, way: Point) -> bool:
    """Shapes and doors hide as cubes do, but for those in the cells at either end."""
    steps = int(np.sqrt(way[0] ** 2 + way[1] ** 2 + way[2] ** 2) / _SIGHT_STEP) + 1
    first, last = _cell(eye), _cell((eye[0] + way[0], eye[1] + way[1], eye[2] + way[2]))
    for step in range(1, steps):
        share = step / steps
        at = _cell((eye[0] + way[0] * share, eye[1] + way[1] * share, eye[2] + way[2] * share))
        if at != first and at != last and probe(cells, at[0], at[1], at[2]) not in (OPEN, FLUID):
            return False
    return True


@kernel
def height_after_step(cells: Cells, to: Point, gait: int, size: float, hover: float) -> float:
    """The y of a creature that has come to x, z from the height y, or BLOCKED. hover: how high it likes to fly."""
    x, y, z = _cell(to)
    if gait == SWIMS:
        return to[1] if probe(cells, x, y, z) == FLUID else BLOCKED
    ground = surface_under(cells, x, y + 1, z)
    if ground < MIN_Y or ground > y + 1:
        return BLOCKED
    if gait == FLIES:
        height = max(to[1] + min(max(ground + hover - to[1], -0.3), 0.4), float(ground))
        return height if probe(cells, x, int(np.floor(height + size)), z) == OPEN else max(to[1], float(ground))
    if ground < y - _LONGEST_DROP or probe(cells, x, ground - 1, z) == FLUID:
        return BLOCKED
    return float(ground) if size <= 1 or probe(cells, x, ground + 1, z) == OPEN else BLOCKED


@kernel
def find_cave_floor(cells: Cells, x: int, y: int, z: int) -> int:
    """The y of a floor under a roof, within 8 of the height y; else under MIN_Y."""
    is_roofed = False
    for at in range(y + 8, y - 8, -1):
        here = probe(cells, x, at, z)
        if is_roofed and here == probe(cells, x, at + 1, z) == OPEN and probe(cells, x, at - 1, z) > FLUID:
            return at
        is_roofed |= here > FLUID
    return MIN_Y - 1
