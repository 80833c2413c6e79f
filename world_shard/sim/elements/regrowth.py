"""Wild plants bear fruit, and grow back."""

from shared.cells import AIR, Cell, Stack
from shared.content import Block
from shared.geometry import Spot
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.elements.stirring import alter, due_cells
from world_shard.sim.world import World

CELLS_PER_TICK = 40


def wild_fruit(world: World, spot: Spot, block: Block) -> list[Stack]:
    """One that is put back where it grew has none until it would have regrown."""
    if block.fruit is None or spot in world.timers.running["regrow"]:
        return []
    plant = world.facts.nature.flora.get(block.key)
    return [Stack(block.fruit[plant is not None and plant.is_toxic], 1)]


def note_harvest(world: World, spot: Spot, block: int, player_id: int) -> None:
    world.timers.start("regrow", spot, world.clock_s, player_id, block)


def regrow(world: World, inbox: Inbox, outbox: Outbox) -> None:
    for (x, y, z), timer in due_cells(world, "regrow", CELLS_PER_TICK):
        plant, host = world.rules.blocks.get(timer.block), world.block_at((x, y - 1, z))
        is_free = world.terrain.cell((x, y, z)) == AIR and world.ships.cell_at((x, y, z)) is None
        if is_free and plant is not None and host is not None and host.key in plant.hosts:
            alter(world, (x, y, z), Cell(timer.block), timer.player)
