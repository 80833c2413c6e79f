"""Travel: one commit of this world that rewrites which world the player is in."""

from shared.protocol.intents import Travel
from shared.protocol.reasons import Reason
from shared.records import Place
from world_shard.sim.access import LATER, Verdict
from world_shard.sim.player import Player
from world_shard.sim.suit.vehicles import dismount
from world_shard.sim.world import World


def travel(world: World, player: Player, intent: Travel) -> Verdict:
    if intent.to_world not in world.rules.worlds:
        return Reason.UNKNOWN_WORLD
    if not world.preset.free_travel:
        return Reason.TRAVEL_FORBIDDEN
    if world.now_s < player.hands.travel_s:
        return LATER
    dismount(world, player)
    # Frozen from here on, so that nothing can be spent on both sides of the commit.
    player.final_place = Place.arriving(intent.to_world, intent.at)
    world.entities.records[player.slot]["frozen"] = True
    world.unsaved.travellers.append(player)
    return None
