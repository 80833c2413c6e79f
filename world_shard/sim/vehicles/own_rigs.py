"""Tells players where their own rigs are, however far away."""

import math

from shared.protocol.rigs import OwnRig
from world_shard.sim.player import Player
from world_shard.sim.vehicles.rig import Rig
from world_shard.sim.world import World


def tell_of_own_rigs(world: World, player: Player) -> None:
    for rig in world.rigs.rigs:
        if rig.owner.player == player.id:
            tell_owner(world, rig)


def tell_owner(world: World, rig: Rig) -> None:
    if (owner := world.players_by_id.get(rig.owner.player)) is None:
        return
    at = world.torus.wrap_spot(*map(math.floor, world.rigs.position(rig))) if world.rigs.has(rig) else None
    world.tell(owner, OwnRig(rig.slot, rig.model, at))
