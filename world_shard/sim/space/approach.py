"""Where a visit to space begins. One who has no berth there is at the helm."""

import math

from shared.geometry import Point, column_of
from shared.protocol.limits import LANDING_BLOCKS, OUTPOST_BLOCKS
from shared.records import PlayerRow
from world_shard.sim.arrival_places import Arrival
from world_shard.sim.ship.berths import Berth
from world_shard.sim.ship.parking import is_berth_free, is_berth_loaded
from world_shard.sim.space.bearings import aside, way_out
from world_shard.sim.world import World

_CLEARANCE_BLOCKS = 20
_OFF_CORE_BLOCKS = OUTPOST_BLOCKS + 12


def plan_approach(world: World, player_id: int, row: PlayerRow) -> Arrival | None:
    """None until the terrain is loaded."""
    place, address = row.place, row.progress.berth
    if place.x is None or place.y is None or place.z is None:
        position, yaw = _way_in(world, player_id, row)
        arrival = Arrival(position, is_moved=True, yaw=yaw)
    else:
        arrival = Arrival((place.x, place.y, place.z))
        if address is not None and address.world == world.facts.id:
            berth = Berth(player_id, address.spot, world.rules.shipyard.model(row.progress.ship))
            if not is_berth_loaded(world, berth):
                return None
            is_free = is_berth_free(world, berth, _allies_of(row))
            arrival = arrival._replace(berth=berth) if is_free else arrival._replace(is_moved=True)
    x, y, z = arrival.position
    if arrival.berth is None and world.ships.at((math.floor(x), math.floor(y), math.floor(z))) is not None:
        arrival = arrival._replace(position=(x, y + _CLEARANCE_BLOCKS, z), is_moved=True)
    return arrival if world.terrain.ensure(column_of(x, z)) else None


def _allies_of(row: PlayerRow) -> list[int]:
    return [tie.player for tie in row.ties if tie.state == "allied"]


def _way_in(world: World, player_id: int, row: PlayerRow) -> tuple[Point, float]:
    """With the yaw. It is beside the station that they asked for, or the world that they come from, or the first."""
    x, z = row.place.x, row.place.z
    if x is not None and z is not None:
        for owner in (player_id, *_allies_of(row)):
            for core in world.landmarks.owned(owner, "station"):
                if core[::2] == (math.floor(x), math.floor(z)):
                    return aside(world, core, math.pi, _OFF_CORE_BLOCKS), 0.0
        if world.preset.free_travel:
            return world.torus.wrap_point(x, 0.0, z), 0.0
    members, last = [body.id for body in world.members], row.progress.visited[-1][0] if row.progress.visited else ""
    orb, angle = world.rules.chart.orbs[body := last if last in members else members[0]], way_out(world, body)
    fan, rise = (player_id % 7 - 3) * 0.12, (player_id // 7 % 3 - 1) * 8
    return aside(world, orb.at, angle + fan, orb.radius + 0.75 * LANDING_BLOCKS, rise), math.degrees(angle)
