"""Launches, landings and jumps. Each is a travel, with its own conditions."""

from shared.protocol.limits import BOARDING_BLOCKS, LANDING_BLOCKS
from shared.protocol.reasons import Reason
from shared.protocol.space import Jump, Land, Launch
from world_shard.sim.access import LATER, Verdict
from world_shard.sim.player import Player
from world_shard.sim.space.bearings import LAG_SLACK_BLOCKS
from world_shard.sim.story.tutorial import note_deed
from world_shard.sim.travel import check_destination, check_ship, depart
from world_shard.sim.world import World


def launch(world: World, player: Player, intent: Launch) -> Verdict:
    if world.is_space:
        return Reason.NO_NEED
    # A station is no place to be shut in.
    if not world.preset.free_flight and world.facts.kind != "station":
        return Reason.RULED_OUT
    if refusal := check_ship(world, player):
        return refusal
    if world.now_s < player.hands.travel_s:
        return LATER
    player.progress = player.progress.with_ship(drain=0.0)
    note_deed(world, player, "launch")
    depart(world, player, world.facts.system)
    return None


def land(world: World, player: Player, intent: Land) -> Verdict:
    chart = world.rules.chart
    if not world.is_space:
        return Reason.NOT_IN_SPACE
    if (orb := chart.orbs.get(intent.to_world)) is None or (body := chart.worlds[intent.to_world]) not in world.members:
        return Reason.UNKNOWN_WORLD
    if player.craft is None and body.kind != "asteroid":
        return Reason.NOT_AT_HELM
    reach = BOARDING_BLOCKS if body.kind == "station" else orb.radius + LANDING_BLOCKS
    if world.torus.distance(world.entities.position(player.slot), orb.at) > reach + LAG_SLACK_BLOCKS:
        return Reason.OUT_OF_REACH
    if refusal := check_destination(world, body.id):
        return refusal
    if world.now_s < player.hands.travel_s:
        return LATER
    note_deed(world, player, "board" if body.kind == "station" else "land")
    depart(world, player, body.id)
    return None


def jump(world: World, player: Player, intent: Jump) -> Verdict:
    if player.craft is None:
        return Reason.NOT_AT_HELM
    if refusal := check_destination(world, intent.to_world):
        return refusal
    if world.rules.chart.worlds[intent.to_world].kind != "space":
        return Reason.UNKNOWN_WORLD
    if intent.to_world == world.facts.id:
        return Reason.NO_NEED
    if not world.outfit_of(player).jump:
        return Reason.NEEDS_MODULE
    if world.now_s < player.hands.travel_s:
        return LATER
    depart(world, player, intent.to_world)
    return None
