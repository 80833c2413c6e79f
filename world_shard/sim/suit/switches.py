"""What a player keeps switched on: jetpack, cloak and a vehicle's boost."""

import math

from shared.protocol.intents import Switch
from world_shard.sim.boxes import Outbox
from world_shard.sim.movement import set_pace
from world_shard.sim.player import Player
from world_shard.sim.suit.gauges import gear_of, has_energy, spend_energy
from world_shard.sim.world import World

_COAST_S = 0.2
"""A body rises on for a moment after its jetpack is off."""
_IGNITION_ENERGY = 0.5
"""Or a jetpack that is on and off again within a tick would be free."""


def switch(world: World, player: Player, intent: Switch, outbox: Outbox) -> None:
    body, gear = world.entities.records[player.slot], gear_of(world, player)
    is_charged = has_energy(world, player, _IGNITION_ENERGY)
    if not intent.jetpack:
        body["jet_until_s"] = min(body["jet_until_s"], world.now_s + _COAST_S)
    elif body["jet_until_s"] < math.inf and is_charged and any(each.jetpack for each in gear):
        body["jet_until_s"] = math.inf
        spend_energy(world, player, _IGNITION_ENERGY)
    world.entities.suits[player.slot]["cloaked"] = intent.cloak and is_charged and any(each.cloak for each in gear)
    player.is_boosting = intent.boost
    player.has_boosted |= intent.boost
    set_pace(world, player)
