"""The missions of the content, which every player may take."""

from shared.cells import Stack
from shared.protocol import intents
from shared.protocol.reasons import Reason
from world_shard.sim.access import Verdict
from world_shard.sim.missions.goals import check_board, earn_standing, goals_of, meet_goals
from world_shard.sim.player import Player
from world_shard.sim.story.marks import count_mission
from world_shard.sim.world import World


def take_step(world: World, player: Player, intent: intents.Mission) -> Verdict:
    key, active, done = intent.mission, dict(player.progress.missions), player.progress.missions_done
    mission = world.rules.content.missions.get(key)
    if (key in active) == (intent.step == "accept"):
        return Reason.MISSION_CLOSED
    if intent.step == "abandon":
        del active[key]
    elif mission is None:
        return Reason.MISSION_CLOSED
    elif verdict := check_board(world, player, intent.at):
        return verdict
    elif intent.step == "accept":
        if (key in done and not mission.repeats) or not set(mission.needs).issubset(done):
            return Reason.MISSION_CLOSED
        active[key] = (0,) * len(mission.objectives)
    else:
        rewards = [Stack(reward.item, reward.count) for reward in mission.rewards]
        if refusal := meet_goals(world, player, goals_of(mission), active.pop(key), rewards):
            return refusal
        done += () if key in done else (key,)
        earn_standing(world, player, intent.at)
        count_mission(world, player)
    player.progress = player.progress._replace(missions=tuple(active.items()), missions_done=done)
    return None
