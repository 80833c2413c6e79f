"""Getting into a rig, and taking over a drone."""

from shared.geometry import Point
from shared.protocol import limits
from shared.protocol.reasons import Reason
from shared.protocol.rigs import Board
from world_shard.sim.access import Later, Verdict, check_access
from world_shard.sim.player import Player
from world_shard.sim.suit.vehicles import dismount
from world_shard.sim.supplies import count_at_hand
from world_shard.sim.vehicles.reach import check_working, find_rig, is_near, is_walled_off
from world_shard.sim.vehicles.rig import Rig
from world_shard.sim.vehicles.seats import is_free, sit
from world_shard.sim.world import World


def board(world: World, player: Player, intent: Board) -> Verdict:
    if isinstance(rig := find_rig(world, player, intent, needs_reach=False), Reason):
        return rig
    if refusal := check_working(rig):
        return refusal
    assert rig.type is not None
    values, seating = rig.type.values, world.rigs.seatings.get(player.slot)
    if world.rigs.carries(player.slot) and (seating is None or seating.rig is not rig or seating.home is not None):
        return Reason.OCCUPIED
    if values["targetdrone"] or not (values["canride"] or values["uav"]):
        return Reason.NOT_FITTED
    wanted, leaving = range(len(rig.type.seats)), seating.seat if seating else None
    free = [seat for seat in wanted if intent.seat in (None, seat) and seat != leaving and is_free(rig, seat, leaving)]
    if not free:
        return Reason.NO_FREE_SEAT
    home: Point | Reason | Later | None = None
    if values["uav"] and free[0] == 0:
        home = Reason.OCCUPIED if seating else _link(world, player, rig, intent)
    elif not is_near(world, player, rig):
        return Reason.OUT_OF_REACH
    elif is_walled_off(world, player, rig):
        return Reason.PROTECTED
    if isinstance(home, Reason | Later):
        return home
    dismount(world, player)
    sit(world, player, rig, free[0], home)
    return None


def _link(world: World, player: Player, drone: Rig, intent: Board) -> Point | Reason | Later:
    assert drone.type is not None
    here = world.entities.position(player.slot)
    if intent.station is not None:
        spot = world.torus.wrap_spot(*intent.station)
        if verdict := check_access(world, player, spot, range_blocks=limits.REACH_BLOCKS):
            return verdict
        if (block := world.block_at(spot)) is None or block.key != limits.DRONE_STATION:
            return Reason.NEEDS_DRONE_STATION
    elif not (drone.type.values["smalluav"] and count_at_hand(world, player, limits.CONTROLLER_ITEM)):
        return Reason.NEEDS_DRONE_STATION
    (x, y, z), there = intent.station or here, world.rigs.position(drone)
    gaps = *world.torus.offset(x, z, there[0], there[2]), there[1] - y
    return here if max(map(abs, gaps)) <= limits.DRONE_LAUNCH_BLOCKS + 1 else Reason.OUT_OF_RANGE
