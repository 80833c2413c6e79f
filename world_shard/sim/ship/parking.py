"""Sets ships down and takes them away. A ship is in a world only while its owner is."""

import numpy as np

from shared.geometry import Spot
from shared.records import Address
from world_shard.sim.entities import PLAYER, SHIP
from world_shard.sim.occupancy import OPEN
from world_shard.sim.player import Player
from world_shard.sim.ship.berths import Berth
from world_shard.sim.ship.landing_kernels import Ints, is_clear
from world_shard.sim.world import World
from worldgen.pads import Pad

GANGWAY = 2
"""Blocks that are kept clear round a ship."""


def berth_on(pad: Pad) -> Spot:
    return pad.x, pad.y + 1, pad.z


def is_berth_loaded(world: World, berth: Spot) -> bool:
    loaded = [world.terrain.ensure(column, berth[1] >> 4) for column in world.ships.columns_under(berth)]
    return all(loaded)


def is_berth_free(world: World, player_id: int, berth: Spot) -> bool:
    claims = world.landmarks.bases_near(berth, max(world.rules.ship.high))
    is_claimed = any(base.owner != player_id for _, base in claims) and berth not in map(berth_on, world.facts.pads)
    if is_claimed or not is_clear(world.terrain.occupancy.cells, _spots(world, berth)):
        return False
    entities = world.entities
    near = entities.within(entities.slots_of(PLAYER), world.torus, berth, 2 * max(world.rules.ship.high))
    return not any(world.ships.would_trap(berth, entities.position(slot)) for slot in near)


def bring_ship(world: World, player: Player, berth: Spot | None) -> None:
    """berth: loaded and free; or None to leave it in orbit."""
    take_off(world, player)
    if berth is not None:
        slot = world.entities.add(berth, 0.0, 0.0, SHIP, player.name, world.rules.ship.key)
        world.ships.add(Berth(player.id, berth, slot))
        world.terrain.occupancy.mark_all(_spots(world, berth), world.rules.ship.codes)
        for column in world.ships.columns_under(berth):
            world.terrain.pins[column] += 1
    if (address := None if berth is None else Address(world.facts.id, berth)) != player.progress.berth:
        player.progress = player.progress._replace(berth=address)
        world.unsaved.learners.add(player)


def take_off(world: World, player: Player) -> None:
    if (berth := world.ships.by_owner.get(player.id)) is None:
        return
    world.ships.remove(berth)
    world.entities.remove(berth.slot)
    # They were open when it landed, and nothing may change a cell that a ship is in.
    world.terrain.occupancy.mark_all(_spots(world, berth.spot), np.full_like(world.rules.ship.codes, OPEN))
    for column in world.ships.columns_under(berth.spot):
        world.terrain.pins[column] -= 1


def _spots(world: World, berth: Spot) -> Ints:
    spots, half = world.rules.ship.offsets + np.array(berth, np.int32), world.torus.depth // 2
    spots[:, 0] %= world.torus.width
    spots[:, 2] = (spots[:, 2] + half) % world.torus.depth - half
    return spots
