"""Reading a fragment, and the story's end: hacking the core and arguing with it."""

from shared.protocol.limits import HACK_STEP_S, RELIC_BLOCKS
from shared.protocol.reasons import Reason
from shared.protocol.story import Argue, Examine
from world_shard.sim.access import LAG_SLACK_BLOCKS, LATER, Verdict
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.life.targets import check_target
from world_shard.sim.player import Player
from world_shard.sim.story.marks import mark
from world_shard.sim.world import World


def examine(world: World, player: Player, intent: Examine) -> Verdict:
    if refusal := check_target(world, player, intent, RELIC_BLOCKS):
        return refusal
    if (story := world.saga.story) is None or (relic := world.telling.relics.get(intent.entity)) is None:
        return Reason.NOTHING_THERE
    if not is_ready(world, player, Examine.NAME):
        return LATER
    if relic[0] is not None:
        mark(world, player, f"fragment.{relic[0]}", most=1)
    elif (steps := player.progress.tally(key := f"{story.key}/hacked")) < story.finale.hack_steps:
        player.progress = player.progress.with_tally(key, steps + 1)
    else:
        return Reason.NO_NEED
    cool_down(world, player, Examine.NAME, HACK_STEP_S)
    return None


def argue(world: World, player: Player, intent: Argue) -> Verdict:
    core = next((spot for number, spot in world.telling.relics.values() if number is None), None)
    if (story := world.saga.story) is None or core is None:
        return Reason.NOTHING_THERE
    if world.torus.distance(world.standing_place(player), core) > RELIC_BLOCKS + 3 * LAG_SLACK_BLOCKS:
        return Reason.OUT_OF_REACH
    progress, answers, key = player.progress, story.finale.answers, f"{story.key}/round"
    if progress.tally(f"{story.key}/hacked") < story.finale.hack_steps:
        return Reason.GUARDED
    if intent.round != progress.tally(key) or intent.round >= len(answers):
        return Reason.NO_NEED
    if intent.answer != answers[intent.round]:
        return Reason.WRONG_ANSWER
    player.progress = progress.with_tally(key, intent.round + 1)
    if intent.round + 1 == len(answers):
        mark(world, player, "won", most=1)
    return None
