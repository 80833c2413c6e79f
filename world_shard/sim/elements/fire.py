"""Fire spreads to what is flammable, and burns out."""

from shared.cells import AIR
from shared.geometry import Spot
from world_shard.sim.access import is_protected
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.elements.stirring import FACES, alter, beside, due_cells
from world_shard.sim.occupancy import SOLID, probe
from world_shard.sim.world import World

CELLS_PER_TICK = 45
"""That spread, and as many that burn out."""


def burn(world: World, inbox: Inbox, outbox: Outbox) -> None:
    rules = world.rules
    for spot, timer in due_cells(world, "spread", CELLS_PER_TICK):
        if world.terrain.cell(spot) != rules.fire:
            continue
        if is_doused(world, spot):
            alter(world, spot, AIR, timer.player)
        else:
            ignite_around(world, spot, timer.player)
    for (x, y, z), timer in due_cells(world, "burn", CELLS_PER_TICK):
        if world.terrain.cell((x, y, z)) == rules.fire:
            # Neither does grass leave a block of ash, nor a crown one in mid-air.
            leaves_ash = rules.codes[timer.block] == probe(world.terrain.occupancy.cells, x, y - 1, z) == SOLID
            alter(world, (x, y, z), rules.ash if leaves_ash else AIR, timer.player)


def ignite_around(world: World, flame: Spot, player_id: int) -> None:
    for spot in filter(world.terrain.has, beside(world, flame, FACES)):
        fuel = world.terrain.cell(spot).block
        if (block := world.rules.blocks.get(fuel)) and block.flammable and not is_protected(world, player_id, spot):
            set_alight(world, spot, player_id, fuel)


def set_alight(world: World, spot: Spot, player_id: int, fuel: int) -> None:
    """fuel: the block that was there, which decides whether ash is left."""
    world.set_cell(spot, world.rules.fire, player_id)
    for kind in ("spread", "burn"):
        world.timers.start(kind, spot, world.clock_s, player_id, fuel)


def is_doused(world: World, spot: Spot) -> bool:
    blocks = map(world.block_at, filter(world.terrain.has, beside(world, spot, FACES)))
    return any(block is not None and block.liquid and not block.heat for block in blocks)
