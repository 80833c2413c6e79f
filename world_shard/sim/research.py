"""Scanning gives knowledge, and research turns that and items into blueprints."""

from shared.cells import AIR
from shared.protocol.intents import Research, Scan, ScanCreature
from shared.protocol.limits import SCAN_BLOCKS, TOW_BLOCKS
from shared.protocol.reasons import Reason
from world_shard.sim.access import Verdict, check_reach
from world_shard.sim.life.targets import check_target, species_of
from world_shard.sim.player import Player
from world_shard.sim.space.bearings import check_aim
from world_shard.sim.story.tutorial import note_deed
from world_shard.sim.supplies import exchange
from world_shard.sim.world import World


def scan(world: World, player: Player, intent: Scan) -> Verdict:
    spot = world.torus.wrap_spot(intent.x, intent.y, intent.z)
    if verdict := check_reach(world, player, spot):
        return verdict
    block = None if world.cell_at(spot) == AIR else world.block_at(spot)
    return _learn(world, player, intent.slot, f"block.{block.key}" if block else None, 1)


def scan_creature(world: World, player: Player, intent: ScanCreature) -> Verdict:
    if (rock := world.traffic.rocks.get(intent.entity)) is not None:
        subject = f"rock.{rock.kind.key}"
        return check_aim(world, player, intent, TOW_BLOCKS) or _learn(world, player, intent.slot, subject, 4)
    if refusal := check_target(world, player, intent, SCAN_BLOCKS):
        return refusal
    if (species := species_of(world, intent.entity)) is None:
        return Reason.NOTHING_THERE
    return _learn(world, player, intent.slot, species.key, 5 if species.is_hostile else 3)


def _learn(world: World, player: Player, slot: int, subject: str | None, worth: int) -> Verdict:
    scanner, progress = world.rules.item_in(player.inventory[slot]), player.progress
    if scanner is None or not scanner.scan:
        return Reason.WRONG_TOOL
    if subject is None:
        return Reason.NOTHING_THERE
    if subject in progress.scanned:
        return Reason.ALREADY_KNOWN
    knowledge = progress.knowledge + worth * scanner.scan
    player.progress = progress._replace(knowledge=knowledge, scanned=(*progress.scanned, subject))
    note_deed(world, player, "scan")
    return None


def research(world: World, player: Player, intent: Research) -> Verdict:
    progress = player.progress
    if (blueprint := world.rules.content.blueprints.get(intent.blueprint)) is None:
        return Reason.UNKNOWN_RECIPE
    if blueprint.key in progress.blueprints:
        return Reason.ALREADY_KNOWN
    if not player.rules.creative:
        if not set(blueprint.needs).issubset(progress.blueprints):
            return Reason.NEEDS_BLUEPRINT
        if progress.knowledge < blueprint.knowledge:
            return Reason.NEEDS_KNOWLEDGE
        if refusal := exchange(world, player, blueprint.cost):
            return refusal
    player.progress = player.progress._replace(blueprints=(*progress.blueprints, blueprint.key))
    note_deed(world, player, "research")
    return None
