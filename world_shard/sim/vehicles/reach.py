"""The checks that come before any action on a rig."""

import math

from shared.geometry import Point
from shared.protocol.limits import BODY_HEIGHT, RIG_BLOCKS
from shared.protocol.reasons import Reason
from shared.protocol.rigs import Board, Haul, Tend
from world_shard.sim.access import LAG_SLACK_BLOCKS, is_barred, is_shared
from world_shard.sim.life.stride_kernels import is_in_sight
from world_shard.sim.occupancy import FLUID, OPEN, probe
from world_shard.sim.player import Player
from world_shard.sim.vehicles.rig import Rig
from world_shard.sim.world import World

_SILL_BLOCKS = 0.3


def find_rig(world: World, player: Player, intent: Board | Haul | Tend, needs_reach: bool = True) -> Rig | Reason:
    rig = world.rigs.by_slot.get(intent.entity) if intent.seen_in == player.entry.visit else None
    if rig is None:
        return Reason.NOTHING_THERE
    if needs_reach and not is_near(world, player, rig):
        return Reason.OUT_OF_REACH
    return rig if is_open_to(world, player, rig) else Reason.NOT_YOURS


def is_open_to(world: World, player: Player, rig: Rig) -> bool:
    """A wreck is anybody's."""
    return not rig.is_locked or not rig.health or is_owner(world, player, rig)


def is_owner(world: World, player: Player, rig: Rig) -> bool:
    """What an erased player has left is anybody's."""
    return player.is_admin or not rig.owner.player or is_shared(world, player.id, rig.owner.player)


def is_near(world: World, player: Player, rig: Rig) -> bool:
    pool = world.rigs
    if (seating := pool.seatings.get(player.slot)) is not None and seating.rig is rig and seating.home is None:
        return True
    x, y, z = world.standing_place(player)
    for at, width, height, _ in rig.type.boxes if rig.type else [((0.0, 0.0, 0.0), 2.0, 1.0, 1.0)]:
        middle = pool.point(rig, at)
        across = (max(abs(way) - width / 2, 0) for way in world.torus.offset(x, z, middle[0], middle[2]))
        up = max(abs(middle[1] - y - BODY_HEIGHT / 2) - (height + BODY_HEIGHT) / 2, 0)
        if math.hypot(*across, up) <= RIG_BLOCKS + LAG_SLACK_BLOCKS:
            return True
    return False


def is_walled_off(world: World, player: Player, rig: Rig) -> bool:
    """It stands where the player may use nothing, and something is between them."""
    if (seating := world.rigs.seatings.get(player.slot)) is not None and seating.rig.bearer is rig.bearer:
        return False
    x, y, z = world.entities.position(player.slot)
    spot = world.torus.wrap_spot(*map(math.floor, world.rigs.position(rig.bearer)))
    return is_barred(world, player, spot, using=True) and not has_way_to(world, rig, (x, y + BODY_HEIGHT / 2, z))


def has_way_to(world: World, rig: Rig, to: Point) -> bool:
    """In a straight line from the main box that bears it. Seats, doors and racks may lie behind a wall."""
    cells, (x, y, z) = world.terrain.occupancy.cells, world.rigs.position(rig.bearer)
    (dx, dz), y = world.torus.offset(x, z, to[0], to[2]), y + _SILL_BLOCKS
    return probe(cells, *map(math.floor, to)) in (OPEN, FLUID) and is_in_sight(cells, (x, y, z), (dx, to[1] - y, dz))


def check_working(rig: Rig) -> Reason | None:
    return Reason.RIG_WRECKED if not rig.health else Reason.RIG_INERT if rig.type is None else None


def is_standing(world: World, rig: Rig) -> bool:
    """On the ground, on water or on a rack."""
    body = world.rigs.motion[rig.row]
    is_afloat = rig.type is not None and rig.type.values["float"] and body["is_near_ground"] and abs(body["vy"]) < 0.05
    return bool(body["is_grounded"] or body["is_racked"] or body["still_ticks"] or is_afloat)
