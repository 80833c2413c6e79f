"""What happens to each rig twice a second: supply, mending, fire, the reach of a drone's link, and being saved."""

import math

import numpy as np

from shared.protocol import limits
from shared.protocol.ground import Reply
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.suit.gauges import top_up
from world_shard.sim.vehicles.damage import strike, wear
from world_shard.sim.vehicles.descents import drop_troops
from world_shard.sim.vehicles.flipping import follow_motion
from world_shard.sim.vehicles.news import tell_instruments
from world_shard.sim.vehicles.own_rigs import tell_owner
from world_shard.sim.vehicles.reach import is_standing
from world_shard.sim.vehicles.readiness import review_readiness
from world_shard.sim.vehicles.rig import Rig, RigType
from world_shard.sim.vehicles.seats import step_out
from world_shard.sim.world import World

TURN_TICKS, _SAVE_TURNS = 10, 10
_SUPPLIED_FUEL, _FED_TICKS, _CAN_FLOW = 30, 40, 100
_MENDING_TICKS, _REGENERATION = 600, 1.0


def keep_rigs(world: World, inbox: Inbox, outbox: Outbox) -> None:
    pool = world.rigs
    if not pool.rigs:
        return
    for rig in pool.rigs[world.tick % TURN_TICKS :: TURN_TICKS]:
        turn = world.tick // TURN_TICKS + rig.id
        if rig.type is not None and rig.health:
            _supply_others(world, rig, rig.type, turn)
            _look_after(world, rig, rig.type, turn)
        if rig.seated or rig.switches:
            follow_motion(world, rig)
            review_readiness(world, rig)
        has_moved = (
            turn % _SAVE_TURNS == 0 and world.tick - pool.motion["moved_tick"][rig.row] < TURN_TICKS * _SAVE_TURNS
        )
        if has_moved:
            tell_owner(world, rig)
        if has_moved or (turn % 2 == 0 and rig in pool.worn):
            pool.unsaved.add(rig)
    for seating in [each for each in pool.seatings.values() if each.rig.drop_tick is not None]:
        drop_troops(world, seating.rig)
    tell_instruments(world, TURN_TICKS)


def _look_after(world: World, rig: Rig, kind: RigType, turn: int) -> None:
    values, most = kind.values, kind.values["maxhp"]
    if rig.cans and is_standing(world, rig):
        rig.cans -= _fuel(world, rig, min(rig.cans, _CAN_FLOW * math.ceil(rig.cans / limits.FUEL_PER_CAN)))
    if turn % 4 == 0 and most <= 2 * rig.health < 2 * most and world.tick >= rig.hit_tick + _MENDING_TICKS:
        _mend(world, rig, max(1, most // 100))
    if rig.burning_ticks > 0:
        rig.burning_ticks -= TURN_TICKS
        wear(world, rig, round(world.preset.vehicle_damage) * (turn % 2))
    for seating in rig.seated.values() if values["regeneration"] else ():
        top_up(world, world.players[seating.player_slot], health=_REGENERATION)
    if values["targetdrone"] and values["maxfuel"] and world.rigs.motion["fuel"][rig.row] <= 1:
        wear(world, rig, rig.health)
    if (pilot := rig.seated.get(0)) is not None and pilot.home is not None:
        x, _, z = world.rigs.position(rig)
        if math.hypot(*world.torus.offset(x, z, pilot.home[0], pilot.home[2])) > limits.DRONE_LINK_BLOCKS:
            world.tell(player := world.players[pilot.player_slot], Reply("reply.link_lost"))
            step_out(world, player)
            strike(world, rig, most + 10)


def _supply_others(world: World, supplier: Rig, kind: RigType, turn: int) -> None:
    values, repair = kind.values, kind.values["repairothervehicles"]
    for rig in _within(world, supplier, values["fuelsupplyrange"]):
        _fuel(world, rig, _SUPPLIED_FUEL)
        world.rigs.motion["fed_tick"][rig.row] = world.tick + _FED_TICKS
    for rig in _within(world, supplier, repair["range"] * (turn % 2 == 0)):
        _mend(world, rig, repair["hp"])
    for rig in _within(world, supplier, values["ammosupplyrange"] * (turn % 4 == 0)):
        assert rig.type is not None
        for key, battery in zip(rig.type.magazines, rig.type.vehicle.batteries, strict=True):
            most = world.rigs.armoury.weapons[battery.weapon]["maxammo"]
            if rig.rounds.get(key, 0) < most and is_standing(world, rig):
                rig.rounds[key] = min(rig.rounds.get(key, 0) + max(1, most // 10), most)
                world.rigs.worn.add(rig)


def _within(world: World, supplier: Rig, blocks: float) -> list[Rig]:
    """Those whose main box touches its own, once that is grown."""
    if not blocks:
        return []
    pool, torus = world.rigs, world.torus
    (x, y, z), bodies = pool.position(supplier), pool.motion
    widths, heights = (pool.chassis[size][bodies["chassis"]] for size in ("width", "height"))
    dx = (bodies["x"] - x + torus.width / 2) % torus.width - torus.width / 2
    dz = (bodies["z"] - z + torus.depth / 2) % torus.depth - torus.depth / 2
    is_near = np.maximum(abs(dx), abs(dz)) <= blocks + (widths + widths[supplier.row]) / 2
    is_near &= (bodies["y"] - y <= blocks + heights[supplier.row]) & (y - bodies["y"] <= blocks + heights)
    near = (pool.rigs[row] for row in np.flatnonzero(is_near).tolist())
    return [rig for rig in near if rig is not supplier and rig.is_working]


def _fuel(world: World, rig: Rig, most: int) -> int:
    """Returns how much went in."""
    assert rig.type is not None
    tanks = world.rigs.motion["fuel"]
    if added := max(min(most, int(rig.type.values["maxfuel"] - tanks[rig.row])), 0):
        tanks[rig.row] += added
        world.rigs.worn.add(rig)
    return added


def _mend(world: World, rig: Rig, health: int) -> None:
    assert rig.type is not None
    if rig.health < (most := rig.type.values["maxhp"]):
        rig.health = min(rig.health + health, most)
        world.rigs.worn.add(rig)
        world.rigs.changed.add(rig)
