"""What explosions do to blocks: ordinary edits in the shooter's name, a few in each tick."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from shared.cells import AIR
from shared.content import Block
from shared.geometry import SECTION_CELLS, Point, Spot
from world_shard.sim.access import is_protected
from world_shard.sim.arms.arsenal import Work
from world_shard.sim.arms.blast_kernels import STEP, STEP_COST, STRONGEST, cast_rays
from world_shard.sim.arms.ordnance import Warhead
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.elements.fire import set_alight
from world_shard.sim.elements.stirring import alter
from world_shard.sim.interest import PASS_TICKS
from world_shard.sim.occupancy import SOLID, probe
from world_shard.sim.vehicles.rig import Blame
from world_shard.sim.world import World

CELLS_PER_TICK, LARGEST_SIZE, PATIENCE_TICKS = 128, 20, 200
"""Work that has waited for longer than the last is dropped."""
_LARGE_FROM = 3
"""These do not wait behind the many small ones of a cannon."""
_MOST_UNSAVED = 2_000
_RAYS, _WEAKEST, _RAYS_COST = 1_352, 0.7, 10
_FIRE_CHANCE = 1 / 3
_NOBODY = 0


def plan(world: World, at: Point, warhead: Warhead, blame: Blame) -> None:
    if world.preset.blast_damage and warhead.block_size > 0 and (warhead.is_flaming or not warhead.is_fae):
        works = world.arms.large_works if warhead.block_size >= _LARGE_FROM else world.arms.small_works
        works.append(Work(world.tick, _dig(world, at, warhead, blame.player)))


def work_on_blocks(world: World, inbox: Inbox, outbox: Outbox) -> None:
    """In the ticks between the passes of interest, which evens out the load."""
    arms, left = world.arms, CELLS_PER_TICK * (world.tick % PASS_TICKS > 0)
    while left > 0 and len(world.unsaved.changes) < _MOST_UNSAVED:
        if arms.work is not None and (cost := next(arms.work, None)) is not None:
            left -= cost
        elif works := arms.large_works or arms.small_works:
            tick, steps = works.popleft()
            arms.work = steps if world.tick - tick <= PATIENCE_TICKS else None
        else:
            arms.work = None
            return


def _is_breakable(block: Block) -> bool:
    return block.mineable and not (block.liquid or block.slots or block.landmark)


def _resistances(world: World) -> NDArray[np.float64]:
    """A block's hardness is close to what the format gives its like: 0.5 for dirt, and 6 for stone."""
    if world.arms.resistances is None:
        table = world.arms.resistances = np.full(1 << 16, np.inf)
        for number, block in world.rules.blocks.items():
            if _is_breakable(block):
                table[number] = block.hardness if world.rules.codes[number] else 0.0
        table[AIR.block] = -1.0
    return world.arms.resistances


def _dig(world: World, at: Point, warhead: Warhead, player_id: int) -> Iterator[int]:
    size, rights = min(warhead.block_size, LARGEST_SIZE), _NOBODY if warhead.is_accident else player_id
    reach = size * STRONGEST / STEP_COST * STEP + STEP
    xs, ys, zs = (range(math.floor(axis - reach) >> 4, (math.floor(axis + reach) >> 4) + 1) for axis in at)
    blocks = np.zeros((len(xs), len(ys), len(zs), SECTION_CELLS), np.uint16)
    for (i, cx), (j, section), (k, cz) in product(enumerate(xs), enumerate(ys), enumerate(zs)):
        column = world.terrain.columns.get(world.torus.wrap_column(cx, cz))
        if column is not None and column.low <= section <= column.top:
            blocks[i, j, k] = column.blocks(section)
            yield 2
    rolls = np.frombuffer(world.dice.randbytes(_RAYS), np.uint8) / 255
    strengths, cells = size * (_WEAKEST + (STRONGEST - _WEAKEST) * rolls), world.terrain.occupancy.cells
    reached = cast_rays(cells, blocks, (xs[0], ys[0], zs[0]), _resistances(world), at, strengths)
    reached = reached[np.square(reached[:, :3] + 0.5 - at).sum(axis=1).argsort(kind="stable")]
    yield _RAYS_COST + len(reached) // 100
    for x, y, z, _ in () if warhead.is_fae else reached[reached[:, 3] == 1].tolist():
        spot = world.torus.wrap_spot(x, y, z)
        block = world.block_at(spot) if world.terrain.has(spot) else None
        if block and _is_breakable(block) and world.preset.blast_damage and not is_protected(world, rights, spot):
            alter(world, spot, AIR, player_id)
        yield 1
    for x, y, z, _ in reached.tolist() if warhead.is_flaming else ():
        if world.dice.random() < _FIRE_CHANCE:
            kindle(world, world.torus.wrap_spot(x, y, z), player_id)
            yield 1


def is_bare_floor(world: World, spot: Spot, player_id: int) -> bool:
    """Whether the player may put something there, on a solid block."""
    x, y, z = spot
    if not (world.terrain.has(spot) and world.cell_at(spot) == AIR):
        return False
    return probe(world.terrain.occupancy.cells, x, y - 1, z) == SOLID and not is_protected(world, player_id, spot)


def kindle(world: World, spot: Spot, player_id: int) -> None:
    if world.preset.blast_damage and is_bare_floor(world, spot, player_id):
        set_alight(world, spot, player_id, AIR.block)
