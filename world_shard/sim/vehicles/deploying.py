"""An item becomes a rig, and a rig an item."""

import math

from shared.cells import Stack
from shared.packs.goods import RIG, item_key
from shared.packs.hit_boxes import ORIGIN_HEIGHT
from shared.protocol.limits import RIGS_PER_PLAYER, RIGS_PER_WORLD
from shared.protocol.reasons import Reason
from shared.protocol.rigs import Deploy
from world_shard.sim.access import LATER, Verdict, check_access
from world_shard.sim.inventory import with_slot
from world_shard.sim.player import Player
from world_shard.sim.supplies import count_at_hand, exchange
from world_shard.sim.vehicles import storing
from world_shard.sim.vehicles.carrying import detach_all
from world_shard.sim.vehicles.chassis import LARGEST_BLOCKS
from world_shard.sim.vehicles.hull_kernels import has_room
from world_shard.sim.vehicles.own_rigs import tell_owner
from world_shard.sim.vehicles.reach import is_owner
from world_shard.sim.vehicles.readiness import lacks_air, review_readiness
from world_shard.sim.vehicles.rig import Blame, Rig, RigType
from world_shard.sim.vehicles.seats import step_out
from world_shard.sim.world import World

_LIFTS = 4
"""Cells by which it is raised to clear a slope."""


def deploy(world: World, player: Player, intent: Deploy) -> Verdict:
    pool, stack = world.rigs, player.inventory[intent.slot]
    if stack is None or not stack.item.startswith(RIG):
        return Reason.NOT_IN_INVENTORY
    if (kind := pool.types.get(world.rules.pack_ids.get(stack.item, ""))) is None:
        return Reason.RIG_INERT
    if world.facts.nature.is_void:
        return Reason.NOT_HERE
    x, y, z = spot = world.torus.wrap_spot(*intent.at)
    if verdict := check_access(world, player, spot):
        return verdict
    own = sum(rig.owner.player == player.id for rig in pool.rigs)
    if len(pool.rigs) >= RIGS_PER_WORLD or (own >= RIGS_PER_PLAYER and not player.is_admin):
        return Reason.TOO_MANY_RIGS
    reach = math.ceil(min(kind.values["width"], LARGEST_BLOCKS) / 2)
    if not world.terrain.ensure_box((x - reach, y, z - reach), (x + reach, y, z + reach)):
        return LATER
    places = ((x + 0.5, y + up + ORIGIN_HEIGHT, z + 0.5) for up in range(_LIFTS))
    at = next((at for at in places if has_room(pool.chassis[kind.row], world.terrain.occupancy.cells, at)), None)
    if at is None or any(world.torus.distance(at, pool.position(rig)) < reach for rig in pool.rigs):
        return Reason.OCCUPIED
    rig = Rig(pool.next_id, kind.vehicle.id, Blame(player.id, player.name), kind.values["maxhp"], kind)
    if kind.values["targetdrone"] and lacks_air(world, rig):
        return Reason.NEEDS_AIR

    if not player.rules.creative:
        player.inventory = with_slot(player.inventory, intent.slot, stack._replace(amount=stack.amount - 1))
    pool.next_id += 1
    world.note(storing.NEXT_ID, pool.next_id)
    storing.bring_in(pool, world.entities, rig, at, (intent.yaw + 180) % 360 - 180)
    if player.rules.creative or kind.values["targetdrone"]:
        _fill_up(world, rig, kind)
    pool.note(rig)
    review_readiness(world, rig)
    tell_owner(world, rig)
    return None


def _fill_up(world: World, rig: Rig, kind: RigType) -> None:
    world.rigs.motion["fuel"][rig.row] = kind.values["maxfuel"]
    weapons = (world.rigs.armoury.weapons[battery.weapon] for battery in kind.vehicle.batteries)
    rig.rounds = {key: weapon["maxammo"] for key, weapon in zip(kind.magazines, weapons, strict=True)}


def pack(world: World, player: Player, rig: Rig) -> Reason | None:
    """A wreck is cleared away, for nothing. So is any rig whose item a creative player holds already."""
    if rig.health and not is_owner(world, player, rig):
        return Reason.NOT_YOURS
    if rig.seated or rig.loads or any(rig.cargo):
        return Reason.NOT_EMPTY
    if rig.is_working and rig.type is not None and rig.health < rig.type.values["maxhp"]:
        return Reason.NEEDS_SERVICE
    item = item_key(RIG, rig.model)
    is_owed = rig.health and not (player.rules.creative and count_at_hand(world, player, item))
    if is_owed and (refusal := exchange(world, player, (), gains=[Stack(item, 1)])):
        return refusal
    take_away(world, rig)
    return None


def take_away(world: World, rig: Rig) -> None:
    pool = world.rigs
    assert not any(rig.cargo)
    for seating in list(rig.seated.values()):
        step_out(world, world.players[seating.player_slot])
    detach_all(world, rig)
    pool.remove(rig)
    tell_owner(world, rig)
    world.entities.remove(rig.slot)
    world.unsaved.notes[storing.note_key(rig)] = None
