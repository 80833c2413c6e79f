"""What a player is told of their own part in the story and the tutorial."""

from collections.abc import Iterator

from shared.protocol.registry import State
from shared.protocol.story import Journal
from shared.records import Progress
from world_shard.sim.story.tutorial import lesson_of
from world_shard.sim.world import World


def journal_of(world: World, progress: Progress) -> Journal:
    key = world.saga.story.key if world.saga.story else ""
    return Journal(*(progress.tally(f"{key}/{part}") for part in ("memories", "hacked", "round")))


def story_news(world: World, before: Progress | None, after: Progress) -> Iterator[State]:
    for news_of in (journal_of, lesson_of) if before is None or before.tallies is not after.tallies else ():
        news: State = news_of(world, after)
        if before is None or news != news_of(world, before):
            yield news
