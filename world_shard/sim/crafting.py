"""Crafting, and its reverse."""

from shared.cells import Stack
from shared.geometry import Spot
from shared.protocol.intents import Craft, Disassemble
from shared.protocol.limits import STATION_BLOCKS
from shared.protocol.reasons import Reason
from world_shard.sim.access import Verdict, check_access
from world_shard.sim.inventory import give_all, pay, take_from
from world_shard.sim.player import Player
from world_shard.sim.world import World

DISASSEMBLY_STATION = "workshop"


def craft(world: World, player: Player, intent: Craft) -> Verdict:
    if (recipe := world.rules.content.recipes.get(intent.recipe)) is None:
        return Reason.UNKNOWN_RECIPE
    if recipe.blueprint is not None and recipe.blueprint not in player.progress.blueprints:
        return Reason.NEEDS_BLUEPRINT
    if recipe.station is not None and (verdict := _check_station(world, player, recipe.station, intent.at)):
        return verdict
    if (rest := pay(player.inventory, recipe.inputs, intent.times, world.rules)) is None:
        return Reason.NOT_IN_INVENTORY
    if (filled := give_all(rest, [Stack(recipe.output.item, recipe.output.count * intent.times)], world.rules)) is None:
        return Reason.INVENTORY_FULL
    player.inventory = filled
    return None


def disassemble(world: World, player: Player, intent: Disassemble) -> Verdict:
    if verdict := _check_station(world, player, DISASSEMBLY_STATION, intent.at):
        return verdict
    content, stack = world.rules.content, player.inventory[intent.slot]
    if stack is None or (rest := take_from(player.inventory, intent.slot, intent.amount)) is None:
        return Reason.NOT_IN_INVENTORY
    if (recipe := content.reversals.get(stack.item)) is None:
        return Reason.NOT_REVERSIBLE
    # Which of a group went in is not known, so none comes back.
    parts = [part for part in recipe.inputs if part.item in content.items]
    halves = [Stack(part.item, part.count * intent.amount // (2 * recipe.output.count)) for part in parts]
    if not (halves := [half for half in halves if half.amount]):
        return Reason.NOT_REVERSIBLE
    if (filled := give_all(rest, halves, world.rules)) is None:
        return Reason.INVENTORY_FULL
    player.inventory = filled
    return None


def _check_station(world: World, player: Player, station: str, at: Spot | None) -> Verdict:
    if at is None:
        return Reason.NEEDS_STATION
    spot = world.torus.wrap_spot(*at)
    if verdict := check_access(world, player, spot, range_blocks=STATION_BLOCKS):
        return Reason.NEEDS_STATION if verdict is Reason.OUT_OF_REACH else verdict
    block = world.block_at(spot)
    return None if block is not None and block.station == station else Reason.NEEDS_STATION
