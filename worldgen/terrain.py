"""The generated blocks of one body, column by column."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.geometry import SECTION
from worldgen.chunks import fill_sections
from worldgen.dice import Dice
from worldgen.galaxy import Body
from worldgen.pads import Pad, place_pads
from worldgen.recipe import GalaxyRecipe
from worldgen.surface import GROUND, MARGIN, plan_column
from worldgen.traits import draw_traits


@dataclass(frozen=True, slots=True, eq=False)
class ColumnPlan:
    """All that is known of a column before its blocks are made. About 5 kB."""

    cx: int
    cz: int
    ground: int
    """The section that holds the lowest ground surface, sea floor included."""
    top: int
    """The highest section that is not pure air."""
    cells: NDArray[np.int16]
    trees: NDArray[np.int16]

    @property
    def heights(self) -> NDArray[np.int16]:
        """The (X, Z) y of the topmost ground, under any sea, tree or floating island."""
        return self.cells[:, :, GROUND]


class Terrain:
    """A pure function of recipe and body. Nothing changes after construction, so threads may share one."""

    def __init__(self, recipe: GalaxyRecipe, body: Body, block_ids: Mapping[str, int]) -> None:
        self.body = body
        self._traits, self._stamps = draw_traits(recipe, body, block_ids)
        self.pads: tuple[Pad, ...] = place_pads(
            self._traits[0], body.torus, body.pad_count, Dice(recipe.seed, body.id, "pads")
        )

    def plan(self, cx: int, cz: int) -> ColumnPlan:
        cells, trees, lowest, highest = plan_column(
            self._traits, self._stamps, cx * SECTION - MARGIN, cz * SECTION - MARGIN, SECTION + 2 * MARGIN
        )
        return ColumnPlan(cx, cz, lowest // SECTION, highest // SECTION, cells, trees)

    def sections(self, plan: ColumnPlan, first: int, count: int) -> NDArray[np.uint16]:
        """The block ids of `count` sections from `first` up, as (section, X, Z, Y)."""
        out = np.zeros((count, SECTION, SECTION, SECTION), np.uint16)
        if first <= plan.top:
            torus = self.body.torus
            x0, z0 = plan.cx * SECTION % torus.width, plan.cz * SECTION % torus.depth
            filled = out[: plan.top - first + 1].view(np.int16)
            fill_sections(self._traits, self._stamps, plan.cells, plan.trees, filled, x0, first * SECTION, z0)
        return out
