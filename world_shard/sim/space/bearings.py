"""Where things are in space, and how far apart."""

import math
from collections.abc import Collection, Iterator

import numpy as np

from shared.geometry import Point, Spot
from shared.protocol.intents import ScanCreature
from shared.protocol.limits import HAVEN_BLOCKS, HELM_HEIGHT, OUTPOST_BLOCKS
from shared.protocol.reasons import Reason
from shared.protocol.space import Fire, Tow
from world_shard.sim.player import Player
from world_shard.sim.space.nearness_kernels import nearest
from world_shard.sim.world import World
from worldgen.chart import STAR

LAG_SLACK_BLOCKS = 6
"""Ships are quick, and both may have moved."""


def middle_of(berth: Spot) -> Point:
    return berth[0] + 0.5, float(berth[1] + HELM_HEIGHT), berth[2] + 0.5


def ship_slot(world: World, player: Player) -> int:
    """In space a ship is either flown or parked."""
    return world.ships.by_owner[player.id].slot if player.craft is None else player.craft


def ship_place(world: World, player: Player) -> Point:
    berth = world.ships.by_owner.get(player.id)
    return world.entities.position(player.slot) if berth is None else middle_of(berth.spot)


def way_between(world: World, start: Point, end: Point) -> Point:
    dx, dz = world.torus.offset(start[0], start[2], end[0], end[2])
    return dx, end[1] - start[1], dz


def aside(world: World, point: Point, angle: float, blocks: float, rise: float = 0.0) -> Point:
    """angle: in radians, measured as a yaw is."""
    x, y, z = point
    return world.torus.wrap_point(x + blocks * math.sin(angle), y + rise, z + blocks * math.cos(angle))


def way_out(world: World, body: str) -> float:
    """The angle at which ships leave a body or a station: towards the one that goes with it, or else the star."""
    chart, own = world.rules.chart, world.rules.chart.worlds[body]
    stations = (each.id for each in world.members if each.kind == "station" and each.parent == body)
    goal = own.parent if own.kind == "station" else next(stations, None)
    dx, _, dz = way_between(world, chart.orbs[body].at, (STAR if goal is None else chart.orbs[goal]).at)
    return math.atan2(dx, dz)


def is_in_haven(world: World, point: Point) -> bool:
    """Nothing shoots at a ship that is near a station."""
    stations = (world.rules.chart.orbs[each.id].at for each in world.members if each.kind == "station")
    if any(world.torus.distance(point, station) <= HAVEN_BLOCKS for station in stations):
        return True
    x, y, z = map(math.floor, point)
    return any(claim.kind == "station" for _, claim in world.landmarks.bases_near((x, y, z), OUTPOST_BLOCKS // 4))


def pair_up(
    world: World, slots: Collection[int], others: Collection[int], most: float
) -> Iterator[tuple[int, int, float]]:
    """Those of `slots` that have one of `others` that near, each with the nearest and the blocks to it."""
    own, theirs = (np.fromiter(each, np.int64, len(each)) for each in (slots, others))
    found, blocks = nearest(world.entities.records, own, theirs, world.torus.width, world.torus.depth)
    near = blocks <= most
    return zip(own[near].tolist(), found[near].tolist(), blocks[near].tolist(), strict=True)


def check_aim(world: World, player: Player, intent: Fire | ScanCreature | Tow, range_blocks: float) -> Reason | None:
    """The range is to the target's surface. Nothing is in the way in space."""
    slot, records = intent.entity, world.entities.records
    if intent.seen_in != player.entry.visit or slot >= len(records) or not records[slot]["handle"]:
        return Reason.NOTHING_THERE
    target = world.traffic.rocks.get(slot) or world.traffic.foes.get(slot)
    blocks = world.torus.distance(world.entities.position(player.slot), world.entities.position(slot))
    is_near = blocks - (target.kind.size / 2 if target else 0) <= range_blocks + LAG_SLACK_BLOCKS
    return None if is_near else Reason.OUT_OF_REACH
