"""Calls a player's ship down near them."""

import math
from collections.abc import Iterator

import numpy as np

from shared.geometry import MAX_Y, Point, Spot
from shared.protocol.intents import CallShip
from shared.protocol.limits import BASE_BLOCKS, CALL_COOLDOWN_S
from shared.protocol.reasons import Reason
from world_shard.sim.access import LATER, Later, Verdict
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.entities import PLAYER, SHIP, VEHICLE
from world_shard.sim.player import Player
from world_shard.sim.ship.berths import Berth
from world_shard.sim.ship.landing_kernels import SEARCH_BLOCKS, find_open_ground
from world_shard.sim.ship.model import ShipModel
from world_shard.sim.ship.parking import GANGWAY, LARGEST_RADIUS, berth_on, bring_ship, is_berth_free, is_berth_loaded
from world_shard.sim.supplies import is_aboard
from world_shard.sim.world import World
from worldgen.pads import APRON_RADIUS

_PAD_BLOCKS = 96
_LOADED_BLOCKS = 32
_NEAR_BLOCKS = 2 * SEARCH_BLOCKS


def call_ship(world: World, player: Player, intent: CallShip) -> Verdict:
    if world.facts.nature.is_void:
        return Reason.NOT_HERE
    if is_aboard(world, player):
        return Reason.NO_NEED
    if not is_ready(world, player, "call"):
        return Reason.COOLING_DOWN
    berth = find_berth(world, player.id, world.model_of(player), world.standing_place(player))
    if isinstance(berth, Later):
        return LATER
    cool_down(world, player, "call", CALL_COOLDOWN_S)
    if berth is None:
        return Reason.NO_LANDING_SITE
    bring_ship(world, player, berth)
    return None


def find_berth(world: World, player_id: int, model: ShipModel, here: Point) -> Berth | Later | None:
    if not world.turns.are_left(world.tick):
        return LATER
    return _free_pad(world, player_id, model, here) or _open_ground(world, player_id, model, here)


def _free_pad(world: World, player_id: int, model: ShipModel, here: Point) -> Berth | Later | None:
    for spot in map(berth_on, world.facts.pads):
        if world.torus.distance(here, spot) <= _PAD_BLOCKS and world.ships.at(spot) is None:
            if not is_berth_loaded(world, berth := Berth(player_id, spot, model)):
                return LATER
            near = world.entities.within(world.entities.slots_of(PLAYER, VEHICLE), world.torus, spot, APRON_RADIUS)
            is_empty = not any(world.ships.is_in_box(berth, world.entities.position(slot)) for slot in near)
            if is_empty and is_berth_free(world, berth):
                return berth
    return None


def _open_ground(world: World, player_id: int, model: ShipModel, here: Point) -> Berth | Later | None:
    x, z, reach = math.floor(here[0]), math.floor(here[2]), _LOADED_BLOCKS
    if not world.terrain.ensure_box((x - reach, MAX_Y, z - reach), (x + reach, MAX_Y, z + reach)):
        return LATER
    world.turns.take(world.tick)
    barred = []
    for middle, blocks in _obstacles(world, player_id, (x, world.terrain.occupancy.surface(x, z) or int(here[1]), z)):
        dx, dz = map(math.floor, world.torus.offset(x, z, middle[0], middle[2]))
        barred.append((dx - blocks, dz - blocks, dx + blocks, dz + blocks))
    cells, boxes = world.terrain.occupancy.cells, np.array(barred, np.int32).reshape(-1, 4)
    is_found, *found = find_open_ground(cells, x, z, model.low, model.high, model.plan.doorstep, boxes)
    berth = Berth(player_id, world.torus.wrap_spot(*found), model)
    if is_found and not is_berth_loaded(world, berth):
        return LATER
    return berth if is_found and is_berth_free(world, berth) else None


def _obstacles(world: World, player_id: int, here: Spot) -> Iterator[tuple[Point, int]]:
    """Each with how far it is kept clear."""
    entities = world.entities
    for slot in entities.within(entities.slots_of(PLAYER, VEHICLE, SHIP), world.torus, here, _NEAR_BLOCKS):
        is_ship = entities.records[slot]["kind"] == SHIP
        yield entities.position(slot), LARGEST_RADIUS + GANGWAY if is_ship else 1
    for pad in world.facts.pads:
        yield berth_on(pad), APRON_RADIUS
    for core, base in world.landmarks.bases_near(here, _NEAR_BLOCKS):
        if base.owner != player_id:
            yield core, BASE_BLOCKS + GANGWAY
    for site in world.sites.all.near(here, _NEAR_BLOCKS):
        yield world.sites.middle(site), max(site.size[::2]) // 2 + GANGWAY
