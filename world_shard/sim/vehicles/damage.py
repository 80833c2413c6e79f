"""What harms a rig, and who may."""

from world_shard.sim.vehicles.armour import through_armour
from world_shard.sim.vehicles.rig import Blame, Rig
from world_shard.sim.world import World

SUIT_HEALTH = 5
"""Ours, for each of the format's points of a player's health."""


def are_allies(world: World, one: int, other: int) -> bool:
    """By their ids. At least one of them must be here for that to be known."""
    pairs = ((world.players_by_id.get(one), other), (world.players_by_id.get(other), one))
    return one == other or any(player is not None and friend in player.allies for player, friend in pairs)


def may_harm(world: World, blame: Blame, victim: int) -> bool:
    """Whether what one player does may hurt another, or what is theirs."""
    if blame.player == victim:
        return True
    return world.preset.pvp and (world.preset.friendly_fire or not are_allies(world, blame.player, victim))


def strike(world: World, rig: Rig, damage: float, blame: Blame | None = None, factor: float = 1.0) -> int:
    """Through its armour. Returns the health that it loses. factor: of the box that is hit."""
    if rig.type is None or not rig.health:
        return 0
    if blame is not None and not (rig.type.values["targetdrone"] or may_harm(world, blame, rig.owner.player)):
        return 0
    lost = wear(world, rig, through_armour(rig.type.vehicle, damage * world.preset.vehicle_damage, factor))
    if lost and not rig.health:
        rig.wrecker = blame
    return lost


def wear(world: World, rig: Rig, health: int) -> int:
    """Past its armour. At 0, `wrecks` takes over."""
    if lost := min(health, rig.health):
        rig.health, rig.hit_tick = rig.health - lost, world.tick
        world.rigs.worn.add(rig)
        world.rigs.changed.add(rig)
        if not rig.health:
            world.rigs.wrecks.add(rig)
    return lost
