"""The generated blocks of one body, column by column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.cells import FALLING, Cell
from shared.geometry import SECTION
from shared.records import Delta
from worldgen.chart import HIDDEN_BODY
from worldgen.chunks import fill_sections
from worldgen.dice import Dice
from worldgen.galaxy import Body
from worldgen.pads import PAD_RADIUS, Pad, place_pads
from worldgen.recipe import GalaxyRecipe
from worldgen.regions import Regions
from worldgen.sites import Site
from worldgen.structures.built import Piece, Structure
from worldgen.structures.siting import Placed, place_structures
from worldgen.structures.stations import BLOCKS, design_core
from worldgen.surface import GROUND, LEVEL, MARGIN, STILL, plan_column
from worldgen.traits import draw_traits, plant_keys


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
    piece: Piece | None
    by_river: bool

    @property
    def heights(self) -> NDArray[np.int16]:
        """The (X, Z) y of the topmost ground, under any sea, tree, structure or floating island."""
        return self.cells[:, :, GROUND]


class Terrain:
    """A pure function of recipe and body. Threads may share one."""

    def __init__(self, recipe: GalaxyRecipe, body: Body, block_ids: Mapping[str, int]) -> None:
        self.body = body
        self._traits, self._stamps = draw_traits(recipe, body, block_ids)
        self.pads: tuple[Pad, ...] = place_pads(
            self._traits[0], body.torus, body.pad_count, Dice(recipe.seed, body.id, "pads")
        )
        self.plants = plant_keys(self._traits, block_ids)
        if body.id == HIDDEN_BODY:
            origin = body.torus.wrap_spot(self.pads[0].x + PAD_RADIUS + 2, self.pads[0].y, self.pads[0].z - 5)
            structures = [Structure(Placed("core", "", origin, design_core()), body.torus, BLOCKS, block_ids)]
        else:
            ids = {key: block_ids[key] for key in recipe.structure_blocks}
            structures = [
                Structure(placed, body.torus, recipe.structure_blocks, ids)
                for placed in place_structures(recipe, body, self._traits, self.pads)
            ]
        self.sites: tuple[Site, ...] = tuple(structure.site for structure in structures)
        self.regions = Regions(self._traits, body.torus, Dice(recipe.seed, body.id, "regions"))
        sea = recipe.planet_types[body.planet_type].sea
        self._falling = block_ids[sea.liquid] if sea and not sea.crust else None
        # Yards lie more than a column apart.
        self._structures = {column: structure for structure in structures for column in structure.columns}

    def plan(self, cx: int, cz: int) -> ColumnPlan:
        river, mouths = self.regions.features(cx, cz)
        cells, trees, lowest, highest, by_river = plan_column(
            self._traits,
            self._stamps,
            river,
            mouths,
            cx * SECTION - MARGIN,
            cz * SECTION - MARGIN,
            SECTION + 2 * MARGIN,
        )
        column, top, piece = self.body.torus.wrap_column(cx, cz), highest // SECTION, None
        if structure := self._structures.get(column):
            piece = structure.piece(column)
            top = max(top, piece.top)
        return ColumnPlan(cx, cz, lowest // SECTION, top, cells, trees, piece, by_river)

    def sections(self, plan: ColumnPlan, first: int, count: int) -> NDArray[np.uint16]:
        """The block ids of `count` sections from `first` up, as (section, X, Z, Y)."""
        out = np.zeros((count, SECTION, SECTION, SECTION), np.uint16)
        if first <= plan.top:
            torus = self.body.torus
            x0, z0 = plan.cx * SECTION % torus.width, plan.cz * SECTION % torus.depth
            filled = out[: plan.top - first + 1].view(np.int16)
            fill_sections(self._traits, self._stamps, plan.cells, plan.trees, filled, x0, first * SECTION, z0)
            if plan.piece:
                plan.piece.press(out, first)
        return out

    def styles(self, plan: ColumnPlan) -> Sequence[Delta]:
        """The column's cells, in all its sections, that are not plain cubes. `sections` has their blocks."""
        if plan.piece:
            return plan.piece.styles  # rivers keep more than a column away
        if not plan.by_river or self._falling is None:
            return ()
        return _fall_styles(plan.cells, self._falling)


def _fall_styles(cells: NDArray[np.int16], liquid: int) -> list[Delta]:
    """A fall is what its sources would make of it: one step of spread at the lip, and falling liquid below."""
    styles = []
    for x, z in np.argwhere(cells[:, :, STILL] < cells[:, :, LEVEL]).tolist():
        top = int(cells[x, z, LEVEL])
        for y in range(cells[x, z, STILL] + 1, top + 1):
            cell = Cell(liquid, facing=1 if y == top else FALLING)
            styles.append(Delta(y // SECTION, x << 8 | z << 4 | y % SECTION, cell))
    return styles
