"""Capsules: containers that are left where items would otherwise be lost, and that anyone may loot."""

import math
from collections.abc import Sequence
from itertools import product

from shared.cells import Stack
from shared.geometry import MAX_Y, Point, Spot
from shared.protocol.limits import CAPSULES_MARKED
from shared.records import Landmark
from world_shard.sim.access import LATER, Later, pad_at
from world_shard.sim.elements.stirring import alter
from world_shard.sim.player import Player
from world_shard.sim.world import World
from worldgen.pads import PAD_RADIUS

_REACH, _HIGHEST = 2, 64
_OFF_PAD = PAD_RADIUS + _REACH + 1
_TRIED = sorted(product(range(-_REACH, _REACH + 1), repeat=3), key=lambda at: (math.hypot(*at), abs(at[1])))
_TRIED += [(0, dy, 0) for dy in range(_REACH + 1, _HIGHEST)]


def find_room(world: World, near: Point) -> Spot | Later | None:
    x, y, z = map(math.floor, near)
    y = min(y, MAX_Y - 1)
    if (pad := pad_at(world, (x, y, z))) is not None:  # it would keep ships from landing
        angle = math.atan2(*world.torus.offset(pad.x, pad.z, x, z))
        x, y, z = pad.x + round(_OFF_PAD * math.sin(angle)), pad.y + 1, pad.z + round(_OFF_PAD * math.cos(angle))
    if not world.terrain.ensure_box((x - _REACH, y - _REACH, z - _REACH), (x + _REACH, y, z + _REACH)):
        return LATER
    for dx, dy, dz in _TRIED:
        spot = world.torus.wrap_spot(x + dx, y + dy, z + dz)
        if world.terrain.has(spot) and world.ships.cell_at(spot) is None:
            cell = world.terrain.cell(spot)
            if world.rules.is_free(cell) or cell.block in world.rules.liquids:
                return LATER if world.containers.get(spot) is None else spot
    return None


def leave_capsule(world: World, player: Player, room: Spot, stacks: Sequence[Stack], is_grave: bool = False) -> None:
    """room: from `find_room`, in this tick."""
    alter(world, room, world.rules.capsule, player.id)
    world.fill_container(room, tuple(stacks))
    if len(marked := world.landmarks.owned(player.id, "capsule")) >= CAPSULES_MARKED:
        if not is_grave:
            return
        # The furthest stays where it is, but comes off the map.
        world.set_landmark(max(marked, key=lambda spot: world.torus.distance(spot, room)), None)
    world.set_landmark(room, Landmark("capsule", world.rules.capsule.block, player.id, player.name, ""))
