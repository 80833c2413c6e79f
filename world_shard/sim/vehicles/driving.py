"""Moves all rigs by their pilots' controls, and their crews with them."""

import math

import numpy as np
from msgspec.structs import replace

from shared.protocol.rigs import Steer
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.player import Player
from world_shard.sim.vehicles import traffic_kernels as kernels
from world_shard.sim.vehicles.drive_kernels import drive
from world_shard.sim.vehicles.flipping import set_switch
from world_shard.sim.vehicles.rig import Rig
from world_shard.sim.world import World

_KEYS_HELD_TICKS = 20
_NO_SEAT = (0.0,) * 7


def steer(world: World, player: Player, intent: Steer, outbox: Outbox) -> None:
    if (seating := world.rigs.seatings.get(player.slot)) is not None:
        seating.queue.append(intent)
    elif (descent := world.rigs.descents.get(player.slot)) is not None:
        descent.steer = intent


def drive_rigs(world: World, inbox: Inbox, outbox: Outbox) -> None:
    pool, cells = world.rigs, world.terrain.occupancy.cells
    if not pool.rigs:
        return
    kernels.take_controls(pool.motion, pool.chassis, np.array(_take_steers(world), float).reshape(-1, 7))
    for row in kernels.hold(pool.motion, pool.chassis, cells, world.tick).tolist():
        _load_terrain(world, pool.rigs[row])
    drive(pool.motion, pool.chassis, cells, float(world.facts.gravity), world.tick)


def carry_crews(world: World, inbox: Inbox, outbox: Outbox) -> None:
    pool = world.rigs
    if not pool.rigs:
        return
    seats = [
        (
            slot,
            rig.row,
            *(rig.type.seats[min(each.seat, len(rig.type.seats) - 1)] if rig.type else _NO_SEAT),
            each.steer.yaw,
            each.steer.pitch,
        )
        for slot, each in pool.seatings.items()
        for rig in [each.rig]
    ]
    table, torus = np.array(seats, float).reshape(-1, 11), world.torus
    kernels.place_entities(pool.motion, world.entities.records, table, torus.width, torus.depth, world.tick)


def _take_steers(world: World) -> list[tuple[float, ...]]:
    controls: list[tuple[float, ...]] = []
    for seating in world.rigs.seatings.values():
        held, is_new = seating.steer, bool(seating.queue)
        if is_new:
            held, seating.steer_tick = seating.queue.popleft(), world.tick
        elif world.tick - seating.steer_tick == _KEYS_HELD_TICKS:
            held = replace(held, ahead=0, right=0, brake=False, fire=False)
        seating.steer, rig = held, seating.rig
        if seating.seat == 0:
            stick = (held.stick_x, held.stick_y) if is_new else (0.0, 0.0)
            controls.append((rig.row, held.ahead, held.right, *stick, held.brake, held.yaw))
            if held.ahead > 0 and "canopy" in rig.switches and rig.is_working:
                set_switch(world, rig, "canopy", False)
    return controls


def _load_terrain(world: World, rig: Rig) -> None:
    pool = world.rigs
    x, y, z = map(math.floor, pool.position(rig))
    reach = int(pool.chassis["width"][rig.type.row if rig.type else 0] / 2) + 2 * kernels.MARGIN_BLOCKS
    below = 2 * kernels.DEPTH_BLOCKS + math.ceil(max(-pool.velocity(rig)[1], 0)) + 1
    world.terrain.ensure_box((x - reach, y - below, z - reach), (x + reach, y, z + reach))
