"""Reads and sets one player's vitals, with what their gear adds."""

import math

from shared.content.equipment import Gear
from shared.protocol import ground
from shared.protocol.limits import FULL
from shared.records import Vitals
from world_shard.sim.player import Player
from world_shard.sim.suit.vital_kernels import note_told
from world_shard.sim.world import World

_MOST_ARMOUR = 0.75


def suit_up(world: World, player: Player, vitals: Vitals) -> None:
    suit, body = world.entities.suits[player.slot], world.entities.records[player.slot]
    suit["mortal"], suit["heat"] = player.rules.harm, 0
    suit["aboard"] = suit["sheltered"] or world.ships.cabin_at(world.entities.position(player.slot)) is not None
    suit["breathing"] = suit["aboard"] or world.facts.nature.atmosphere == "breathable" or not player.rules.harm
    levels = vitals[:4] if vitals and player.rules.harm else (FULL, math.inf, FULL, FULL)
    body["health"], suit["oxygen"], suit["hunger"], suit["energy"] = levels
    refit(world, player)


def gear_of(world: World, player: Player) -> list[Gear]:
    """A second of an item adds nothing."""
    items = (world.rules.items.get(key) for key in {stack.item for stack in player.inventory if stack})
    return [item.gear for item in items if item is not None and item.gear is not None]


def refit(world: World, player: Player) -> None:
    suit, gear = world.entities.suits[player.slot], gear_of(world, player)
    suit["most_oxygen"] = FULL + max((each.oxygen for each in gear), default=0)
    suit["oxygen"] = min(suit["oxygen"], suit["most_oxygen"]) if suit["mortal"] else suit["most_oxygen"]
    suit["armour"] = min(sum(each.armour for each in gear), _MOST_ARMOUR)
    suit["extractor"] = max((each.extractor for each in gear), default=0)
    if (radio := max((each.radio for each in gear), default=0)) != player.radio:
        player.radio = radio
        world.retuned.append(player)
    suit["cloaked"] &= any(each.cloak for each in gear)
    if not any(each.jetpack for each in gear):
        world.entities.records[player.slot]["jet_until_s"] = -math.inf


def read_vitals(world: World, player: Player) -> Vitals:
    if not player.rules.harm:
        return ()
    levels = world.entities.records["health"].item(player.slot), *world.entities.suits.item(player.slot)[:3]
    return tuple(round(level, 1) for level in levels)


def vitals_news(world: World, player: Player) -> ground.Vitals:
    note_told(world.entities.records, world.entities.suits, player.slot)
    health, oxygen, hunger, energy, most_oxygen, breathing = world.entities.suits["told"][player.slot].tolist()
    return ground.Vitals(health, oxygen, hunger, energy, most_oxygen, bool(breathing))


def top_up(
    world: World, player: Player, health: float = 0, oxygen: float = 0, hunger: float = 0, energy: float = 0
) -> bool:
    """Returns whether any rose. The dead are past help."""
    suit, body, has_risen = world.entities.suits[player.slot], world.entities.records[player.slot], False
    gauges = (body, "health", health), (suit, "oxygen", oxygen), (suit, "hunger", hunger), (suit, "energy", energy)
    for record, name, gain in gauges if body["health"] > 0 else ():
        most = suit["most_oxygen"] if name == "oxygen" else FULL
        if gain > 0 and record[name] < most:
            record[name], has_risen = min(record[name] + gain, most), True
    return has_risen


def has_energy(world: World, player: Player, energy: float) -> bool:
    return not _is_charged_for(player, energy) or world.entities.suits["energy"].item(player.slot) >= energy


def spend_energy(world: World, player: Player, energy: float) -> None:
    if _is_charged_for(player, energy):
        world.entities.suits["energy"][player.slot] -= energy


def _is_charged_for(player: Player, energy: float) -> bool:
    return energy > 0 and player.rules.harm and not player.rules.creative
