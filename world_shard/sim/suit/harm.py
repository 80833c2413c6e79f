"""Blows and falls."""

import math

from shared.protocol.limits import GRAVITY
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.ledger import changing
from world_shard.sim.movement_kernels import SAFE_SPEED
from world_shard.sim.player import Player
from world_shard.sim.suit.vehicles import dent
from world_shard.sim.vehicles.damage import SUIT_HEALTH, strike
from world_shard.sim.world import World

_HARM_PER_SPEED = 4.5


def is_mortal(world: World, player: Player) -> bool:
    return player.rules.harm and player.final_place is None and player not in world.dying


def can_be_hurt(world: World, player: Player) -> bool:
    """At the helm, only their ship can."""
    return player.craft is None and is_mortal(world, player)


def hurt(world: World, player: Player, damage: float, cause: str, by: str = "") -> None:
    """From outside: a vehicle takes it in place of its rider, a rig much of it, and armour lessens it."""
    if not can_be_hurt(world, player):
        return
    if player.slot in world.riders:
        with changing(world, player, cause):
            dent(world, player, damage)
        return
    if (seating := world.rigs.seatings.get(player.slot)) is not None and seating.rig.type is not None:
        strike(world, seating.rig, 2 * damage / SUIT_HEALTH)
        damage *= seating.rig.type.values["damagefactor"] * (seating.home is None)
    if damage:
        wound(world, player, damage * (1 - world.entities.suits["armour"].item(player.slot)), cause, by)


def wound(world: World, player: Player, damage: float, cause: str, by: str = "") -> None:
    body = world.entities.records[player.slot]
    body["health"] = max(body["health"] - damage, 0)
    if body["health"] == 0:
        kill(world, player, cause, by)


def kill(world: World, player: Player, cause: str, by: str = "") -> None:
    world.entities.records[player.slot]["frozen"] = True
    world.dying[player] = cause, by


def land_falls(world: World, inbox: Inbox, outbox: Outbox) -> None:
    fallen, world.fallen = world.fallen, []
    for player, spot in fallen:
        block = world.block_at(spot) if world.terrain.has(spot) else None
        if world.now_s >= player.spared_s and not (block and block.climb):
            speed = math.sqrt(2 * GRAVITY * world.facts.gravity * world.entities.records["fell"].item(player.slot))
            hurt(world, player, _HARM_PER_SPEED * max(speed - SAFE_SPEED, 0), "fall")
