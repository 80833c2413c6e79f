"""Tells from the occupancy alone whether an edit could move a liquid, which most cannot."""

from shared.geometry import MAX_Y
from shared.kernels import kernel
from world_shard.sim.occupancy import FLUID, OPEN, UNLOADED, Cells, probe

_FEEDERS = (0, 0, 0), (0, 1, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)
STIRRED = (
    (0, 0, 0), (0, -1, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1),
    (1, 1, 0), (-1, 1, 0), (0, 1, 1), (0, 1, -1),
)  # fmt: skip
"""The last four, since a liquid spreads only where it has a floor."""


@kernel
def wet_neighbours(cells: Cells, x: int, y: int, z: int) -> int:
    """A bit for each of STIRRED that a liquid is in, or could flow into."""
    found = 0
    for n in range(len(STIRRED)):
        at_x, at_y, at_z = x + STIRRED[n][0], y + STIRRED[n][1], z + STIRRED[n][2]
        if at_y < MAX_Y and probe(cells, at_x, at_y, at_z) in (OPEN, FLUID, UNLOADED):
            for dx, dy, dz in _FEEDERS:
                if probe(cells, at_x + dx, at_y + dy, at_z + dz) == FLUID:
                    found |= 1 << n
    return found
