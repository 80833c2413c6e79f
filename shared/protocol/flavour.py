"""Lines that add colour, and change nothing."""

from typing import Annotated, Literal

from msgspec import Meta

from shared.protocol import limits
from shared.protocol.registry import Intent, State, message


@message(16)
class AskFlavour(Intent, frozen=True):
    """Ask for a `flavour` line about the world that the player is in."""

    topic: Literal["board", "settler"]
    variant: Annotated[int, Meta(ge=0, lt=limits.FLAVOUR_VARIANTS, description="Which of the world's lines.")] = 0
    language: Annotated[str, Meta(max_length=35, description="Such as `de`. One that is unknown gets English.")] = "en"


@message(206)
class Flavour(State, frozen=True):
    """The reply to `ask_flavour`. It may take 2 s."""

    topic: str
    variant: int
    text: Annotated[str, Meta(description=f"Plain text of up to {limits.FLAVOUR_CHARACTERS} characters.")]
    generated: Annotated[bool, Meta(description="A language model wrote it.")]
