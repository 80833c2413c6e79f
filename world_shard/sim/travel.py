"""Travel: one commit of this world that rewrites which world the player is in. Their ship is part of their row."""

from shared.protocol.intents import Travel
from shared.protocol.reasons import Reason
from shared.records import Place
from world_shard.sim.access import LATER, Verdict
from world_shard.sim.player import Player
from world_shard.sim.suit.vehicles import dismount
from world_shard.sim.supplies import is_at_ship
from world_shard.sim.vehicles.seats import get_out
from world_shard.sim.world import World
from worldgen.chart import HIDDEN_BODY, HIDDEN_SYSTEM


def travel(world: World, player: Player, intent: Travel) -> Verdict:
    is_free, to = world.preset.free_travel, intent.to_world
    if refusal := check_destination(world, to) or (None if is_free else _check_map_travel(world, player, intent)):
        return refusal
    if world.now_s < player.hands.travel_s:
        return LATER
    at = intent.at if is_free or world.rules.chart.worlds[to].kind == "space" else None
    depart(world, player, to, at, in_ship=not is_free or (world.is_space and at is None))
    return None


def check_destination(world: World, to: str) -> Reason | None:
    if (body := world.rules.chart.worlds.get(to)) is None:
        return Reason.UNKNOWN_WORLD
    if body.system == HIDDEN_SYSTEM != world.facts.system and world.saga.stage == "search":
        return Reason.UNKNOWN_WORLD
    return Reason.GUARDED if to == HIDDEN_BODY and world.saga.stage == "fleet" else None


def check_ship(world: World, player: Player) -> Reason | None:
    if not is_at_ship(world, player):
        return Reason.NOT_ABOARD
    # In a station there may be nothing to mend it with.
    return Reason.SHIP_WRECKED if player.progress.ship.is_wrecked and world.facts.kind != "station" else None


def _check_map_travel(world: World, player: Player, intent: Travel) -> Reason | None:
    body = world.rules.chart.worlds[intent.to_world]
    if body.id not in dict(player.progress.visited):
        return Reason.TRAVEL_FORBIDDEN
    if body.id == world.facts.id and not (world.is_space and intent.at):
        return Reason.NO_NEED
    if refusal := check_ship(world, player):
        return refusal
    if body.kind == "space" and not world.preset.free_flight:
        return Reason.RULED_OUT
    # The hidden system may lack what a jump drive is made of.
    if world.facts.system not in (body.system, HIDDEN_SYSTEM) and not world.outfit_of(player).jump:
        return Reason.NEEDS_MODULE
    return Reason.UNDER_FIRE if world.now_s < player.hands.under_fire_s else None


def depart(world: World, player: Player, to: str, at: tuple[int, int] | None = None, in_ship: bool = True) -> None:
    dismount(world, player)
    get_out(world, player)
    if player.progress.helm != in_ship:
        player.progress = player.progress._replace(helm=in_ship)
    # Frozen from here on, so that nothing can be spent on both sides of the commit.
    player.final_place = Place.arriving(to, at)
    world.entities.records[player.slot]["frozen"] = True
    world.unsaved.travellers.append(player)
