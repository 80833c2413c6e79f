"""Teleports within a world: between beam pads, and back to the ship."""

from shared.geometry import Point, Spot
from shared.protocol import limits
from shared.protocol.ground import Flash
from shared.protocol.intents import Beam, Recall
from shared.protocol.reasons import Reason
from world_shard.sim.access import LATER, Verdict, check_access, is_shared
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.movement import teleport
from world_shard.sim.occupancy import SOLID, probe
from world_shard.sim.player import Player
from world_shard.sim.suit.gauges import has_energy, spend_energy
from world_shard.sim.suit.vehicles import dismount
from world_shard.sim.supplies import is_at_ship
from world_shard.sim.vehicles.seats import get_out
from world_shard.sim.world import World


def recall(world: World, player: Player, intent: Recall) -> Verdict:
    if is_at_ship(world, player):
        return Reason.NO_NEED
    if (berth := world.ships.by_owner.get(player.id)) is None:
        return Reason.SHIP_IN_ORBIT
    place = world.ships.waking_place(berth)
    return _send(world, player, place, "recall", limits.RECALL_ENERGY, limits.RECALL_COOLDOWN_S)


def beam(world: World, player: Player, intent: Beam) -> Verdict:
    source, target = world.torus.wrap_spot(*intent.at), world.torus.wrap_spot(*intent.to)
    if verdict := check_access(world, player, source, range_blocks=limits.REACH_BLOCKS):
        return verdict
    pads = map(world.landmarks.by_spot.get, (source, target))
    if not all(pad is not None and pad.kind == "beam" and is_shared(world, player.id, pad.owner) for pad in pads):
        return Reason.NOT_YOURS
    if player.craft is not None:
        return Reason.NEEDS_SPACEWALK
    if source == target:
        return Reason.NO_NEED
    if not world.terrain.ensure_box(target, target):
        return LATER
    if not has_headroom(world, target):
        return Reason.OCCUPIED
    place = target[0] + 0.5, target[1] + 1.0, target[2] + 0.5
    return _send(world, player, place, "beam", limits.BEAM_ENERGY, limits.BEAM_COOLDOWN_S)


def has_headroom(world: World, floor: Spot) -> bool:
    x, y, z = floor
    return all(probe(world.terrain.occupancy.cells, x, y + up, z) != SOLID for up in (1, 2))


def carry_off(world: World, player: Player, to: Point) -> None:
    """A vehicle stays behind."""
    dismount(world, player)
    get_out(world, player)
    teleport(world, player, to)


def _send(world: World, player: Player, to: Point, action: str, energy: float, cooldown_s: float) -> Verdict:
    if not is_ready(world, player, action):
        return Reason.COOLING_DOWN
    if not has_energy(world, player, energy):
        return Reason.NO_ENERGY
    spend_energy(world, player, energy)
    cool_down(world, player, action, cooldown_s)
    for end in (world.entities.position(player.slot), to):
        world.show(end, Flash("beam", end, 1.0))
    carry_off(world, player, to)
    return None
