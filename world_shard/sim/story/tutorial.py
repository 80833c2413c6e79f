"""The lessons that the ship's mind gives, one after the other."""

from shared.content.story import Deed
from shared.protocol.story import Lesson, Tutor
from shared.records import Progress
from world_shard.sim.access import Verdict
from world_shard.sim.player import Player
from world_shard.sim.world import World

_OVER = 1_000
"""Past the lessons of any later release too."""


def lesson_of(world: World, progress: Progress) -> Lesson:
    lessons, number = world.rules.lessons, _number(world, progress)
    if number > len(lessons):
        return Lesson(None)
    return Lesson(lessons[number - 1].key, number, len(lessons), progress.tally("practice"), lessons[number - 1].count)


def note_deed(world: World, player: Player, deed: Deed) -> None:
    lessons, number = world.rules.lessons, _number(world, player.progress)
    if number <= len(lessons) and lessons[number - 1].deed == deed:
        if (done := player.progress.tally("practice") + 1) < lessons[number - 1].count:
            player.progress = player.progress.with_tally("practice", done)
        else:
            _go_to(world, player, number + 1)


def tutor(world: World, player: Player, intent: Tutor) -> Verdict:
    _go_to(world, player, {"skip": _number(world, player.progress) + 1, "end": _OVER, "restart": 1}[intent.step])
    return None


def _number(world: World, progress: Progress) -> int:
    """From 1."""
    return progress.tally("lesson") or (1 if world.preset.tutorial else _OVER)


def _go_to(world: World, player: Player, number: int) -> None:
    number = number if number <= len(world.rules.lessons) else _OVER
    player.progress = player.progress.with_tally("lesson", number).with_tally("practice", 0)
