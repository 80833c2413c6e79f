"""What is about in a world besides its players and creatures. Each table is by slot."""

from dataclasses import dataclass, field
from typing import NamedTuple

from shared.cells import Stack
from shared.content.space import Hostile, Rock
from shared.geometry import Point, Spot
from world_shard.sim.player import Player
from worldgen.sites import Site


class Boulder(NamedTuple):
    key: str
    """Of the note that says when it comes back."""
    kind: Rock


class Salvage(NamedTuple):
    """As its note holds it."""

    at: Point
    stacks: tuple[Stack, ...]
    until_s: float
    """On the galaxy's clock."""


@dataclass(slots=True)
class Foe:
    kind: Hostile
    quarry: int = 0
    """A player's handle."""
    guards: str = ""
    """The story whose last fleet it belongs to."""


@dataclass(slots=True)
class Trader:
    """One stage of a trader's round, as far as this world has anything to show of it."""

    stage: tuple[int, str]
    site: Site | None = None
    """What players have their standing with."""
    slot: int | None = None
    berth: Spot | None = None
    course: tuple[Point, Point] | None = None


@dataclass(slots=True)
class Traffic:
    pilots: dict[int, Player] = field(default_factory=dict)
    """By the slot of their craft."""
    rocks: dict[int, Boulder] = field(default_factory=dict)
    foes: dict[int, Foe] = field(default_factory=dict)
    salvage: dict[int, tuple[str, Salvage]] = field(default_factory=dict)
    """Oldest first, each with its note's key."""
    traders: dict[int, Trader] = field(default_factory=dict)
    """By their number in the system."""
    docked: dict[Player, Player] = field(default_factory=dict)
    is_salvage_loaded: bool = False
