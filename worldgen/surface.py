"""Plans a column from above: its ground, liquid, cover, islands, plants and trees."""

import math

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MIN_Y, SECTION
from shared.kernels import kernel, thread_kernel
from worldgen.land import ISLANDS, land_heights
from worldgen.mouths import FACE_REACH, dig_mouths
from worldgen.noise import Boxed, Floats, Ints, Traits, ease, fraction, hash_cell, lattice, mix, scatter, spread
from worldgen.pads import APRON_RADIUS, BLEND_RADIUS, FAR, PAD_RADIUS, level_pads
from worldgen.ponds import dig_ponds
from worldgen.rivers import carve_river, fall_top, lies_near
from worldgen.yards import level_yards

FIELDS = 10
GROUND, LEVEL, COVER, SOIL_TOP, ROOF, PLANT, ISLAND_LOW, ISLAND_HIGH, ISLAND_COVER, STILL = range(FIELDS)
"""What a plan holds for each cell of its column.

GROUND: the y of the topmost ground. LEVEL: the y of the topmost liquid, if that is above the ground.
STILL: the same without what falls in from a higher reach of a river.
COVER, ISLAND_COVER: a row of `traits["covers"]`. SOIL_TOP: how many blocks of cover lie on the rock.
ROOF: the highest y that a cave may reach. PLANT: a block or 0, on the island if there is one.
ISLAND_LOW, ISLAND_HIGH: a floating island's lowest and highest y, or NOWHERE.
"""
SHORE, SEA_FLOOR, CLIFF, PEAK, PAD_FLOOR = range(4, 9)
"""The rows of `traits["covers"]` that follow those of the four biomes."""
NOWHERE = MIN_Y - 1

TRUNK, LEAVES = 0, 1
TREE_REACH, TREE_VARIANTS = 6, 4
MARGIN = 8
"""How far a plan looks beyond its column: to the root of any tree that reaches in, and the slope round that root."""
_CLIFF_DROP = 3
_TREELESS = 9
"""Round a river's nodes, so that no root dams it."""


@kernel
def _biome(traits: Traits, climate: float, bits: int) -> int:
    """climate: the biome noise. bits: the cell's hash, which frays borders."""
    count: int = traits["biome_count"]
    return min(max(int((0.494 + 0.75 * climate + 0.012 * fraction(bits >> 16)) * count), 0), count - 1)


@kernel
def _choose_cover(traits: Traits, ground: int, level: int, drop: int, climate: float, bits: int) -> int:
    """drop: how far down the lowest neighbouring ground is."""
    if ground < level - 2:
        return SEA_FLOOR
    if drop >= _CLIFF_DROP and traits["has_cliffs"]:
        return CLIFF
    if ground <= level + traits["beach"]:
        return SHORE
    if ground + 3.0 * fraction(bits >> 16) >= traits["peak_level"]:
        return PEAK
    return _biome(traits, climate, bits)


@kernel
def _float_islands(traits: Traits, pads: Floats, floor: Ints, x0: int, z0: int) -> Ints:
    """The lowest and highest y of the island over each cell of a window, (2, X, Z). None hangs over a pad."""
    size = len(pads)
    out = np.full((2, size, size), NOWHERE, np.int64)
    if traits["landform"] != ISLANDS:
        return out
    form = spread(lattice(traits, traits["form"], x0, z0, size))
    lift = spread(lattice(traits, traits["lift"], x0, z0, size))
    crags = spread(lattice(traits, traits["lobes"], x0, z0, size))
    for x in range(size):
        for z in range(size):
            inland = (form[x, z] + 1.0) * ease((pads[x, z] - APRON_RADIUS) / (FAR - APRON_RADIUS)) - 1.3
            if inland > 0.0:
                height = traits["base"] + 70.0 + 22.0 * lift[x, z]
                keel = (14.0 * math.sqrt(inland) + 26.0 * inland) * max(0.3, 1.0 + 0.5 * crags[x, z])
                low, high = max(math.floor(height - keel), floor[x, z] + 8), math.floor(height + 8.0 * inland)
                if low <= high:
                    out[0, x, z], out[1, x, z] = low, high
    return out


@kernel
def _highest_cell(stamp: NDArray[np.int8], x: int, y: int, z: int) -> int:
    """The highest y that a tree rooted at x, y, z reaches inside the column, or NOWHERE."""
    for n in range(len(stamp)):
        if 0 <= x + stamp[n, 0] < SECTION and 0 <= z + stamp[n, 2] < SECTION:
            return y + int(stamp[n, 1])
    return NOWHERE


@kernel
def _lowest_beside(ground: Ints, x: int, z: int) -> int:
    lowest: int = min(min(ground[x - 1, z], ground[x + 1, z]), min(ground[x, z - 1], ground[x, z + 1]))
    return lowest


@thread_kernel
def plan_column(
    boxed: Boxed, stamps: NDArray[np.int8], river: Ints, mouths: Ints, x0: int, z0: int, size: int
) -> tuple[NDArray[np.int16], NDArray[np.int16], int, int, bool]:
    """Plan the column in the middle of a window that is MARGIN wider on each side.

    Returns its (X, Z, FIELDS) cells; its trees, as rows of x, y, z (from the column's corner) and stamp number; the y
    of its lowest ground; the y of its highest block; and whether a river is near.
    """
    traits: Traits = boxed[0]
    heights = land_heights(traits, x0, z0, size)
    levels = np.full((size, size), traits["sea_level"], np.int64)
    dig_ponds(traits, river, mouths, heights, levels, x0, z0)
    by_river = carve_river(traits, river, heights, levels, x0, z0)
    cuts = dig_mouths(traits, mouths, heights, x0, z0)
    by_mouth = lies_near(traits, mouths, x0 + size // 2, z0 + size // 2, SECTION + FACE_REACH)
    pads = level_pads(traits, heights, x0, z0)
    level_yards(traits, heights, pads, x0, z0)
    ground = np.empty((size, size), np.int64)
    for x in range(size):
        for z in range(size):
            ground[x, z] = math.floor(heights[x, z])
    islands = _float_islands(traits, pads, ground, x0, z0)
    climate = spread(lattice(traits, traits["climate"], x0, z0, size))
    salt, width, depth = traits["cell_salt"], traits["width"], traits["depth"]

    cells = np.empty((SECTION, SECTION, FIELDS), np.int16)
    lowest, highest = ground[MARGIN, MARGIN], NOWHERE
    for i in range(SECTION):
        for j in range(SECTION):
            x, z = i + MARGIN, j + MARGIN
            bits = hash_cell(salt, (x0 + MARGIN) % width + i, (z0 + MARGIN) % depth + j)
            y, level, beside = ground[x, z], levels[x, z], _lowest_beside(ground, x, z)
            cover = top_cover = _choose_cover(traits, y, level, max(y - beside, cuts[x, z]), climate[x, z], bits)
            if pads[x, z] <= PAD_RADIUS:
                cover = PAD_FLOOR
            cells[i, j, STILL] = level
            if by_river and level > y:
                level = fall_top(ground, levels, x, z)
            if by_mouth and beside > level and lies_near(traits, mouths, x0 + x, z0 + z, FACE_REACH):
                beside = y
            top = max(y, level)
            if islands[1, x, z] != NOWHERE:
                top, top_cover = islands[1, x, z], _biome(traits, climate[x, z], bits)
            plant = 0
            if top_cover < SHORE and pads[x, z] > APRON_RADIUS and fraction(bits) < traits["plant_chance"][top_cover]:
                plant = traits["plants"][top_cover, mix(bits) % traits["plants"].shape[1]]
            cells[i, j, GROUND], cells[i, j, LEVEL], cells[i, j, COVER] = y, level, cover
            cells[i, j, SOIL_TOP] = traits["cliff_depth"] if cover == CLIFF else 4
            # Below the neighbours' ground too, or a cave would open sideways into the sea.
            cells[i, j, ROOF] = min(y, beside) - (8 if pads[x, z] < BLEND_RADIUS else 2)
            cells[i, j, PLANT], cells[i, j, ISLAND_COVER] = plant, top_cover
            cells[i, j, ISLAND_LOW], cells[i, j, ISLAND_HIGH] = islands[0, x, z], islands[1, x, z]
            lowest, highest = min(lowest, y), max(highest, top + (plant != 0))

    roots = scatter(traits, traits["tree_grid"], x0 + MARGIN, z0 + MARGIN, size - 2 * MARGIN)
    trees = np.empty((len(roots), 4), np.int16)
    count = 0
    for n in range(len(roots)):
        x, z, bits = roots[n, 0] + MARGIN, roots[n, 1] + MARGIN, roots[n, 2]
        y, cell_bits = ground[x, z], hash_cell(salt, (x0 + x) % width, (z0 + z) % depth)
        drop = max(y - _lowest_beside(ground, x, z), cuts[x, z])
        cover = _choose_cover(traits, y, levels[x, z], drop, climate[x, z], cell_bits)
        if islands[1, x, z] != NOWHERE:
            y, cover = islands[1, x, z], _biome(traits, climate[x, z], cell_bits)
        if cover >= SHORE or pads[x, z] < APRON_RADIUS + 2 * TREE_REACH:
            continue
        if fraction(bits) >= traits["tree_chance"][cover]:
            continue
        if by_river and lies_near(traits, river, x0 + x, z0 + z, _TREELESS):
            continue
        stamp = traits["trees"][cover, (bits >> 16) % traits["trees"].shape[1]]
        first, end = traits["stamp_starts"][stamp], traits["stamp_starts"][stamp + 1]
        crown = _highest_cell(stamps[first:end], x - MARGIN, y + 1, z - MARGIN)
        if crown != NOWHERE:
            trees[count, 0], trees[count, 1], trees[count, 2], trees[count, 3] = x - MARGIN, y + 1, z - MARGIN, stamp
            count += 1
            highest = max(highest, crown)
    return cells, trees[:count], lowest, highest, by_river
