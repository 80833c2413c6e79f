"""Tells those who see a rig how it stands, its crew what its instruments show, and its pilot exactly how it moves."""

from collections import defaultdict

import numpy as np

from shared.geometry import ColumnKey, column_of
from shared.protocol import codec, rigs
from shared.protocol.limits import PARACHUTE_ITEM
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import Records
from world_shard.sim.interest import PASS_TICKS
from world_shard.sim.vehicles.reach import is_near
from world_shard.sim.vehicles.rig import Rig
from world_shard.sim.vehicles.traffic_kernels import onlookers
from world_shard.sim.world import World

_ANGLES, _SIZE = ("yaw", "pitch", "roll", "turret"), rigs.POSE.size
_POSE = np.dtype(
    [
        ("slot", "<u2"), *((axis, "<f4") for axis in "xyz"), *((angle, "<i2") for angle in _ANGLES),
        ("throttle", "u1"), ("nozzle", "u1"), ("sweep", "u1"), ("right", "i1"),
    ]
)  # fmt: skip
_SCALES = dict.fromkeys(_ANGLES, 100) | {"throttle": 255}
_PREDICTED = [
    "x", "y", "z", "vx", "vy", "vz", "yaw", "pitch", "roll", "roll_rate", "throttle", "reverse", "spool", "fuel",
    "nozzle", "sweep", "stick_x", "stick_y", "travelled", "turret",
    "is_grounded", "holds_height", "is_piloted", "is_held",
]  # fmt: skip


def show_rigs(world: World, inbox: Inbox, outbox: Outbox) -> None:
    """On the ticks of a pass of interest, and before it."""
    pool, trailers = world.rigs, world.entities.trailers
    if world.tick % PASS_TICKS or not pool.rigs:
        return
    news, poses = defaultdict[ColumnKey, bytes](bytes), defaultdict[ColumnKey, bytes](bytes)
    changed, pool.changed = list(pool.changed), set()
    for rig, (column, pose) in zip(changed, _poses(pool.motion[[rig.row for rig in changed]]), strict=True):
        trailers[rig.slot] = told = codec.encode(_state_of(rig, pose))
        news[column] += told
    moved = pool.motion[pool.motion["moved_tick"] > world.tick - PASS_TICKS]
    for slot, (column, pose) in zip(moved["slot"].tolist(), _poses(moved), strict=True):
        trailers[slot] = trailers[slot][:-_SIZE] + pose
        poses[column] += pose
    for column, data in poses.items():
        news[column] += codec.encode(rigs.Poses(data))
    if news:
        keys = np.array(list(news), np.int32)
        outbox.publish(list(news.values()), *onlookers(world.grid.heads, world.entities.records, keys))
    pilots = [seating for seating in pool.seatings.values() if seating.seat == 0]
    for pilot, row in zip(pilots, pool.motion[[each.rig.row for each in pilots]][_PREDICTED].tolist(), strict=True):
        motion = rigs.Motion(pilot.steer.count, row[:3], row[3:6], row[6:9], row[9:20], *row[20:])
        world.tell(world.players[pilot.player_slot], motion)


def tell_instruments(world: World, every_ticks: int) -> None:
    pool = world.rigs
    for slot in [slot for slot in pool.seatings.keys() | pool.opened.keys() if (slot + world.tick) % every_ticks == 0]:
        player, rig = world.players[slot], pool.opened.get(slot)
        if rig is not None and not (pool.has(rig) and is_near(world, player, rig)):
            del pool.opened[slot]
        rig = pool.seatings[slot].rig if slot in pool.seatings else pool.opened.get(slot)
        if rig is not None and (shown := _instruments(world, rig)) != pool.told.get(slot):
            world.tell(player, shown)
            pool.told[slot] = shown


def _instruments(world: World, rig: Rig) -> rigs.Instruments:
    parachutes = sum(stack.amount for stack in rig.cargo if stack and stack.item == PARACHUTE_ITEM)
    rounds = tuple(rig.rounds.get(key, 0) for key in (rig.type.magazines if rig.type else ()))
    fuel = int(world.rigs.motion["fuel"][rig.row])
    return rigs.Instruments(rig.slot, rig.health, fuel, rig.cans, parachutes, rig.trouble, rounds)


def _state_of(rig: Rig, pose: bytes) -> rigs.Rig:
    seats = max([len(rig.type.seats) if rig.type else 0, *(seat + 1 for seat in rig.seated)])
    crew = tuple(rig.seated[seat].player_slot if seat in rig.seated else None for seat in range(seats))
    health = rig.health / rig.type.values["maxhp"] if rig.type else float(rig.health > 0)
    looks = rig.slot, rig.paint, health, crew, tuple(sorted(rig.switches))
    return rigs.Rig(*looks, rig.is_locked, rig.type is None, rig.carrier.slot if rig.carrier else None, rig.rack, pose)


def _poses(bodies: Records) -> list[tuple[ColumnKey, bytes]]:
    packed = np.empty(len(bodies), _POSE)
    for name in _POSE.names or ():
        packed[name] = np.rint(bodies[name] * _SCALES[name]) if name in _SCALES else bodies[name]
    data, places = packed.tobytes(), zip(bodies["x"].tolist(), bodies["z"].tolist(), strict=True)
    return [(column_of(x, z), data[n * _SIZE : (n + 1) * _SIZE]) for n, (x, z) in enumerate(places)]
