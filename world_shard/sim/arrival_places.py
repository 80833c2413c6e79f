"""Where a player and their ship come to stand as a visit begins."""

import math
from typing import NamedTuple

from shared.geometry import MIN_SECTION, Point, Spot, column_of
from shared.records import PlayerRow
from world_shard.sim.occupancy import SOLID, probe
from world_shard.sim.ship.parking import berth_on, is_berth_free, is_berth_loaded
from world_shard.sim.world import World
from worldgen.pads import PAD_RADIUS

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_TOWARDS_THE_BOW = 180.0


class Arrival(NamedTuple):
    position: Point
    berth: Spot | None = None
    is_moved: bool = False
    """Their saved place would not do."""
    yaw: float | None = None
    """Where they face, if not as they were saved."""


def plan_arrival(world: World, player_id: int, row: PlayerRow) -> Arrival | None:
    """None until the terrain is loaded."""
    place, berth = row.place, None
    if place.x is None or place.z is None:
        return _come_down(world, player_id)
    if row.progress.berth is not None and row.progress.berth.world == world.facts.id:
        berth = row.progress.berth.spot
        if not is_berth_loaded(world, berth):
            return None
        if not is_berth_free(world, player_id, berth):
            if place.y is not None and world.ships.is_in_box(berth, (place.x, place.y, place.z)):
                return _come_down(world, player_id)
            berth = None
    if place.y is not None:
        if not world.terrain.ensure(column_of(place.x, place.z), max(int(place.y // 16) - 1, MIN_SECTION)):
            return None
        if not _is_in_a_hull(world, (place.x, place.y, place.z)):
            return Arrival((place.x, place.y, place.z), berth)
    position = find_ground(world, place.x, place.z)
    return None if position is None else Arrival(position, berth, is_moved=True)


def _come_down(world: World, player_id: int) -> Arrival | None:
    """Aboard, on the free pad that is nearest to the first; or else on foot."""
    pads = world.facts.pads if world.preset.start_aboard else ()
    for pad in sorted(pads, key=lambda pad: math.hypot(*world.torus.offset(pads[0].x, pads[0].z, pad.x, pad.z))):
        if world.ships.at(berth := berth_on(pad)) is None:
            if not is_berth_loaded(world, berth):
                return None
            if is_berth_free(world, player_id, berth):
                return Arrival(world.ships.waking_place(berth, "medbay"), berth, is_moved=True, yaw=_TOWARDS_THE_BOW)
    position = find_pad_side(world, player_id)
    return None if position is None else Arrival(position, is_moved=True)


def find_pad_side(world: World, player_id: int) -> Point | None:
    """For one on foot. Where ships land, they are spread over the pads' aprons."""
    pads = world.facts.pads
    if not world.preset.start_aboard:
        return find_ground(world, pads[0].x + player_id % 7 - 2.5, pads[0].z + player_id // 7 % 7 - 2.5)
    pad, angle, reach = pads[player_id % len(pads)], player_id * _GOLDEN_ANGLE, PAD_RADIUS + 2.5
    return find_ground(
        world, pad.x + round(reach * math.cos(angle)) + 0.5, pad.z + round(reach * math.sin(angle)) + 0.5
    )


def find_ground(world: World, x: float, z: float) -> Point | None:
    x, _, z = world.torus.wrap_point(x, 0, z)
    if not world.terrain.ensure(key := column_of(x, z)):
        return None
    if (y := world.terrain.occupancy.surface(math.floor(x), math.floor(z))) is None:
        world.terrain.ensure(key, MIN_SECTION)  # a shaft leads out of the loaded sections
        return None
    return x, float(y), z


def _is_in_a_hull(world: World, position: Point) -> bool:
    x, y, z = map(math.floor, position)
    cells = world.terrain.occupancy.cells
    return any(world.ships.cell_at((x, at, z)) is not None and probe(cells, x, at, z) == SOLID for at in (y, y + 1))
