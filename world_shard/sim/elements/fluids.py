"""Liquids. A stirred cell becomes what its neighbours make it, so a stream recedes just as it has spread."""

from shared.cells import AIR, FALLING, Cell
from shared.geometry import Spot
from world_shard.sim.access import is_protected
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.elements.fire import ignite_around, is_doused
from world_shard.sim.elements.stirring import SIDES, alter, beside, due_cells
from world_shard.sim.world import World

CELLS_PER_TICK = 80
THINNEST = 7
"""A liquid that thin spreads no further."""


def flow(world: World, inbox: Inbox, outbox: Outbox) -> None:
    rules = world.rules
    for spot, timer in due_cells(world, "flow", CELLS_PER_TICK):
        cell = world.terrain.cell(spot)
        if not _gives_way(world, cell) or world.ships.cell_at(spot) is not None:
            continue
        is_liquid = cell.block in rules.liquids
        fed = _fed(world, spot, cell.block if is_liquid else None)
        if fed is None or (not is_liquid and is_protected(world, timer.player, spot)):
            if is_liquid or (cell == rules.fire and is_doused(world, spot)):
                alter(world, spot, AIR, timer.player)
        elif fed != cell:
            alter(world, spot, fed, timer.player)
            if rules.blocks[fed.block].heat:
                ignite_around(world, spot, timer.player)


def _gives_way(world: World, cell: Cell) -> bool:
    """Plants are washed away."""
    block = world.rules.blocks.get(cell.block)
    return world.rules.is_free(cell) or (block is not None and bool(block.hosts) and not block.solid)


def _fed(world: World, spot: Spot, own: int | None) -> Cell | None:
    """own: the liquid that is there already, and does not mix with another."""
    (x, y, z), terrain = spot, world.terrain
    liquids = world.rules.liquids if own is None else (own,)
    if terrain.has((x, y + 1, z)) and (above := terrain.cell((x, y + 1, z))).block in liquids:
        return Cell(above.block, facing=FALLING)
    offers = [
        (cell.facing % FALLING + 1, cell.block)
        for side in beside(world, spot, SIDES)
        if (cell := terrain.cell(side)).block in liquids and (cell.facing == 0 or _has_floor(world, side))
    ]
    thinness, block = min(offers, default=(THINNEST + 1, 0))
    return Cell(block, facing=thinness) if thinness <= THINNEST else None


def _has_floor(world: World, spot: Spot) -> bool:
    below = spot[0], spot[1] - 1, spot[2]
    if not world.terrain.has(below):  # the bottom of the world
        return True
    cell = world.terrain.cell(below)
    return not (cell.block in world.rules.liquids or _gives_way(world, cell))
