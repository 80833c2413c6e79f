"""The fields of a story, and of the tutorial's lessons."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from shared.content.fields import Definition, Entry, Key

Deed = Literal["mine", "craft", "eat", "scan", "research", "launch", "board", "deal", "land"]
ANSWERS = 3


class Lesson(Entry):
    deed: Deed
    count: int = Field(1, ge=1, le=99)


class Wing(Definition):
    hostile: Key
    count: int = Field(ge=1, le=16)


class Finale(Definition):
    fleet: tuple[Wing, ...] = Field(max_length=8)
    """One comes after the other."""
    hack_steps: int = Field(ge=1, le=99)
    answers: tuple[Annotated[int, Field(ge=0, lt=ANSWERS)], ...] = Field(min_length=1, max_length=16)
    """The right one in each round of the argument."""


class Story(Entry):
    beats: tuple[int, ...] = Field(min_length=2, max_length=64)
    """The score at which each is told."""
    knowledge: int = Field(ge=0, le=100)
    """For each but the first."""
    fragments: int = Field(ge=0, le=8)
    fragment_score: int = Field(ge=0, le=100)
    milestone_score: int = Field(ge=1, le=100)
    most_kills: int = Field(ge=0, le=10_000)
    memories: int = Field(ge=0, le=16)
    memory_chance: float = Field(ge=0, le=1)
    finale: Finale

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.beats[0] != 0 or list(self.beats) != sorted(set(self.beats)):
            raise ValueError('"beats" begin at 0 and rise')
        return self

    def text_keys(self) -> Iterator[str]:
        rounds = len(self.finale.answers)
        parts = {"beat": len(self.beats), "fragment": self.fragments, "memory": self.memories}
        yield from (f"{self.key}.{name}" for name in ("title", "ending"))
        for name, count in (parts | {"claim": rounds, "rebuttal": rounds}).items():
            yield from (f"{self.key}.{name}.{n}" for n in range(count))
        yield from (f"{self.key}.answer.{n}.{answer}" for n in range(rounds) for answer in range(ANSWERS))
