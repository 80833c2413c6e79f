"""What a dispenser leaves on the ground. It makes nothing that could be gathered."""

import math
from collections.abc import Iterator

from shared.cells import AIR, Cell
from shared.content import Block
from shared.geometry import Point, Spot, disc
from shared.packs.keys import Values
from shared.packs.prices import dispensed
from world_shard.sim.access import is_protected
from world_shard.sim.arms.arsenal import Work
from world_shard.sim.arms.craters import is_bare_floor, kindle
from world_shard.sim.elements.fire import ignite_around
from world_shard.sim.elements.fluids import THINNEST
from world_shard.sim.elements.stirring import alter
from world_shard.sim.inventory import take
from world_shard.sim.ledger import changing
from world_shard.sim.occupancy import surface_under
from world_shard.sim.vehicles.rig import Blame
from world_shard.sim.world import World

WIDEST_BLOCKS = 8


def dispense(world: World, at: Point, values: Values, blame: Blame) -> None:
    if values["dispenseitem"] and (key := dispensed(values["dispenseitem"]["item"], world.rules.content)):
        radius = min(values["dispenserange"], WIDEST_BLOCKS) - 1
        world.arms.large_works.append(Work(world.tick, _cover(world, at, radius, key, blame.player)))


def _cover(world: World, at: Point, radius: int, key: str, player_id: int) -> Iterator[int]:
    block, (x, y, z) = world.rules.content.blocks[key], map(math.floor, at)
    cell = Cell(world.rules.block_ids[key], *block.placed(0, 0, 0))
    placers = {item.key for item in world.rules.content.items.values() if item.block == key}
    yield 4
    for dx, dz in disc(radius):
        floor = surface_under(world.terrain.occupancy.cells, x + dx, y + radius, z + dz)
        spot = world.torus.wrap_spot(x + dx, floor, z + dz)
        if y - radius - 1 <= floor <= y + radius + 1:
            if cell == world.rules.fire:
                kindle(world, spot, player_id)
            elif block.liquid:
                _pour(world, spot, Cell(cell.block, facing=THINNEST), block, player_id)
            else:
                _lay(world, spot, cell, block, placers, player_id)
        yield 2


def _pour(world: World, spot: Spot, cell: Cell, block: Block, player_id: int) -> None:
    below = spot[0], spot[1] - 1, spot[2]
    is_on_fire = world.terrain.has(below) and world.terrain.cell(below) == world.rules.fire
    if is_on_fire and not (block.heat or is_protected(world, player_id, below)):
        alter(world, spot := below, AIR, player_id)
    if is_bare_floor(world, spot, player_id) and (world.preset.blast_damage or not block.heat):
        alter(world, spot, cell, player_id)
        world.timers.start("flow", spot, world.clock_s, player_id)
        if block.heat:
            ignite_around(world, spot, player_id)


def _lay(world: World, spot: Spot, cell: Cell, block: Block, placers: set[str], player_id: int) -> None:
    """Each comes out of the shooter's inventory."""
    player = world.players_by_id.get(player_id)
    if player is None or player.final_place is not None or not is_bare_floor(world, spot, player_id):
        return
    host = world.block_at((spot[0], spot[1] - 1, spot[2]))
    left = player.inventory if player.rules.creative else take(player.inventory, placers, 1)
    if left is not None and (not block.hosts or (host is not None and host.key in block.hosts)):
        with changing(world, player, "place"):
            player.inventory = left
            alter(world, spot, cell, player_id)
