"""Changes a cell and wakes the liquids that may care. Until then they rest, seas included."""

from collections.abc import Iterator

from shared.cells import Cell
from shared.geometry import Spot
from world_shard.sim.elements.stirring_kernels import STIRRED, wet_neighbours
from world_shard.sim.elements.timers import Timer
from world_shard.sim.world import World

SIDES = (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)
FACES = *SIDES, (0, 1, 0), (0, -1, 0)
_MOST_UNSAVED = 5_000
"""Edits that may wait on Postgres before the elements pause."""


def alter(world: World, spot: Spot, cell: Cell, player_id: int) -> None:
    world.set_cell(spot, cell, player_id)
    if wet := wet_neighbours(world.terrain.occupancy.cells, *spot):
        for other in beside(world, spot, tuple(way for n, way in enumerate(STIRRED) if wet >> n & 1)):
            if not (world.terrain.has(other) and world.rules.is_source(world.terrain.cell(other))):
                world.timers.start("flow", other, world.clock_s, player_id)


def beside(world: World, spot: Spot, ways: tuple[Spot, ...]) -> list[Spot]:
    x, y, z = spot
    return [world.torus.wrap_spot(x + dx, y + dy, z + dz) for dx, dy, dz in ways]


def due_cells(world: World, kind: str, most: int) -> Iterator[tuple[Spot, Timer]]:
    """Each with its neighbours loaded. The others are put off."""
    if not world.timers.running[kind] or len(world.unsaved.changes) > _MOST_UNSAVED:
        return
    for (x, y, z), timer in world.timers.take_due(kind, world.clock_s, most):
        if world.terrain.ensure_box((x - 1, y - 1, z - 1), (x + 1, y + 1, z + 1)):
            yield (x, y, z), timer
        else:
            world.timers.start(kind, (x, y, z), world.clock_s, timer.player, timer.block)
