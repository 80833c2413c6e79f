"""How far the galaxy has come in its story. Every world works that out alike, from the marks in the store."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from shared.content.presets import Preset
from shared.content.story import Story
from shared.geometry import Spot
from shared.protocol import story as messages
from world_shard.sim.rules import Rules
from worldgen.chart import HIDDEN_SYSTEM, Chart
from worldgen.dice import Dice

_PACES = {"slow": 0.65, "normal": 1.0, "fast": 1.5}
_NEAR_HOME = 3
"""So many fragments need no jump drive."""


class Saga(NamedTuple):
    story: Story | None = None
    marks: Mapping[str, int] = {}
    """Without the story's key."""
    score: int = 0
    beats: int = 0
    stage: str = "search"
    fragments: tuple[str | None, ...] = ()

    @property
    def news(self) -> messages.Story:
        if (story := self.story) is None:
            return messages.Story(None)
        next_score, finale = next(iter(story.beats[self.beats :]), None), story.finale
        state = self.beats, self.fragments, self.stage
        return messages.Story(story.key, self.score, next_score, *state, finale.hack_steps, len(finale.answers))


@dataclass(slots=True)
class Telling:
    """What one world has made of the saga so far."""

    told: messages.Story | None = None
    relics: dict[int, tuple[int | None, Spot]] = field(default_factory=dict)
    """By slot: the number of a fragment, or None for the core; and its place."""
    owed: list[int] = field(default_factory=list)
    """The handles of players who may have beats to be paid for."""


def read_saga(rules: Rules, preset: Preset, seed: int, all_marks: Mapping[str, int]) -> Saga:
    if (story := rules.content.stories.get(preset.story)) is None:
        return Saga()
    prefix = f"{story.key}/"
    marks = {key.removeprefix(prefix): count for key, count in all_marks.items() if key.startswith(prefix)}
    places = _hiding_places(rules.chart, Dice(seed, story.key, "fragments"), story.fragments)
    fragments = tuple(None if f"fragment.{n}" in marks else body for n, body in enumerate(places))
    milestones = marks.get("missions", 0) + sum(key.startswith("mapped.") for key in marks)
    earned = story.fragment_score * fragments.count(None) + marks.get("kills", 0) + story.milestone_score * milestones
    score = int(earned * _PACES[preset.story_pace]) + marks.get("bonus", 0)
    beats = sum(score >= needed for needed in story.beats)
    has_fleet = preset.ship_weapons and marks.get("fleet", 0) < sum(wing.count for wing in story.finale.fleet)
    stage = "won" if "won" in marks else "search" if beats < len(story.beats) else "fleet" if has_fleet else "core"
    return Saga(story, marks, score, beats, stage, fragments)


def _hiding_places(chart: Chart, dice: Dice, count: int) -> list[str]:
    """None is on a starter world: they are a reason to fly. A body has a second only if there are too few."""
    bodies = [body for body in chart.worlds.values() if body.pad_count and not body.starter]
    bodies = [body for body in bodies if body.system != HIDDEN_SYSTEM]
    near = [body.id for body in bodies if body.system == chart.worlds[chart.home].system]
    places = dice.shuffled(near)[:_NEAR_HOME]
    places += dice.shuffled([body.id for body in bodies if body.id not in places])
    return (places * count)[:count]
