"""The fields of what players meet and are given to do: machines, loot and missions."""

from typing import Literal, Self

from pydantic import Field, model_validator

from shared.content.fields import Amount, Colour, Entry, Key


class Machine(Entry):
    weight: int = Field(ge=1, le=100)
    health: float = Field(gt=0, le=10_000)
    damage: float = Field(gt=0, le=100)
    """In a second."""
    speed: float = Field(gt=0, le=8)
    size: float = Field(ge=0.4, le=3)
    flies: bool = False
    colour: Colour
    drops: tuple[Amount, ...] = Field((), max_length=4)


class LootTable(Entry):
    picks: int = Field(ge=1, le=8)
    items: tuple[Key, ...] = Field(min_length=1, max_length=64)
    """One that is listed twice is picked twice as often."""
    most: int = Field(4, ge=1, le=99)
    """Of each pick."""
    prize: Key | None = None
    prize_chance: float = Field(0, ge=0, le=1)


class Objective(Amount):
    kind: Literal["mine", "collect", "deliver"]


class Mission(Entry):
    objectives: tuple[Objective, ...] = Field(min_length=1, max_length=8)
    rewards: tuple[Amount, ...] = Field(min_length=1, max_length=8)
    repeats: bool = False
    needs: tuple[Key, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.repeats and any(objective.kind != "deliver" for objective in self.objectives):
            raise ValueError("a mission that repeats has only deliveries, or it would pay for nothing")
        if len({objective.item for objective in self.objectives}) < len(self.objectives):
            raise ValueError("an item is in two objectives")
        return self


class Contract(Entry):
    """A kind of delivery for mission boards to offer."""

    wants: Key
    pays: Key
    rate: int = Field(ge=1, le=99)
    """The least that is wanted for each that is paid."""
    spread: int = Field(1, ge=0, le=99)
    """Up to this many more are wanted."""
    pay_count: tuple[int, int]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 1 <= self.pay_count[0] <= self.pay_count[1] <= 9:
            raise ValueError('"pay_count" is the least and the most, from 1 to 9')
        return self
