"""Players' stations: a core claims part of space, and opens as a station once enough is built there."""

import math

from shared.cells import AIR
from shared.content import Block
from shared.geometry import Point, Spot
from shared.protocol.ground import Reply
from shared.protocol.limits import BOARDING_BLOCKS, OUTPOST_BLOCKS, OUTPOST_LEAST_CELLS, OUTPOSTS_PER_SYSTEM
from shared.protocol.reasons import Reason
from world_shard.sim.elements.stirring import FACES, beside
from world_shard.sim.life.stride_kernels import is_in_sight
from world_shard.sim.player import Player
from world_shard.sim.world import World
from worldgen.chart import HIDDEN_SYSTEM, STAR

_KINDS = "core", "station"
_APART_BLOCKS = OUTPOST_BLOCKS + 24
"""From another's claim, so that a lane stays between them."""
_SEARCHED_CELLS = 200


def check_building(world: World, player: Player, spot: Spot, block: Block) -> Reason | None:
    """For a block in space that is no part of a ship."""
    if player.craft is not None:
        return Reason.NEEDS_SPACEWALK
    if block.liquid or block.landmark == "base":
        return Reason.NOT_HERE
    return None if block.landmark == "core" or any(world.landmarks.bases_near(spot)) else Reason.NEEDS_CORE


def check_core(world: World, player: Player, spot: Spot) -> Reason | None:
    register = world.landmarks
    if not world.is_space:
        return Reason.NOT_IN_SPACE
    if any(register.owned(player.id, kind) for kind in _KINDS):
        return Reason.ONE_STATION_ONLY
    orbs = STAR, *(world.rules.chart.orbs[body.id] for body in world.members)
    is_in_the_way = any(
        world.torus.distance(spot, at) < radius + BOARDING_BLOCKS + OUTPOST_BLOCKS for at, radius in orbs
    )
    is_full = sum(each.kind in _KINDS for each in register.by_spot.values()) >= OUTPOSTS_PER_SYSTEM
    is_barred = world.facts.id == HIDDEN_SYSTEM or is_in_the_way or is_full
    return Reason.NO_ROOM_FOR_STATION if is_barred or any(register.bases_near(spot, _APART_BLOCKS)) else None


def open_if_built(world: World, player: Player, spot: Spot) -> None:
    """After a block is placed there. It counts with those that it is joined to."""
    core, claim = next(world.landmarks.bases_near(spot), (spot, None))
    if claim is None or claim.kind != "core":
        return
    joined, seen, has_door = [spot], {spot}, False
    for cell in joined:
        has_door |= (block := world.block_at(cell)) is not None and block.door is not None
        if has_door and len(joined) >= OUTPOST_LEAST_CELLS:
            world.set_landmark(core, claim._replace(kind="station"))
            world.tell_once_stored(player, Reply("reply.outpost_open"))
            return
        for other in beside(world, cell, FACES) if len(joined) < _SEARCHED_CELLS else ():
            if other not in seen and world.terrain.has(other) and world.terrain.cell(other) != AIR:
                seen.add(other)
                joined.append(other)


def is_indoors(world: World, eyes: Point) -> bool:
    """An open station has air wherever there is a block in all six directions."""
    x, y, z = map(math.floor, eyes)
    if not any(claim.kind == "station" for _, claim in world.landmarks.bases_near((x, y, z))):
        return False
    ways = (
        (float(dx * OUTPOST_BLOCKS), float(dy * OUTPOST_BLOCKS), float(dz * OUTPOST_BLOCKS)) for dx, dy, dz in FACES
    )
    return not any(is_in_sight(world.terrain.occupancy.cells, eyes, way) for way in ways)
