"""The generated blocks of a world with no ground: none in space, and its rooms in a station."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MIN_SECTION, SECTION, Point
from shared.records import Delta
from worldgen.chart import rooms_of
from worldgen.dice import Dice
from worldgen.galaxy import Body
from worldgen.nature import Nature
from worldgen.recipe import GalaxyRecipe
from worldgen.structures.built import Piece, Structure
from worldgen.structures.siting import Placed
from worldgen.structures.stations import BLOCKS, copy_station, design_station

_ORIGIN = 128, 64, -64


class VoidPlan(NamedTuple):
    ground: int
    top: int
    piece: Piece | None


class Void:
    def __init__(self, recipe: GalaxyRecipe, body: Body, block_ids: Mapping[str, int]) -> None:
        seed = recipe.seed
        self.lobby: Point | None = None
        """Where a station's visitors arrive."""
        self.nature = Nature(seed, "none", temperature=-120, is_void=True)
        self._station: Structure | None = None
        if body.kind == "station":
            copied = copy_station(Dice(seed, body.id, "template"), rooms := rooms_of(seed, body.id), recipe.stations)
            design, (x, y, z) = copied or design_station(Dice(seed, body.id, "station"), rooms)
            blocks = recipe.structure_blocks if copied else BLOCKS
            self._station = Structure(Placed("settlement", body.name, _ORIGIN, design), body.torus, blocks, block_ids)
            self.lobby = _ORIGIN[0] + x + 0.5, float(_ORIGIN[1] + y), _ORIGIN[2] + z + 0.5
            self.nature = Nature(seed, temperature=21, sites=(self._station.site,), is_void=True)

    def plan(self, cx: int, cz: int) -> VoidPlan:
        if self._station is None:
            return VoidPlan(MIN_SECTION, MIN_SECTION, None)
        deck = _ORIGIN[1] // SECTION
        piece = self._station.piece((cx, cz)) if (cx, cz) in self._station.columns else None
        return VoidPlan(deck, max(deck, piece.top) if piece else deck, piece)

    def sections(self, plan: VoidPlan, first: int, count: int) -> NDArray[np.uint16]:
        out = np.zeros((count, SECTION, SECTION, SECTION), np.uint16)
        if plan.piece:
            plan.piece.press(out, first)
        return out

    def styles(self, plan: VoidPlan) -> Sequence[Delta]:
        return plan.piece.styles if plan.piece else ()
