"""What a simulation needs of one generation of packs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shared.packs.hit_boxes import Box
from shared.packs.keys import Values
from shared.packs.vehicles import Vehicle

if TYPE_CHECKING:
    from shared.packs.library import Library


@dataclass(frozen=True)
class Armoury:
    generation: int = 0
    index: str = ""
    """The hash under which clients find the same."""
    vehicles: Mapping[str, Vehicle] = field(default_factory=dict)
    weapons: Mapping[str, Values] = field(default_factory=dict)
    throwables: Mapping[str, Values] = field(default_factory=dict)
    boxes: Mapping[str, Sequence[Box]] = field(default_factory=dict)
    """By vehicle, with the main one first."""


def armoury_of(library: "Library", generation: int = 0, index: str = "") -> Armoury:
    boxes = {key: library.boxes_of(vehicle) for key, vehicle in library.vehicles.items()}
    return Armoury(generation, index, library.vehicles, library.weapons, library.throwables, boxes)
