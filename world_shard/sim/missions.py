"""The fixed missions: accepting, counting towards and finishing them."""

from collections.abc import Sequence

from shared.cells import Stack
from shared.content.adventure import Mission
from shared.geometry import Spot
from shared.protocol import intents
from shared.protocol.limits import BOARD_BLOCKS
from shared.protocol.reasons import Reason
from world_shard.sim.access import Verdict, check_access
from world_shard.sim.life.settlers import MISSION, raise_standing
from world_shard.sim.player import Player
from world_shard.sim.supplies import exchange, has_all, is_aboard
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
    elif verdict := _check_board(world, player, intent.at):
        return verdict
    elif intent.step == "accept":
        if (key in done and not mission.repeats) or not set(mission.needs).issubset(done):
            return Reason.MISSION_CLOSED
        active[key] = (0,) * len(mission.objectives)
    elif refusal := _settle(world, player, mission, active.pop(key)):
        return refusal
    else:
        done += () if key in done else (key,)
        for site in world.sites.all.near(world.torus.wrap_spot(*intent.at)) if intent.at else ():
            if site.kind == "settlement" and not is_aboard(world, player):
                raise_standing(world, player, site, MISSION)
    player.progress = player.progress._replace(missions=tuple(active.items()), missions_done=done)
    return None


def count_mined(world: World, player: Player, drops: Sequence[Stack]) -> None:
    counted = []
    for key, mined in player.progress.missions:
        if (mission := world.rules.content.missions.get(key)) is not None:
            mined = tuple(
                min(goal.count, so_far + sum(drop.amount for drop in drops if drop.item == goal.item))
                * (goal.kind == "mine")
                for goal, so_far in zip(mission.objectives, _padded(mined, mission), strict=True)
            )
        counted.append((key, mined))
    if tuple(counted) != player.progress.missions:
        player.progress = player.progress._replace(missions=tuple(counted))


def _padded(mined: tuple[int, ...], mission: Mission) -> tuple[int, ...]:
    """The content may have changed since it was accepted."""
    return (mined + (0,) * len(mission.objectives))[: len(mission.objectives)]


def _settle(world: World, player: Player, mission: Mission, mined: tuple[int, ...]) -> Reason | None:
    goals = mission.objectives
    counts = zip(goals, _padded(mined, mission), strict=True)
    if any(goal.kind == "mine" and so_far < goal.count for goal, so_far in counts):
        return Reason.MISSION_UNFINISHED
    if not has_all(world, player, (goal for goal in goals if goal.kind != "mine")):
        return Reason.MISSION_UNFINISHED
    rewards = [Stack(reward.item, reward.count) for reward in mission.rewards]
    return exchange(world, player, (goal for goal in goals if goal.kind == "deliver"), gains=rewards)


def _check_board(world: World, player: Player, at: Spot | None) -> Verdict:
    if is_aboard(world, player):
        return None
    if at is None:
        return Reason.NEEDS_BOARD
    if verdict := check_access(world, player, spot := world.torus.wrap_spot(*at), range_blocks=BOARD_BLOCKS):
        return Reason.NEEDS_BOARD if verdict in (Reason.OUT_OF_REACH, Reason.OUT_OF_BOUNDS) else verdict
    return None if (block := world.block_at(spot)) is not None and block.use == "missions" else Reason.NEEDS_BOARD
