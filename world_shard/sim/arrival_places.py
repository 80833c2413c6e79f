"""Where a player and their ship come to stand as a visit begins."""

import math
from typing import NamedTuple

from shared.geometry import MIN_SECTION, Point, column_of
from shared.records import PlayerRow, Progress
from world_shard.sim.access import Later, is_protected
from world_shard.sim.occupancy import SOLID, probe
from world_shard.sim.ship.berths import Berth
from world_shard.sim.ship.calling import find_berth
from world_shard.sim.ship.parking import berth_on, is_berth_free, is_berth_loaded
from world_shard.sim.world import World
from worldgen.pads import PAD_RADIUS, Pad

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_TOWARDS_THE_BOW = 180.0
_APRON_BLOCKS, _APRON_TRIES = PAD_RADIUS + 2.5, 8


class Arrival(NamedTuple):
    position: Point
    berth: Berth | None = None
    is_moved: bool = False
    """Their saved place would not do."""
    yaw: float | None = None
    """Where they face, if not as they were saved."""


def plan_arrival(world: World, player_id: int, row: PlayerRow) -> Arrival | None:
    """On a body or in a station. None until the terrain is loaded."""
    place, address, berth = row.place, row.progress.berth, None
    if (lobby := world.facts.lobby) is not None and place.y is None:
        return Arrival(lobby, is_moved=True, yaw=0.0) if world.terrain.ensure(column_of(lobby[0], lobby[2])) else None
    if place.x is None or place.z is None:
        return _come_down(world, player_id, row.progress)
    if address is not None and address.world == world.facts.id:
        berth = Berth(player_id, address.spot, world.rules.shipyard.model(row.progress.ship))
        if not is_berth_loaded(world, berth):
            return None
        if not is_berth_free(world, berth):
            if place.y is not None and world.ships.is_in_box(berth, (place.x, place.y, place.z)):
                return _land_near(world, berth)
            berth = None
    if place.y is not None:
        if not world.terrain.ensure(column_of(place.x, place.z), max(int(place.y // 16) - 1, MIN_SECTION)):
            return None
        if not _is_in_a_hull(world, (place.x, place.y, place.z)):
            return Arrival((place.x, place.y, place.z), berth)
    position = find_ground(world, place.x, place.z)
    return None if position is None else Arrival(position, berth, is_moved=True)


def _come_down(world: World, player_id: int, progress: Progress) -> Arrival | None:
    """Aboard: where the ship last stood here, or else on the nearest free pad. With none free, on foot."""
    pads, model = world.facts.pads, world.rules.shipyard.model(progress.ship)
    last = dict(progress.visited).get(world.facts.id)
    nearest = pads_by_distance(world, last or berth_on(pads[0]))
    for spot in filter(None, (last, *map(berth_on, nearest))) if progress.helm or world.preset.start_aboard else ():
        if world.ships.at(spot) is None:
            if not is_berth_loaded(world, berth := Berth(player_id, spot, model)):
                return None
            if is_berth_free(world, berth):
                return _aboard(world, berth)
    pad = nearest[0] if last or not world.preset.start_aboard else pads[player_id % len(pads)]
    return _on_foot(find_pad_side(world, player_id, pad))


def _land_near(world: World, lost: Berth) -> Arrival | None:
    """For one who was aboard, and whose berth is taken."""
    (x, _, z), (dx, dz) = lost.spot, lost.model.plan.doorstep
    if (doorstep := find_ground(world, x + dx + 0.5, z + dz + 0.5)) is None:
        return None
    if isinstance(berth := find_berth(world, lost.owner, lost.model, doorstep), Later):
        return None
    return _on_foot(doorstep) if berth is None else _aboard(world, berth)


def _aboard(world: World, berth: Berth) -> Arrival:
    return Arrival(world.ships.waking_place(berth), berth, is_moved=True, yaw=_TOWARDS_THE_BOW)


def _on_foot(position: Point | None) -> Arrival | None:
    return None if position is None else Arrival(position, is_moved=True)


def pads_by_distance(world: World, point: Point) -> list[Pad]:
    return sorted(world.facts.pads, key=lambda pad: math.hypot(*world.torus.offset(point[0], point[2], pad.x, pad.z)))


def find_pad_side(world: World, player_id: int, pad: Pad) -> Point | None:
    """For one on foot. Where ships land, they are spread over the apron, which players may dig up or claim."""
    if not world.preset.start_aboard and world.ships.at(berth_on(pad)) is None:
        return find_ground(world, pad.x + player_id % 7 - 2.5, pad.z + player_id // 7 % 7 - 2.5)
    for n in range(player_id, player_id + _APRON_TRIES):
        dx, dz = (round(_APRON_BLOCKS * wave(n * _GOLDEN_ANGLE)) + 0.5 for wave in (math.cos, math.sin))
        if (position := find_ground(world, pad.x + dx, pad.z + dz)) is None:
            return None
        floor = math.floor(position[0]), pad.y, math.floor(position[2])
        is_level = position[1] == pad.y + 1 and probe(world.terrain.occupancy.cells, *floor) == SOLID
        if is_level and not is_protected(world, player_id, floor):
            return position
    return find_ground(world, pad.x + PAD_RADIUS - 0.5, pad.z + 0.5)  # the rim, beside a ship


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
