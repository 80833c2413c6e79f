"""What every kind of mission shares: counting towards its objectives, meeting them, and where it is handed in."""

from collections.abc import Mapping, Sequence

from shared.cells import Stack
from shared.content import Amount
from shared.content.adventure import Mission
from shared.geometry import Spot
from shared.letters import Goal
from shared.protocol.limits import BOARD_BLOCKS
from shared.protocol.reasons import Reason
from world_shard.sim.access import Verdict, check_access
from world_shard.sim.life.settlers import MISSION, raise_standing
from world_shard.sim.player import Player
from world_shard.sim.supplies import exchange, has_all, is_aboard
from world_shard.sim.world import World

_COUNTED = "mine", "travel"


def goals_of(mission: Mission) -> list[Goal]:
    return [Goal(objective.kind, objective.item, objective.count) for objective in mission.objectives]


def count_mined(world: World, player: Player, drops: Sequence[Stack]) -> None:
    if player.progress.missions or player.progress.jobs:
        _count(world, player, "mine", {drop.item: drop.amount for drop in drops})


def count_visit(world: World, player: Player) -> None:
    if player.progress.jobs:
        _count(world, player, "travel", {world.facts.id: 1})


def _count(world: World, player: Player, kind: str, amounts: Mapping[str, int]) -> None:
    def raised(goals: Sequence[Goal], counted: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(
            min(goal.amount, so_far + amounts.get(goal.target, 0)) if goal.kind == kind else so_far
            for goal, so_far in zip(goals, _padded(counted, goals), strict=True)
        )

    progress, known = player.progress, world.rules.content.missions
    missions = tuple(
        (key, raised(goals_of(known[key]), counted) if key in known else counted) for key, counted in progress.missions
    )
    jobs = tuple(job._replace(counted=raised(job.objectives, job.counted)) for job in progress.jobs)
    if (missions, jobs) != (progress.missions, progress.jobs):
        player.progress = progress._replace(missions=missions, jobs=jobs)


def _padded(counted: tuple[int, ...], goals: Sequence[Goal]) -> tuple[int, ...]:
    """The content may have changed since it was accepted."""
    return (counted + (0,) * len(goals))[: len(goals)]


def meet_goals(
    world: World, player: Player, goals: Sequence[Goal], counted: tuple[int, ...], rewards: Sequence[Stack]
) -> Reason | None:
    """Takes the deliveries and gives the rewards, or does nothing."""
    counts = zip(goals, _padded(counted, goals), strict=True)
    if any(goal.kind in _COUNTED and so_far < goal.amount for goal, so_far in counts):
        return Reason.MISSION_UNFINISHED
    held = [goal for goal in goals if goal.kind not in _COUNTED]
    if any(goal.target not in world.rules.items for goal in held) or not has_all(world, player, _amounts(held)):
        return Reason.MISSION_UNFINISHED
    return exchange(world, player, _amounts([goal for goal in held if goal.kind == "deliver"]), gains=rewards)


def _amounts(goals: Sequence[Goal]) -> list[Amount]:
    return [Amount(item=goal.target, count=goal.amount) for goal in goals]


def check_board(world: World, player: Player, at: Spot | None) -> Verdict:
    """Being aboard does as well."""
    if is_aboard(world, player):
        return None
    return Reason.NEEDS_BOARD if at is None else check_this_board(world, player, world.torus.wrap_spot(*at))


def check_this_board(world: World, player: Player, spot: Spot) -> Verdict:
    if verdict := check_access(world, player, spot, range_blocks=BOARD_BLOCKS):
        return Reason.NEEDS_BOARD if verdict in (Reason.OUT_OF_REACH, Reason.OUT_OF_BOUNDS) else verdict
    return None if (block := world.block_at(spot)) is not None and block.use == "missions" else Reason.NEEDS_BOARD


def earn_standing(world: World, player: Player, board: Spot | None) -> None:
    """For a mission that has been handed in there."""
    for site in world.sites.all.near(world.torus.wrap_spot(*board)) if board and not is_aboard(world, player) else ():
        if site.kind == "settlement":
            raise_standing(world, player, site, MISSION)
