"""What an item can do beyond being carried or placed."""

from typing import Literal

from pydantic import Field

from shared.content.fields import Definition, Key


class Tool(Definition):
    kind: Key
    tier: int = Field(ge=1)
    power: float = Field(gt=0)
    energy: float = Field(0, ge=0, le=100)
    """For each use."""
    radius: int = Field(0, ge=0, le=1)
    """Of the cube that it clears round the block that is mined."""


class Weapon(Definition):
    damage: float = Field(gt=0, le=10_000)
    range: float = Field(ge=6, le=48)
    cooldown_s: float = Field(ge=0.2, le=60)
    energy: float = Field(0, ge=0, le=100)


class Effect(Definition):
    """What a consumable adds to each of the vitals."""

    health: int = Field(0, ge=-100, le=100)
    oxygen: int = Field(0, ge=0, le=1_000)
    hunger: int = Field(0, ge=0, le=100)
    energy: int = Field(0, ge=0, le=100)


class Gear(Definition):
    """It works by being carried."""

    armour: float = Field(0, ge=0, le=1)
    oxygen: int = Field(0, ge=0, le=1_000)
    extractor: float = Field(0, ge=0, le=1)
    light: int = Field(0, ge=0, le=64)
    jetpack: bool = False
    cloak: bool = False
    translator: bool = False
    radio: int = Field(0, ge=0, le=3)
    """It reaches the body, the system or the galaxy."""


class Gadget(Definition):
    effect: Literal["pulse", "heal", "freeze", "blast"]
    radius: int = Field(ge=1, le=20)
    energy: float = Field(ge=0, le=100)
    cooldown_s: float = Field(ge=1, le=3_600)
    strength: float = Field(0, ge=0, le=100)
    """Health for `heal`, and seconds for `freeze`."""


class Vehicle(Definition):
    speed: float = Field(gt=0, le=24)
    boost: float = Field(gt=0, le=24)
    hull: float = Field(gt=0, le=10_000)
    range: float = Field(gt=0, le=1_000_000)
    """Blocks on one item of `fuel`."""
    fuel: Key
