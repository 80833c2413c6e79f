"""Posts and withdraws players' missions. The rewards go into escrow in the commit that takes them."""

from shared.cells import Stack
from shared.letters import Errand, Goal
from shared.names import is_printable
from shared.protocol import limits
from shared.protocol.reasons import Reason
from shared.protocol.social import Post, Withdraw
from world_shard.sim.access import LATER, Verdict
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.inventory import take_alike
from world_shard.sim.missions.goals import check_board
from world_shard.sim.player import Player
from world_shard.sim.world import World

_PAUSE_S = 0.5
"""Between one player's errands, since the whole galaxy's run one at a time."""


def post(world: World, player: Player, intent: Post) -> Verdict:
    title, text = " ".join(intent.title.split()), " ".join(intent.text.split())
    goals, rewards = [Goal(*fields) for fields in intent.objectives], [Stack(*fields) for fields in intent.rewards]
    fits = 0 < len(title) <= limits.TITLE_CHARACTERS and len(text) <= limits.BRIEF_CHARACTERS
    if not (fits and is_printable(title + text)):
        return Reason.BAD_BRIEF
    if world.now_s < player.muted_until_s:
        return Reason.MUTED
    if len({goal[:2] for goal in goals}) < len(goals) or not all(_is_possible(world, goal) for goal in goals):
        return Reason.BAD_OBJECTIVE
    if verdict := check_board(world, player, intent.at):
        return verdict
    is_by_the_slot = all(stack.amount <= world.rules.stack_limit(stack.item) for stack in rewards)
    if not is_by_the_slot or (rest := take_alike(player.inventory, rewards)) is None:
        return Reason.NOT_IN_INVENTORY
    if not take_turn(world, player):
        return LATER
    player.inventory = rest
    detail = {"title": title, "text": text, "objectives": goals, "stacks": rewards, "most": limits.POSTINGS_PER_PLAYER}
    world.unsaved.errands.append(Errand(player.id, "post", detail))
    return None


def withdraw(world: World, player: Player, intent: Withdraw) -> Verdict:
    if not take_turn(world, player):
        return LATER
    world.unsaved.errands.append(Errand(player.id, "withdraw", {"posting": intent.posting}))
    return None


def take_turn(world: World, player: Player) -> bool:
    if is_due := is_ready(world, player, Post.NAME):
        cool_down(world, player, Post.NAME, _PAUSE_S)
    return is_due


def _is_possible(world: World, goal: Goal) -> bool:
    if goal.kind == "travel":
        return world.rules.chart.is_known(goal.target) and goal.amount == 1
    if goal.kind == "mine" and goal.target not in world.rules.content.mined:
        return False
    return goal.target in world.rules.items and goal.amount <= limits.MISSION_AMOUNT
