"""The fields of what ships are fitted with, and of what they meet."""

from pydantic import Field

from shared.content.fields import Amount, Colour, Definition, Entry, Key


class Gun(Definition):
    damage: float = Field(gt=0, le=10_000)
    range: float = Field(ge=10, le=80)
    cooldown_s: float = Field(ge=0.2, le=60)
    rocks_only: bool = False


class Module(Entry):
    mandatory: bool = False
    """It cannot be taken out."""
    blueprint: Key | None = None
    cost: tuple[Amount, ...] = Field((), max_length=8)
    station: Key | None = None
    gun: Gun | None = None
    hold: int = Field(0, ge=0, le=54)
    hull: int = Field(0, ge=0, le=10_000)
    shield: int = Field(0, ge=0, le=10_000)
    regain: int = Field(0, ge=0, le=100)
    """These four add up. Of the rest, the best counts."""
    radar: int = Field(0, ge=0, le=1_000)
    evasion: float = Field(0, ge=0, le=0.9)
    tractor: bool = False
    dock: bool = False
    jump: bool = False
    autopilot: bool = False


class Hostile(Entry):
    hull: float = Field(gt=0, le=10_000)
    damage: float = Field(gt=0, le=100)
    """In a second."""
    speed: float = Field(gt=0, le=30)
    notice: float = Field(ge=70, le=400)
    size: float = Field(ge=1, le=30)
    colour: Colour
    drops: tuple[Amount, ...] = Field((), max_length=4)


class Rock(Entry):
    """A kind of asteroid, or the derelict."""

    weight: int = Field(ge=0, le=100)
    hull: float = Field(gt=0, le=10_000)
    size: float = Field(ge=2, le=20)
    colour: Colour
    drops: tuple[Amount, ...] = Field(min_length=1, max_length=4)
