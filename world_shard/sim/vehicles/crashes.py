"""What a rig's own motion costs it and others: walls, drops, tilt, water, lava, other hulls, and ramming."""

import math

import numpy as np

from shared.cells import AIR
from shared.content import Block
from shared.geometry import Spot
from world_shard.sim.access import is_protected
from world_shard.sim.arms.hits import harm, is_fair_game
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.elements.stirring import alter
from world_shard.sim.vehicles import hull_kernels, traffic_kernels
from world_shard.sim.vehicles.armour import impact
from world_shard.sim.vehicles.damage import strike, wear
from world_shard.sim.vehicles.rig import Blame, Rig
from world_shard.sim.vehicles.wrecks import blow_up_fuel
from world_shard.sim.world import World

_BUMP_TICKS, _RAM_TICKS, _FIRE_TICKS, _TRIED_TICKS = 20, 10, 100, 40
_LAVA_DAMAGE = 4
_GLASS, _WOOD = ("glass", "frosted"), ("log", "planks")
_HARDEST_CRUSHED = 2.0


def crash_rigs(world: World, inbox: Inbox, outbox: Outbox) -> None:
    pool, cells = world.rigs, world.terrain.occupancy.cells
    if not pool.rigs:
        return
    for one, other, speed in hull_kernels.collide(pool.motion, pool.chassis, pool.hulls, cells).tolist():
        _collide(world, pool.rigs[int(one)], pool.rigs[int(other)], speed)
        _collide(world, pool.rigs[int(other)], pool.rigs[int(one)], speed)
    flags = traffic_kernels.review(pool.motion, pool.chassis, cells, world.tick)
    for row in np.flatnonzero(flags).tolist():
        _suffer(world, pool.rigs[row], flags.item(row))
    torus = world.torus
    for row, slot in hull_kernels.run_over(pool.motion, pool.chassis, world.entities.records, torus.width, torus.depth):
        _run_over(world, pool.rigs[row], int(slot))
    if world.preset.blast_damage:
        if world.tick % _TRIED_TICKS == 0:
            pool.tried.clear()
        ahead = set(map(tuple, hull_kernels.cells_ahead(pool.motion, pool.chassis, cells, world.tick).tolist()))
        for row, x, y, z in sorted(ahead - pool.tried):
            _crush(world, pool.rigs[row], torus.wrap_spot(x, y, z))
        pool.tried |= ahead


def _driver(world: World, rig: Rig) -> Blame:
    pilot = world.players[rig.seated[0].player_slot] if 0 in rig.seated else None
    return rig.owner if pilot is None else Blame(pilot.id, pilot.name)


def _crash(world: World, rig: Rig, damage: float, blame: Blame | None = None) -> None:
    if damage and strike(world, rig, damage, blame) and not rig.health:
        blow_up_fuel(world, rig)


def _ramming(speed: float, distance: float) -> float:
    return 15 * speed + max(5 - distance, 0)


def _collide(world: World, rig: Rig, other: Rig, closing_speed: float) -> None:
    """What `rig` takes from `other`."""
    if rig.type is None or other.type is None or world.tick < rig.bump_tick + _BUMP_TICKS:
        return
    damage = impact(rig.type.vehicle, closing_speed=closing_speed)
    distance = world.torus.distance(world.rigs.position(rig), world.rigs.position(other))
    for tank, share in ((other, 1.0), (rig, (rig.type.values.get("weighttype") != "tank") / 3)):
        if tank.type and tank.type.vehicle.kind == "tanks" and 0 in tank.seated:
            damage += share * _ramming(closing_speed, distance)
    if damage:
        rig.bump_tick = world.tick
        _crash(world, rig, damage, _driver(world, other))


def _suffer(world: World, rig: Rig, flags: int) -> None:
    pool, body = world.rigs, world.rigs.motion[rig.row]
    if flags & traffic_kernels.RESTED:
        pool.note(rig)
    if flags & traffic_kernels.LANDED and not rig.health:
        blow_up_fuel(world, rig)
    if rig.type is None or not rig.health:
        return
    if flags & traffic_kernels.STRUCK:
        may_bump = world.tick >= rig.bump_tick + _BUMP_TICKS
        wall = impact(rig.type.vehicle, wall_speed=float(body["wall_speed"])) * may_bump
        rig.bump_tick = world.tick if wall else rig.bump_tick
        _crash(world, rig, wall + impact(rig.type.vehicle, drop_blocks=float(body["drop_blocks"])))
    if flags & traffic_kernels.TILTED:
        tilt = float(abs(body["pitch"]) + abs(body["roll"]))
        damage = 0.4 * tilt * (float(body["travelled"]) if tilt < 90 else 1)
        _crash(world, rig, damage * (damage > 1 and world.dice.random() < 0.25))
    if flags & traffic_kernels.SUBMERGED:
        strike(world, rig, max(1, rig.type.values["maxhp"] // 10))
    if flags & traffic_kernels.WET:
        _soak(world, rig)


def _soak(world: World, rig: Rig) -> None:
    x, y, z = map(math.floor, world.rigs.position(rig))
    block = world.block_at((x, y, z)) if world.terrain.has((x, y, z)) else None
    if block is not None:
        rig.burning_ticks = _FIRE_TICKS if block.heat else 0
        if block.heat and block.liquid:
            wear(world, rig, int(_LAVA_DAMAGE * world.dice.randint(2, 9) * world.preset.vehicle_damage))


def _run_over(world: World, tank: Rig, slot: int) -> None:
    pool, records = world.rigs, world.entities.records
    if pool.carries(slot) or 0 not in tank.seated or world.tick < pool.rammed.get(slot, -_RAM_TICKS) + _RAM_TICKS:
        return
    pool.rammed[slot], blame = world.tick, _driver(world, tank)
    distance = world.torus.distance(pool.position(tank), world.entities.position(slot))
    if is_fair_game(world, records["handle"].item(slot), blame):
        vx, _, vz = pool.velocity(tank)
        harm(world, slot, _ramming(math.hypot(vx, vz), distance), blame)


def _crush(world: World, tank: Rig, spot: Spot) -> None:
    weight = tank.type.values["weighttype"] if tank.type else None
    if weight is None or not world.terrain.has(spot) or (block := world.block_at(spot)) is None:
        return
    if _gives_way(block, weight) and not is_protected(world, driver := _driver(world, tank).player, spot):
        alter(world, spot, AIR, driver)


def _gives_way(block: Block, weight: str) -> bool:
    if not block.mineable or block.hardness > _HARDEST_CRUSHED or block.slots or block.landmark or block.station:
        return False
    return bool(block.hosts) or block.texture == "leaves" or (weight == "tank" and block.texture in _GLASS + _WOOD)
