"""Turns a column's plan into blocks."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MIN_Y, SECTION
from shared.kernels import kernel
from worldgen.noise import Traits
from worldgen.surface import (
    COVER,
    GROUND,
    ISLAND_COVER,
    ISLAND_HIGH,
    ISLAND_LOW,
    LEVEL,
    NOWHERE,
    PLANT,
    SOIL_TOP,
    TRUNK,
)
from worldgen.underground import BAND, carve_caves, lay_ores

DEEP_ROCK_DEPTH, MANTLE_HEIGHT = 56, 96
_STRATUM = 3


@kernel
def _fill(chunk: NDArray[np.int16], x: int, z: int, low: int, high: int, block: int) -> None:
    """Set the cells from y = low to y = high, both included, that lie in the chunk."""
    for y in range(max(low, 0), min(high + 1, SECTION)):
        chunk[x, z, y] = block


@kernel
def _lay_ground(traits: Traits, cells: NDArray[np.int16], chunk: NDArray[np.int16], y0: int) -> None:
    """Everything from the bedrock up to the top of the sea. All heights here count from the chunk's floor."""
    bedrock, base, covers = traits["bedrock_level"] - y0, traits["base"] - y0, traits["covers"]
    strata = np.empty(SECTION, np.int16)
    for y in range(SECTION):
        strata[y] = traits["strata"][(y0 + y) // _STRATUM % traits["stratum_count"]] if y >= base else traits["rock"]
    for x in range(SECTION):
        for z in range(SECTION):
            ground, level = cells[x, z, GROUND] - y0, cells[x, z, LEVEL] - y0
            rock, deep = ground - cells[x, z, SOIL_TOP], ground - DEEP_ROCK_DEPTH
            if deep >= 0:
                mantle = min(deep, bedrock + MANTLE_HEIGHT + (ground - base) // 4)
                _fill(chunk, x, z, mantle + 1, deep, traits["deep"])
                _fill(chunk, x, z, bedrock + BAND + 1, mantle, traits["mantle"])
                _fill(chunk, x, z, bedrock + 1, bedrock + BAND, traits["band"])
                _fill(chunk, x, z, MIN_Y - y0, bedrock, traits["bedrock"])
            for y in range(max(deep + 1, 0), min(rock + 1, SECTION)):
                chunk[x, z, y] = strata[y]
            if rock < ground and rock < SECTION:
                _fill(chunk, x, z, rock + 1, ground - 1, covers[cells[x, z, COVER], 1])
                _fill(chunk, x, z, ground, ground, covers[cells[x, z, COVER], 0])
            if level > ground:
                _fill(chunk, x, z, ground + 1, level - 1, traits["liquid"])
                _fill(chunk, x, z, level, level, traits["crust"])


@kernel
def _lay_islands_and_plants(traits: Traits, cells: NDArray[np.int16], chunk: NDArray[np.int16], y0: int) -> None:
    for x in range(SECTION):
        for z in range(SECTION):
            top = cells[x, z, GROUND] - y0
            if cells[x, z, ISLAND_HIGH] != NOWHERE:
                low, top, cover = cells[x, z, ISLAND_LOW] - y0, cells[x, z, ISLAND_HIGH] - y0, cells[x, z, ISLAND_COVER]
                _fill(chunk, x, z, low, top - 3, traits["rock"])
                _fill(chunk, x, z, max(low, top - 2), top - 1, traits["covers"][cover, 1])
                _fill(chunk, x, z, top, top, traits["covers"][cover, 0])
            if cells[x, z, PLANT] != 0:
                _fill(chunk, x, z, top + 1, top + 1, cells[x, z, PLANT])


@kernel
def _grow_trees(
    traits: Traits,
    stamps: NDArray[np.int8],
    cells: NDArray[np.int16],
    trees: NDArray[np.int16],
    out: NDArray[np.int16],
    y0: int,
) -> None:
    """out: (section, X, Z, Y), whose lowest cell is at y0. A trunk displaces leaves and plants, never ground."""
    for tree in range(len(trees)):
        for n in range(traits["stamp_starts"][trees[tree, 3]], traits["stamp_starts"][trees[tree, 3] + 1]):
            x, y, z = trees[tree, 0] + stamps[n, 0], trees[tree, 1] + stamps[n, 1], trees[tree, 2] + stamps[n, 2]
            if not (0 <= x < SECTION and 0 <= z < SECTION and 0 <= y - y0 < len(out) * SECTION):
                continue
            if y <= cells[x, z, GROUND] or cells[x, z, ISLAND_LOW] <= y <= cells[x, z, ISLAND_HIGH]:
                continue
            section, height = (y - y0) // SECTION, (y - y0) % SECTION
            if stamps[n, 3] == TRUNK:
                out[section, x, z, height] = traits["trunk"]
            elif out[section, x, z, height] == 0:
                out[section, x, z, height] = traits["leaves"]


@kernel
def fill_sections(
    traits: Traits,
    stamps: NDArray[np.int8],
    cells: NDArray[np.int16],
    trees: NDArray[np.int16],
    out: NDArray[np.int16],
    x0: int,
    y0: int,
    z0: int,
) -> None:
    """Fill `out`, (section, X, Z, Y) and all air so far, whose lowest cell is at x0, y0, z0."""
    lowest = highest = flooded = cells[0, 0, GROUND]
    for x in range(SECTION):
        for z in range(SECTION):
            lowest, highest = min(lowest, cells[x, z, GROUND]), max(highest, cells[x, z, GROUND])
            flooded = max(flooded, cells[x, z, LEVEL])
    for section in range(len(out)):
        chunk, floor = out[section], y0 + section * SECTION
        if floor <= max(highest, flooded):
            _lay_ground(traits, cells, chunk, floor)
        if traits["bedrock_level"] - SECTION < floor <= highest - 2:
            lay_ores(traits, cells, chunk, x0, floor, z0)
            carve_caves(traits, cells, chunk, x0, floor, z0)
        if floor + SECTION > lowest:
            _lay_islands_and_plants(traits, cells, chunk, floor)
    _grow_trees(traits, stamps, cells, trees, out, y0)
