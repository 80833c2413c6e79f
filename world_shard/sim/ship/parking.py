"""Sets ships down and takes them away. A ship is in a world only while its owner is."""

from collections.abc import Container

import numpy as np

from shared.content.ships import MAX_SIDE
from shared.geometry import MAX_Y, Point, Spot
from shared.protocol import codec
from shared.protocol.space import Hull
from shared.records import Address
from world_shard.sim.access import is_shared
from world_shard.sim.entities import PLAYER, SHIP
from world_shard.sim.occupancy import OPEN
from world_shard.sim.player import Player
from world_shard.sim.ship.berths import Berth
from world_shard.sim.ship.landing_kernels import Ints, is_clear
from world_shard.sim.ship.model import ShipModel
from world_shard.sim.world import World
from worldgen.pads import Pad

GANGWAY = 2
"""Blocks that are kept clear round a ship."""
LARGEST_RADIUS = MAX_SIDE // 2
APART_BLOCKS = 1.5 * MAX_SIDE
"""Between ships that are parked in space, since both may yet be built out."""


def berth_on(pad: Pad) -> Spot:
    return pad.x, pad.y + 1, pad.z


def is_berth_loaded(world: World, berth: Berth) -> bool:
    loaded = [world.terrain.ensure(column, berth.spot[1] >> 4) for column in world.ships.columns_under(berth)]
    return all(loaded)


def is_berth_free(world: World, berth: Berth, allies: Container[int] = ()) -> bool:
    """Its owner is not in the way: they are to wake in it, or have been thought of. allies: of one who is arriving."""
    if berth.spot[1] + berth.model.high[1] >= MAX_Y:
        return False
    claims = world.landmarks.bases_near(berth.spot, berth.model.radius)
    is_claimed = any(not (base.owner in allies or is_shared(world, berth.owner, base.owner)) for _, base in claims)
    if is_claimed and berth.spot not in map(berth_on, world.facts.pads):
        return False
    if not is_clear(world.terrain.occupancy.cells, _spots(world, berth)):
        return False
    entities, torus, owner = world.entities, world.torus, world.players_by_id.get(berth.owner)
    if world.is_space and entities.within(entities.slots_of(SHIP), torus, berth.spot, APART_BLOCKS):
        return False
    near = entities.within(entities.slots_of(PLAYER), torus, berth.spot, MAX_SIDE + GANGWAY)
    others = (entities.position(slot) for slot in near if owner is None or slot != owner.slot)
    return not any(world.ships.would_trap(berth, feet) for feet in others)


def bring_ship(world: World, player: Player, berth: Berth | None) -> None:
    """berth: loaded and free; or None to leave it in orbit."""
    take_off(world, player.id)
    if berth is not None:
        set_down(world, berth, player.name)
    if (address := None if berth is None else Address(world.facts.id, berth.spot)) != player.progress.berth:
        player.progress = player.progress._replace(berth=address)
        world.unsaved.learners.add(player)
    if berth is not None and not world.facts.nature.is_void:
        player.progress = player.progress.with_visit(world.facts.id, berth.spot)


def set_down(world: World, berth: Berth, name: str) -> None:
    _lay(world, berth._replace(slot=add_ship(world, SHIP, berth.spot, berth.model, name)))


def take_off(world: World, owner: int) -> None:
    if (berth := world.ships.by_owner.get(owner)) is not None:
        _lift(world, berth)
        world.entities.remove(berth.slot)


def add_ship(world: World, kind: int, position: Point, model: ShipModel, name: str) -> int:
    slot = world.entities.add(position, 0.0, 0.0, kind, name, model.key)
    if model.edits:
        world.entities.trailers[slot] = codec.encode(Hull(slot, model.edits))
    return slot


def reshape(world: World, player: Player) -> None:
    """After a change of the ship's edits. Others see it once it is stored."""
    model, slot = world.model_of(player), player.craft
    if (berth := world.ships.by_owner.get(player.id)) is not None:
        _lift(world, berth)
        _lay(world, berth._replace(model=model))
        slot = berth.slot
    if slot is not None:
        world.unsaved.hulls[int(world.entities.records["handle"][slot])] = Hull(slot, model.edits)


def _lay(world: World, berth: Berth) -> None:
    world.ships.add(berth)
    world.terrain.occupancy.mark_all(_spots(world, berth), berth.model.codes)
    for column in world.ships.columns_under(berth):
        world.terrain.pins[column] += 1


def _lift(world: World, berth: Berth) -> None:
    world.ships.remove(berth)
    # They were open when it landed, and nothing may change a cell that a ship is in.
    world.terrain.occupancy.mark_all(_spots(world, berth), np.full_like(berth.model.codes, OPEN))
    for column in world.ships.columns_under(berth):
        world.terrain.pins[column] -= 1


def _spots(world: World, berth: Berth) -> Ints:
    spots, half = berth.model.offsets + np.array(berth.spot, np.int32), world.torus.depth // 2
    spots[:, 0] %= world.torus.width
    spots[:, 2] = (spots[:, 2] + half) % world.torus.depth - half
    return spots
