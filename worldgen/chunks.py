"""Turns a column's plan into blocks."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import SECTION
from shared.kernels import kernel, thread_kernel
from worldgen.caves import carve_caves
from worldgen.noise import Boxed, Traits
from worldgen.ores import lay_ores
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
    STILL,
    TRUNK,
)

DEEP_ROCK_DEPTH, MANTLE_HEIGHT = 56, 96
_STRATUM = 3


@kernel
def _lay_ground(traits: Traits, cells: NDArray[np.int16], chunk: NDArray[np.int16], y0: int) -> None:
    """Everything from the bedrock up to the top of the sea. All heights here count from the chunk's floor."""
    bedrock, band, base = traits["bedrock_level"] - y0, traits["band_level"] - y0, traits["base"] - y0
    # What lies at each y, in the upper rock and in the mantle, is the same for the whole chunk.
    upper, lower = np.empty(SECTION, np.int16), np.empty(SECTION, np.int16)
    for y in range(SECTION):
        upper[y] = traits["strata"][(y0 + y) // _STRATUM % traits["stratum_count"]] if y >= base else traits["rock"]
        lower[y] = traits["bedrock"] if y <= bedrock else traits["band"] if y <= band else traits["mantle"]
    deep_rock, liquid, crust, air = traits["deep"], traits["liquid"], traits["crust"], np.int16(0)
    # Every loop below runs over a whole column and only selects, so it unrolls without a branch.
    for x in range(SECTION):
        for z in range(SECTION):
            ground, level = cells[x, z, GROUND] - y0, cells[x, z, LEVEL] - y0
            # The deeper layers echo the surface faintly. No chunk holds both soil and deep rock in one cell's column.
            swell = (ground - base) // 4
            rock, deep = ground - cells[x, z, SOIL_TOP], min(base - DEEP_ROCK_DEPTH + swell, ground - 24)
            if rock >= SECTION - 1:
                for y in range(SECTION):
                    chunk[x, z, y] = upper[y]
            elif ground >= 0 or level >= 0:
                soil = traits["covers"][cells[x, z, COVER], 1]
                above = liquid if level > ground else air
                for y in range(SECTION):
                    block = upper[y]
                    block = soil if y > rock else block
                    chunk[x, z, y] = above if y > ground else block
                if level > ground:
                    # Where there is a crust, a fall is frozen through.
                    still = cells[x, z, STILL] - y0
                    for y in range(SECTION):
                        chunk[x, z, y] = air if y > level else crust if y >= still else chunk[x, z, y]
                if rock < ground and 0 <= ground < SECTION:
                    chunk[x, z, ground] = traits["covers"][cells[x, z, COVER], 0]
            if deep >= 0:
                mantle = min(deep, band + MANTLE_HEIGHT + swell)
                for y in range(SECTION):
                    block = lower[y]
                    block = deep_rock if y > mantle else block
                    chunk[x, z, y] = upper[y] if y > deep else block


@kernel
def _lay_islands_and_plants(traits: Traits, cells: NDArray[np.int16], chunk: NDArray[np.int16], y0: int) -> None:
    for x in range(SECTION):
        for z in range(SECTION):
            top = cells[x, z, GROUND] - y0
            if cells[x, z, ISLAND_HIGH] != NOWHERE:
                top, cover = cells[x, z, ISLAND_HIGH] - y0, cells[x, z, ISLAND_COVER]
                for y in range(max(0, cells[x, z, ISLAND_LOW] - y0), min(top + 1, SECTION)):
                    chunk[x, z, y] = traits["rock"] if y < top - 2 else traits["covers"][cover, int(y < top)]
            if cells[x, z, PLANT] != 0 and 0 <= top + 1 < SECTION:
                chunk[x, z, top + 1] = cells[x, z, PLANT]


@kernel
def _grow_trees(
    traits: Traits,
    stamps: NDArray[np.int8],
    cells: NDArray[np.int16],
    trees: NDArray[np.int16],
    out: NDArray[np.int16],
    y0: int,
) -> None:
    """out: (section, X, Z, Y), from y0 up. A trunk displaces leaves and plants, never ground or a fall."""
    for tree in range(len(trees)):
        for n in range(traits["stamp_starts"][trees[tree, 3]], traits["stamp_starts"][trees[tree, 3] + 1]):
            x, y, z = trees[tree, 0] + stamps[n, 0], trees[tree, 1] + stamps[n, 1], trees[tree, 2] + stamps[n, 2]
            if not (0 <= x < SECTION and 0 <= z < SECTION and 0 <= y - y0 < len(out) * SECTION):
                continue
            if y <= cells[x, z, GROUND] or cells[x, z, ISLAND_LOW] <= y <= cells[x, z, ISLAND_HIGH]:
                continue
            if cells[x, z, STILL] < y <= cells[x, z, LEVEL]:
                continue
            section, height = (y - y0) // SECTION, (y - y0) % SECTION
            if stamps[n, 3] == TRUNK:
                out[section, x, z, height] = traits["trunk"]
            elif out[section, x, z, height] == 0:
                out[section, x, z, height] = traits["leaves"]


@thread_kernel
def fill_sections(
    boxed: Boxed,
    stamps: NDArray[np.int8],
    cells: NDArray[np.int16],
    trees: NDArray[np.int16],
    out: NDArray[np.int16],
    x0: int,
    y0: int,
    z0: int,
) -> None:
    """Fill `out`, (section, X, Z, Y) and all air so far, whose lowest cell is at x0, y0, z0."""
    traits: Traits = boxed[0]
    lowest = highest = flooded = cells[0, 0, GROUND]
    for x in range(SECTION):
        for z in range(SECTION):
            lowest, highest = min(lowest, cells[x, z, GROUND]), max(highest, cells[x, z, GROUND])
            flooded = max(flooded, cells[x, z, LEVEL])
    for section in range(len(out)):
        chunk, floor = out[section], y0 + section * SECTION
        if floor <= max(highest, flooded):
            _lay_ground(traits, cells, chunk, floor)
        if traits["band_level"] - SECTION < floor <= highest - 2:
            lay_ores(traits, cells, chunk, x0, floor, z0)
            carve_caves(traits, cells, chunk, x0, floor, z0)
        if floor + SECTION > lowest:
            _lay_islands_and_plants(traits, cells, chunk, floor)
    _grow_trees(traits, stamps, cells, trees, out, y0)
