"""Scanning gives knowledge, and research turns that and items into blueprints."""

from shared.cells import AIR
from shared.protocol.intents import Research, Scan
from shared.protocol.reasons import Reason
from world_shard.sim.access import Verdict, check_reach
from world_shard.sim.inventory import pay
from world_shard.sim.player import Player
from world_shard.sim.world import World


def scan(world: World, player: Player, intent: Scan) -> Verdict:
    spot = world.torus.wrap_spot(intent.x, intent.y, intent.z)
    if verdict := check_reach(world, player, spot):
        return verdict
    scanner = world.rules.item_in(player.inventory[intent.slot])
    if scanner is None or not scanner.scan:
        return Reason.WRONG_TOOL
    if world.terrain.cell(spot) == AIR or (block := world.block_at(spot)) is None:
        return Reason.NOTHING_THERE
    progress, subject = player.progress, f"block.{block.key}"
    if subject in progress.scanned:
        return Reason.ALREADY_KNOWN
    player.progress = progress._replace(
        knowledge=progress.knowledge + scanner.scan, scanned=(*progress.scanned, subject)
    )
    return None


def research(world: World, player: Player, intent: Research) -> Verdict:
    progress = player.progress
    if (blueprint := world.rules.content.blueprints.get(intent.blueprint)) is None:
        return Reason.UNKNOWN_RECIPE
    if blueprint.key in progress.blueprints:
        return Reason.ALREADY_KNOWN
    if not set(blueprint.needs).issubset(progress.blueprints):
        return Reason.NEEDS_BLUEPRINT
    if progress.knowledge < blueprint.knowledge:
        return Reason.NEEDS_KNOWLEDGE
    if (rest := pay(player.inventory, blueprint.cost, 1, world.rules)) is None:
        return Reason.NOT_IN_INVENTORY
    player.inventory, player.progress = rest, progress._replace(blueprints=(*progress.blueprints, blueprint.key))
    return None
