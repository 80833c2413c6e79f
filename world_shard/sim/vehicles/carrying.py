"""Rigs on the racks of others, on their chains, and under a parachute. One that is carried carries nothing."""

import math

from shared.geometry import Point
from shared.packs.keys import Values
from shared.protocol.limits import CHAIN_ITEM, CONTAINER_MODEL
from shared.protocol.reasons import Reason
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import RIG
from world_shard.sim.player import Player
from world_shard.sim.supplies import count_at_hand
from world_shard.sim.vehicles.contact_kernels import clearance
from world_shard.sim.vehicles.hull_kernels import has_room, shove
from world_shard.sim.vehicles.reach import has_way_to, is_open_to, is_standing, is_walled_off
from world_shard.sim.vehicles.rig import FURTHEST_BLOCKS, Rig, near_origin
from world_shard.sim.vehicles.seats import is_free
from world_shard.sim.world import World

CHAIN_BLOCKS, MOST_RACKS = 12.0, 64
_SNAP_BLOCKS, _CHUTE_BLOCKS, _CHUTE_SPEED, _LEAVING_THROTTLE = 2 * CHAIN_BLOCKS, 20, 0.3, 0.8
_NO_RACK: Values = {"at": (0.0, 0.0, 0.0), "on_turret": False, "yaw": 0, "pitch": 0}


def load(world: World, player: Player, rig: Rig) -> Reason | None:
    """Take the nearest that a rack of its own accepts; or else go onto another's."""
    others = _others_near(world, player, rig, 2 * FURTHEST_BLOCKS)
    for carrier, cargo in [*((rig, other) for other in others), *((other, rig) for other in others)]:
        rack = _rack_for(world, carrier, cargo)
        if rack is not None and not any(is_walled_off(world, player, each) for each in (carrier, cargo)):
            _attach(world, carrier, cargo, rack)
            return None
    return Reason.NOTHING_THERE


def hook(world: World, player: Player, rig: Rig) -> Reason | None:
    if not (player.rules.creative or count_at_hand(world, player, CHAIN_ITEM)):
        return Reason.NOT_IN_INVENTORY
    if rig.carrier is not None or any(each.rack is None for each in rig.loads):
        return Reason.OCCUPIED
    loose = [each for each in _others_near(world, player, rig, CHAIN_BLOCKS) if not (each.carrier or each.loads)]
    if not loose:
        return Reason.NOTHING_THERE
    _attach(world, rig, loose[0], None)
    return None


def release(world: World, player: Player, rig: Rig) -> Reason | None:
    """Itself, if it is on a rack; or else what was put on its racks last."""
    return _detach_last(world, [each for each in (*rig.loads, rig) if each.rack is not None])


def unhook(world: World, player: Player, rig: Rig) -> Reason | None:
    return _detach_last(world, [each for each in (*rig.loads, rig) if each.carrier and each.rack is None])


def _detach_last(world: World, loads: list[Rig]) -> Reason | None:
    if not loads:
        return Reason.NOTHING_THERE
    if loads[-1].rack is not None and _unloading_place(world, loads[-1]) is None:
        return Reason.OCCUPIED
    detach(world, loads[-1])
    return None


def _others_near(world: World, player: Player, rig: Rig, blocks: float) -> list[Rig]:
    near = world.entities.within(world.entities.slots_of(RIG), world.torus, world.rigs.position(rig), blocks)
    others = (world.rigs.by_slot[slot] for slot in near if slot != rig.slot)
    return [other for other in others if other.is_working and is_open_to(world, player, other)]


def _rack_for(world: World, carrier: Rig, cargo: Rig) -> int | None:
    if carrier.carrier or cargo.carrier or cargo.loads or carrier.type is None or cargo.type is None:
        return None
    names = (
        {cargo.model} if cargo.model == CONTAINER_MODEL else {cargo.model, cargo.type.vehicle.kind.removesuffix("s")}
    )
    asked = {ride["rack"] - 1 for ride in cargo.type.values["riderack"] if ride["carrier"] == carrier.model}
    x, y, z = world.rigs.position(cargo)
    for number, rack in enumerate(carrier.type.values["addrack"][:MOST_RACKS]):
        if (number in asked or names & set(rack["takes"])) and is_free(carrier, len(carrier.type.seats) + number):
            entry = world.rigs.point(carrier, rack["entry"])
            gaps = *world.torus.offset(x, z, entry[0], entry[2]), entry[1] - y
            if max(map(abs, gaps)) <= rack["range"] and max(map(abs, rack["at"])) <= FURTHEST_BLOCKS:
                return number
    return None


def _attach(world: World, carrier: Rig, cargo: Rig, rack: int | None) -> None:
    cargo.carrier, cargo.rack = carrier, rack
    cargo.switches.discard("parachute")
    carrier.loads.append(cargo)
    body = world.rigs.motion[cargo.row]
    body["is_racked"], body["throttle"] = rack is not None, 0.0
    world.rigs.loads.add(cargo)
    world.rigs.note(cargo)
    world.rigs.note(carrier)


def _unloading_place(world: World, cargo: Rig) -> Point | None:
    """A carrier that stands sets it down at the rack's entry. It is never in or behind a wall."""
    pool, cells, carrier = world.rigs, world.terrain.occupancy.cells, cargo.bearer
    body, racks = pool.motion[cargo.row], carrier.type.values["addrack"] if carrier.type else ()
    places = [pool.position(cargo), pool.position(carrier)]
    assert cargo.rack is not None
    if cargo.rack < len(racks) and body["throttle"] <= _LEAVING_THROTTLE and is_standing(world, carrier):
        places.insert(0, world.torus.wrap_point(*pool.point(carrier, racks[cargo.rack]["entry"])))
    chassis = pool.chassis[body["chassis"]]
    return next((at for at in places if has_room(chassis, cells, at) and has_way_to(world, carrier, at)), None)


def detach(world: World, cargo: Rig) -> None:
    """From a rack that is high up, it goes by parachute."""
    pool, cells, carrier = world.rigs, world.terrain.occupancy.cells, cargo.carrier
    assert carrier is not None
    body = pool.motion[cargo.row]
    if cargo.rack is not None:
        body["x"], body["y"], body["z"] = _unloading_place(world, cargo) or pool.position(carrier)
    if cargo.rack is not None and body["throttle"] <= _LEAVING_THROTTLE:
        if clearance(body, cells, _CHUTE_BLOCKS) == _CHUTE_BLOCKS:
            cargo.switches.add("parachute")
        body["pitch"] = body["roll"] = 0.0
    carrier.loads.remove(cargo)
    cargo.carrier = cargo.rack = None
    body["is_racked"], body["still_ticks"], body["passes"], body["peak_y"] = False, 0, carrier.slot + 1, body["y"]
    body["is_grounded"] = False
    pool.note(cargo)
    pool.note(carrier)


def detach_all(world: World, rig: Rig) -> None:
    """What it carries, and itself from what carries it."""
    for cargo in [*rig.loads, *([rig] if rig.carrier else [])]:
        detach(world, cargo)


def carry_loads(world: World, inbox: Inbox, outbox: Outbox) -> None:
    for rig in sorted(world.rigs.loads, key=lambda rig: rig.id):
        if rig.carrier is None:
            _sink(world, rig)
        elif rig.rack is None:
            _tow(world, rig.carrier, rig)
        else:
            _ride(world, rig.carrier, rig, rig.rack)


def _sink(world: World, rig: Rig) -> None:
    body = world.rigs.motion[rig.row]
    if "parachute" not in rig.switches or body["is_near_ground"] or body["throttle"] > _LEAVING_THROTTLE:
        rig.switches.discard("parachute")
        world.rigs.loads.remove(rig)
        world.rigs.note(rig)
    else:
        body["vy"], body["peak_y"] = max(body["vy"], 0.04 - _CHUTE_SPEED), body["y"]


def _tow(world: World, carrier: Rig, rig: Rig) -> None:
    pool, body = world.rigs, world.rigs.motion[rig.row]
    (x, y, z), there = pool.position(rig), pool.position(carrier)
    (dx, dz), dy = world.torus.offset(x, z, there[0], there[2]), there[1] - y
    length = math.hypot(dx, dy, dz)
    body["passes"] = carrier.slot + 1
    if length > _SNAP_BLOCKS:
        detach(world, rig)
    elif length > CHAIN_BLOCKS:
        share = 1 - CHAIN_BLOCKS / length
        shove(body, pool.chassis[body["chassis"]], world.terrain.occupancy.cells, (dx * share, dy * share, dz * share))
        body["vy"], body["peak_y"], body["still_ticks"] = body["vy"] * 0.5, body["y"], 0


def _ride(world: World, carrier: Rig, rig: Rig, number: int) -> None:
    """Where its rack is gone with a reload, it stays at the carrier's origin."""
    pool, body, racks = world.rigs, world.rigs.motion[rig.row], carrier.type.values["addrack"] if carrier.type else ()
    rack = racks[number] if number < len(racks) else _NO_RACK
    (yaw, pitch, roll), under = pool.angles(carrier), pool.motion[carrier.row]
    at = pool.point(carrier, near_origin(rack["at"], FURTHEST_BLOCKS), rack["on_turret"])
    body["x"], body["y"], body["z"] = world.torus.wrap_point(*at)
    body["vx"], body["vy"], body["vz"] = pool.velocity(carrier)
    body["yaw"] = (yaw + rack["yaw"] + under["turret"] * rack["on_turret"] + 180) % 360 - 180
    body["pitch"], body["roll"] = min(max(pitch + rack["pitch"], -90), 90), roll
    body["moved_tick"] = world.tick if body["is_crewed"] else under["moved_tick"]
    if body["is_piloted"] and rig.type is not None:
        values = rig.type.values
        gain = math.hypot(body["vx"], body["vz"]) * values["throttleupdownonentity"] if body["ahead"] > 0 else 1
        rate = (0.02 if rig.type.vehicle.kind == "helicopters" else 0.01) * values["throttleupdown"]
        body["throttle"] = min(max(body["throttle"] + rate * gain * body["ahead"], 0), 1)
        if body["throttle"] > _LEAVING_THROTTLE and _unloading_place(world, rig):
            detach(world, rig)
