"""What players do for the story. A mark is an errand, so it counts once, with the commit of the deed."""

from shared.letters import Errand
from world_shard.sim.player import Player
from world_shard.sim.world import World

_NO_LIMIT = 1_000_000


def mark(world: World, player: Player, key: str, by: int = 1, most: int = _NO_LIMIT) -> None:
    if (story := world.saga.story) is not None and by > 0 and world.saga.marks.get(key, 0) < most:
        world.unsaved.errands.append(Errand(player.id, "mark", {"key": f"{story.key}/{key}", "by": by, "most": most}))


def count_mission(world: World, player: Player) -> None:
    if world.saga.stage == "search":
        mark(world, player, "missions")


def count_flight(world: World, player: Player) -> None:
    """The first pilot in a system has mapped it."""
    if world.saga.stage == "search":
        mark(world, player, f"mapped.{world.facts.system}", most=1)


def count_kill(world: World, player: Player) -> None:
    if (story := world.saga.story) is None:
        return
    mark(world, player, "kills", most=story.most_kills)
    memories = player.progress.tally(key := f"{story.key}/memories")
    if memories < story.memories and world.dice.random() < story.memory_chance:
        player.progress = player.progress.with_tally(key, memories + 1)
