"""Hand weapons, against creatures and, where the rules allow, against players."""

from shared.cells import Stack
from shared.content.equipment import Weapon
from shared.protocol import limits
from shared.protocol.ground import Struck
from shared.protocol.intents import Attack
from shared.protocol.reasons import Reason
from world_shard.sim.access import LATER, Later, Verdict
from world_shard.sim.capsules import find_room, leave_capsule
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.entities import ANIMAL, MACHINE
from world_shard.sim.inventory import give_some
from world_shard.sim.life.targets import check_target, provoke, species_of
from world_shard.sim.player import Player
from world_shard.sim.story.marks import count_kill
from world_shard.sim.suit.gauges import has_energy, spend_energy
from world_shard.sim.suit.harm import can_be_hurt, hurt
from world_shard.sim.world import World

_FIST = Weapon(damage=limits.FIST_DAMAGE, range=limits.FIST_BLOCKS, cooldown_s=limits.FIST_COOLDOWN_S)
_COOLDOWN = "weapon"
"""One for all of them, so that changing hands gains nothing."""


def attack(world: World, player: Player, intent: Attack) -> Verdict:
    item, slot = world.rules.item_in(player.inventory[intent.slot]), intent.entity
    weapon, key = (item.weapon, item.key) if item and item.weapon else (_FIST, None)
    if world.rigs.home_of(player.slot):  # a drone's operator cannot be struck back
        return Reason.NOT_HERE
    if refusal := check_target(world, player, intent, weapon.range):
        return refusal
    if not is_ready(world, player, _COOLDOWN):
        return Reason.COOLING_DOWN
    if not has_energy(world, player, weapon.energy):
        return Reason.NO_ENERGY
    species, victim = species_of(world, slot), world.players.get(slot)
    if victim is not None and _is_fair_game(world, player, victim):
        hurt(world, victim, weapon.damage, "player", player.name)
    elif species is None or world.entities.records["kind"][slot] not in (ANIMAL, MACHINE):
        return Reason.INVULNERABLE
    elif world.entities.records["health"][slot] > weapon.damage:
        world.entities.records["health"][slot] -= weapon.damage
        provoke(world, slot, player)
    elif verdict := _slay(world, player, slot, [Stack(*drop) for drop in species.drops]):
        return verdict
    spend_energy(world, player, weapon.energy)
    cool_down(world, player, _COOLDOWN, weapon.cooldown_s)
    world.entities.suits["cloaked"][player.slot] = False
    health = world.entities.records["health"].item(slot) / (species.health if species else limits.FULL)
    world.show(world.entities.position(slot), Struck(slot, player.slot, health, key))
    return None


def _is_fair_game(world: World, player: Player, victim: Player) -> bool:
    """A cabin is a truce, for those in it and for those outside."""
    is_in_cabin = player.craft is not None or any(
        world.ships.cabin_at(world.entities.position(each.slot)) for each in (player, victim)
    )
    is_spared = victim.id in player.allies and not world.preset.friendly_fire
    return world.preset.pvp and not is_spared and can_be_hurt(world, victim) and not is_in_cabin


def _slay(world: World, player: Player, slot: int, drops: list[Stack]) -> Verdict:
    inventory, overflow = player.inventory, []
    for drop in drops:
        inventory, left = give_some(inventory, drop, world.rules)
        overflow += [drop._replace(amount=left)] if left else []
    if overflow:
        if isinstance(room := find_room(world, world.entities.position(slot)), Later):
            return LATER
        if room is None:
            return Reason.INVENTORY_FULL
        leave_capsule(world, player, room, overflow)
    player.inventory = inventory
    if world.entities.records["kind"][slot] == MACHINE:
        count_kill(world, player)
    world.entities.records["health"][slot] = 0
    world.entities.remove(slot)
    return None
