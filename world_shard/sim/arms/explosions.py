"""What explosions do to rigs, players and creatures: harm, a push, and fire."""

import math
from itertools import islice

import numpy as np

from shared.geometry import Point
from shared.link import SLOT_MASK
from shared.protocol.arms import Burst
from shared.protocol.limits import TICKS_PER_S
from world_shard.sim.arms import craters
from world_shard.sim.arms.arsenal import Explosion
from world_shard.sim.arms.blast_kernels import find_victims
from world_shard.sim.arms.hits import harm, is_fair_game, is_in_water
from world_shard.sim.arms.ordnance import Warhead
from world_shard.sim.arms.ray_kernels import trace
from world_shard.sim.arms.targets import survey
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.movement import teleport
from world_shard.sim.occupancy import OPEN
from world_shard.sim.vehicles.rig import Blame
from world_shard.sim.world import World

EXPLOSIONS_PER_TICK, VICTIMS_PER_TICK = 256, 200
_PUSH_ACROSS, _PUSH_UP = 0.4, 0.1
_SLIDE_TICKS, _LEAST_SHOVE_BLOCKS = 2.2, 0.25
"""On the format's ground a push carries one on foot as far as it would in that time."""
_BURNING_TICKS, _BURN = 15 * TICKS_PER_S, 1.0


def explode(world: World, at: Point, warhead: Warhead, blame: Blame, rig: int = 0, is_shown: bool = True) -> None:
    """at: wrapped. rig: the handle of the one that it was fired from."""
    world.arms.explosions.append(Explosion(at, warhead, blame, rig))
    craters.plan(world, at, warhead, blame)
    if is_shown:
        world.show(at, Burst(None, at, warhead.size, "fuel" if warhead.is_fae else "blast"))


def set_off(world: World, inbox: Inbox, outbox: Outbox) -> None:
    queue = world.arms.explosions
    if world.rigs.blasts:
        blasts, world.rigs.blasts = world.rigs.blasts, []
        for at, size, block_size, blame in blasts:
            explode(world, world.torus.wrap_point(*at), Warhead(size, block_size, is_accident=True), blame)
    if not queue:
        return
    scene, due = survey(world), list(islice(queue, EXPLOSIONS_PER_TICK))
    figures = np.array([(*each.at, each.warhead.size) for each in due], np.float64)
    cells = world.terrain.occupancy.cells
    done, victims = find_victims(figures, cells, scene.targets, scene.boxes, scene.strips, VICTIMS_PER_TICK)
    for _ in range(done):
        queue.popleft()
    for n, handle, exposure, x, y, z in victims.tolist():
        _reach(world, due[int(n)], int(handle), exposure, (x, y, z))


def _reach(world: World, explosion: Explosion, handle: int, exposure: float, way: Point) -> None:
    (_, warhead, blame, fired_from), slot, targets = explosion, handle & SLOT_MASK, world.arms.range.targets
    rig, is_seated = world.rigs.by_slot.get(slot), slot in world.rigs.seatings
    if (rig is not None and rig.blast_tick == world.tick) or not is_fair_game(world, handle, blame):
        return
    if is_seated and targets["rig"].item(slot) == fired_from and world.players[slot].id != blame.player:
        return
    if warhead.is_accident and slot in world.rigs.descents and world.rigs.descents[slot].how == "ejected":
        return
    damage = int(8 * warhead.size * (exposure * exposure + exposure) + 1) * warhead.factors[targets["sort"].item(slot)]
    burning_ticks = int(_BURNING_TICKS * exposure) * warhead.is_fae
    push = way[0] * exposure * _PUSH_ACROSS, way[1] * exposure * _PUSH_UP, way[2] * exposure * _PUSH_ACROSS
    if rig is not None:
        rig.blast_tick, rig.burning_ticks = world.tick, max(rig.burning_ticks, burning_ticks)
        for axis, gain in zip(("vx", "vy", "vz"), push if rig.carrier is None else (), strict=False):
            world.rigs.motion[axis][rig.row] += gain
        world.rigs.motion["still_ticks"][rig.row] = 0
    elif not is_seated:
        _shove(world, slot, (push[0] * _SLIDE_TICKS, 0.0, push[2] * _SLIDE_TICKS))
        if burning_ticks and world.tick + burning_ticks > world.arms.burning.get(handle, (0,))[0]:
            world.arms.burning[handle] = world.tick + burning_ticks, blame
    harm(world, slot, damage, blame)


def _shove(world: World, slot: int, way: Point) -> None:
    """Neither a player nor a creature has a velocity here, so they are put where it would carry them."""
    if (blocks := math.hypot(*way)) < _LEAST_SHOVE_BLOCKS or slot in world.riders or world.rigs.carries(slot):
        return
    (x, y, z), cells = world.entities.position(slot), world.terrain.occupancy.cells
    room = way[0] * (1 + 0.5 / blocks), 0.0, way[2] * (1 + 0.5 / blocks)
    if all(trace(cells, (x, y + up, z), room, False)[1] == OPEN for up in (0.1, 1.5)):
        to = world.torus.wrap_point(x + way[0], y, z + way[2])
        if (player := world.players.get(slot)) is None:
            world.entities.move(slot, to, world.tick)
        elif not world.entities.records["frozen"][slot]:
            teleport(world, player, to)


def burn_bodies(world: World, inbox: Inbox, outbox: Outbox) -> None:
    burning = world.arms.burning
    if not burning or world.tick % TICKS_PER_S:
        return
    for handle, (until_tick, blame) in list(burning.items()):
        slot = handle & SLOT_MASK
        is_out = world.tick > until_tick or is_in_water(world, world.entities.position(slot))
        if is_out or not is_fair_game(world, handle, blame):
            del burning[handle]
        else:
            harm(world, slot, _BURN, blame, cause="heat")
