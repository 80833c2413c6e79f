"""Air, food, energy and health, as time passes."""

import math

import numpy as np

from shared.protocol.ground import Reply
from shared.protocol.limits import TICK_S
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.inventory import take
from world_shard.sim.ledger import changing
from world_shard.sim.player import Player
from world_shard.sim.space.outposts import is_indoors
from world_shard.sim.suit import vital_kernels as kernels
from world_shard.sim.suit.gauges import top_up, vitals_news
from world_shard.sim.suit.harm import kill
from world_shard.sim.world import World

_OXYGEN_PER_S = {"off": 0.0, "slow": 0.25, "normal": 0.5, "fast": 1.0}
_HUNGER_PER_S = 0.5


def wear_suits(world: World, inbox: Inbox, outbox: Outbox) -> None:
    records, suits, nature, terrain = world.entities.records, world.entities.suits, world.facts.nature, world.terrain
    breathable, toxic = (
        float(nature.air_top) if nature.atmosphere == air else -math.inf for air in ("breathable", "toxic")
    )
    unsure = kernels.look_around(records, suits, terrain.occupancy.cells, terrain.pins, (breathable, toxic), world.tick)
    for slot in unsure.tolist():
        _look_closely(world, slot)
    for slot in range(world.tick % kernels.TURN_TICKS, len(records) * world.is_space, kernels.TURN_TICKS):
        if slot in world.players and not suits["aboard"][slot]:
            x, y, z = world.entities.position(slot)
            suits["aboard"][slot] = suits["breathing"][slot] = is_indoors(world, (x, y + kernels.EYES, z))
    rates = _OXYGEN_PER_S[world.preset.oxygen], _HUNGER_PER_S * world.preset.hunger
    flags = kernels.wear(records, suits, rates, TICK_S, world.tick)
    for slot in np.flatnonzero(flags).tolist():
        player, suit = world.players[slot], suits[slot]
        if flags[slot] & kernels.DEAD:
            kill(world, player, "heat" if suit["heat"] else "hunger" if suit["oxygen"] else "air")
        if flags[slot] & kernels.HUNGRY:
            _feed(world, player)
        if flags[slot] & kernels.CHANGED:
            world.tell(player, vitals_news(world, player))


def _look_closely(world: World, slot: int) -> None:
    (x, y, z), suit = world.entities.position(slot), world.entities.suits[slot]
    if world.ships.cabin_at((x, y, z)) is not None:
        suit["aboard"] = suit["breathing"] = True
        return
    for height in (0, kernels.EYES):
        spot = math.floor(x), math.floor(y + height), math.floor(z)
        if world.terrain.has(spot) and (block := world.block_at(spot)) is not None:
            suit["heat"] = max(suit["heat"], block.heat)
            if height and block.liquid:
                suit["breathing"] = suit["in_fumes"] = False


def _feed(world: World, player: Player) -> None:
    """With the least filling food that is wholesome."""
    items = filter(None, map(world.rules.item_in, player.inventory))
    foods = [
        (item.effect, item.key) for item in items if item.effect and item.effect.hunger and item.effect.health >= 0
    ]
    if not foods:
        return
    effect, key = min(foods, key=lambda food: food[0].hunger)
    if (rest := take(player.inventory, {key}, 1)) is not None:
        with changing(world, player, "hunger"):
            player.inventory = rest
        top_up(world, player, effect.health, effect.oxygen, effect.hunger, effect.energy)
        world.tell_once_stored(player, Reply("reply.ate"))
