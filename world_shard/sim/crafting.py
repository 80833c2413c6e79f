"""Crafting and barter, and disassembly."""

from shared.cells import Stack
from shared.content import Recipe
from shared.content.definitions import FACTORY, MARKET
from shared.geometry import Spot
from shared.protocol.intents import Craft, Disassemble
from shared.protocol.limits import STATION_BLOCKS
from shared.protocol.reasons import Reason
from world_shard.sim.access import Verdict, check_access
from world_shard.sim.inventory import give_all, take_from
from world_shard.sim.life.settlers import TRADE, find_market, raise_standing
from world_shard.sim.player import Player
from world_shard.sim.story.tutorial import note_deed
from world_shard.sim.supplies import exchange, is_aboard
from world_shard.sim.world import World

DISASSEMBLY_STATION = "workshop"


def craft(world: World, player: Player, intent: Craft) -> Verdict:
    recipe = world.rules.recipes.get(intent.recipe)
    if (verdict := _follow(world, player, intent, recipe)) is None:
        note_deed(world, player, "deal" if recipe and recipe.station == MARKET else "craft")
    return verdict


def _follow(world: World, player: Player, intent: Craft, recipe: Recipe | None) -> Verdict:
    if recipe is None:
        if player.rules.creative and intent.recipe in world.rules.items:
            return exchange(world, player, (), gains=[Stack(intent.recipe, intent.times)])
        return Reason.UNKNOWN_RECIPE
    made = [Stack(recipe.output.item, recipe.output.count * intent.times)]
    if player.rules.creative:
        return exchange(world, player, (), gains=made)
    if recipe.blueprint is not None and recipe.blueprint not in player.progress.blueprints:
        return Reason.NEEDS_BLUEPRINT
    if recipe.station == MARKET:
        return _barter(world, player, recipe, intent, made)
    if recipe.station is not None and (verdict := _check_station(world, player, recipe.station, intent.at)):
        return verdict
    offered = world.sites.factories.get(world.torus.wrap_spot(*intent.at), ()) if intent.at else ()
    if recipe.station == FACTORY and recipe.key not in offered:
        return Reason.NEEDS_STATION
    return exchange(world, player, recipe.inputs, intent.times, made)


def _barter(world: World, player: Player, recipe: Recipe, intent: Craft, goods: list[Stack]) -> Verdict:
    market = find_market(world, player, recipe.vendor)
    if market is None and (recipe.vendor or not is_aboard(world, player)) and not _is_kiosk(world, player, intent.at):
        return Reason.NEEDS_VENDOR
    if (refusal := exchange(world, player, recipe.inputs, intent.times, goods)) is None and market is not None:
        raise_standing(world, player, market, TRADE)
    return refusal


def _is_kiosk(world: World, player: Player, at: Spot | None) -> bool:
    """One stands in for every vendor, in a player's station that has opened."""
    claims = world.landmarks.bases_near(world.torus.wrap_spot(*at)) if at else ()
    return any(claim.kind == "station" for _, claim in claims) and _check_station(world, player, MARKET, at) is None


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
    if station in world.outfit_of(player).stations and is_aboard(world, player):
        return None
    if at is None:
        return Reason.NEEDS_STATION
    spot = world.torus.wrap_spot(*at)
    if verdict := check_access(world, player, spot, range_blocks=STATION_BLOCKS):
        return Reason.NEEDS_STATION if verdict is Reason.OUT_OF_REACH else verdict
    block = world.block_at(spot)
    return None if block is not None and block.station == station else Reason.NEEDS_STATION
