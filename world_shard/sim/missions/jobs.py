"""Takes on postings, and hands jobs in. Of those who finish a player's mission, the store picks the one winner."""

from shared.cells import Stack
from shared.letters import Errand, posted_key
from shared.protocol.limits import JOBS_PER_PLAYER
from shared.protocol.reasons import Reason
from shared.protocol.social import EndJob, TakeJob
from shared.records import Job
from world_shard.sim.access import LATER, Verdict
from world_shard.sim.missions.goals import check_board, check_this_board, count_visit, earn_standing, meet_goals
from world_shard.sim.missions.posting import take_turn
from world_shard.sim.player import Player
from world_shard.sim.story.marks import count_mission
from world_shard.sim.story.tutorial import note_deed
from world_shard.sim.world import World


def take_job(world: World, player: Player, intent: TakeJob) -> Verdict:
    key, progress, office = posted_key(intent.posting), player.progress, world.post_office
    if key in progress.missions_done or any(job.key == key for job in progress.jobs):
        return Reason.MISSION_CLOSED
    if len(progress.jobs) >= JOBS_PER_PLAYER:
        return Reason.TOO_MANY_JOBS
    if verdict := check_board(world, player, intent.at):
        return verdict
    if intent.posting not in office.postings:
        office.want(intent.posting)
        return LATER
    if (posting := office.postings[intent.posting]) is None:
        return Reason.MISSION_CLOSED
    if posting.poster == player.name:
        return Reason.OWN_MISSION
    if not take_turn(world, player):
        return LATER
    job = Job(key, *posting[1:], (0,) * len(posting.objectives), posting.id)
    player.progress = progress._replace(jobs=(*progress.jobs, job))
    count_visit(world, player)
    note_deed(world, player, "deal")
    world.unsaved.errands.append(Errand(player.id, "take", {"posting": posting.id, "title": posting.title}))
    return None


def end_job(world: World, player: Player, intent: EndJob) -> Verdict:
    if (job := next((job for job in player.progress.jobs if job.key == intent.job), None)) is None:
        return Reason.MISSION_CLOSED
    is_finished = intent.step == "finish"
    if is_finished and (verdict := _hand_in(world, player, job, intent)):
        return verdict
    if job.poster and is_finished:
        detail = {"posting": job.posting, "title": job.title, "stacks": _goods(world, job)}
        world.unsaved.errands.append(Errand(player.id, "finish", detail))
    elif job.posting is not None:
        world.unsaved.errands.append(Errand(player.id, "drop", {"posting": job.posting}))
        if is_finished:
            player.progress = player.progress._replace(missions_done=(*player.progress.missions_done, job.key))
    player.progress = player.progress._replace(jobs=tuple(each for each in player.progress.jobs if each is not job))
    return None


def _hand_in(world: World, player: Player, job: Job, intent: EndJob) -> Verdict:
    if job.board is None:
        verdict = check_board(world, player, intent.at)
    else:
        is_here = job.board.world == world.facts.id
        verdict = check_this_board(world, player, job.board.spot) if is_here else Reason.NEEDS_BOARD
    if verdict := verdict or meet_goals(world, player, job.objectives, job.counted, () if job.poster else job.rewards):
        return verdict
    if not job.poster:  # or two players could raise each other's, and the story's score
        earn_standing(world, player, job.board.spot if job.board else intent.at)
        count_mission(world, player)
    return None


def _goods(world: World, job: Job) -> list[Stack]:
    """By the slot, so that each letter can fit."""
    goods = []
    for kind, item, amount in job.objectives:
        limit = world.rules.stack_limit(item)
        goods += [Stack(item, min(limit, amount - n)) for n in range(0, amount * (kind == "deliver"), limit)]
    return goods
