"""The story that the whole galaxy shares, and the tutorial."""

from typing import Annotated, Literal

from msgspec import Meta

from shared.protocol.intents import Entity, SeenIn
from shared.protocol.registry import NumberedIntent, State, message


@message(82)
class Examine(NumberedIntent, frozen=True):
    """Read a relic that is near, for everybody; or take one step in hacking the core."""

    seen_in: SeenIn
    entity: Entity


@message(83)
class Argue(NumberedIntent, frozen=True):
    """Answer the hacked core's claim. A `wrong_answer` may be tried again."""

    round: Annotated[int, Meta(ge=0, le=99, description="From `journal`.")]
    answer: Annotated[int, Meta(ge=0, le=2)]


@message(84)
class Tutor(NumberedIntent, frozen=True):
    """`skip` this `lesson`, `end` the tutorial, or `restart` it."""

    step: Literal["skip", "end", "restart"]


@message(203)
class Story(State, frozen=True):
    """How far the galaxy has come. It follows `entered`, and every change. Its texts are `story.<key>.…`."""

    key: Annotated[str | None, Meta(description="Null if there is none.")]
    score: int = 0
    next_score: Annotated[int | None, Meta(description="Of the next beat.")] = None
    beats: Annotated[int, Meta(description="How many have been told.")] = 0
    fragments: Annotated[tuple[str | None, ...], Meta(description="The body that each lies on; null once read.")] = ()
    stage: Annotated[str, Meta(description="`search`; then in the hidden system `fleet` and `core`; `won`.")] = "search"
    hack_steps: int = 0
    rounds: int = 0


@message(204)
class Journal(State, frozen=True):
    """The player's own part in the `story`. It follows `entered`, and every change."""

    memories: int
    hacked: Annotated[int, Meta(description="Steps taken.")]
    round: Annotated[int, Meta(description="Of the argument, from 0.")]


@message(205)
class Lesson(State, frozen=True):
    """What the ship's mind suggests next. It follows `entered`, and every change."""

    key: Annotated[str | None, Meta(description="Its text is `lesson.<key>`. Null once the tutorial is over.")]
    number: int = 0
    lessons: int = 0
    done: int = 0
    needed: int = 0
