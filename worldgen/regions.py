"""Divides a body into regions, and finds each one's river and cave mouths when a column of it is first planned."""

import math

import numpy as np

from shared.geometry import SECTION, Torus
from shared.kernels import kernel, thread_kernel
from worldgen.caves import carve_caves
from worldgen.courses import find_course, is_taken, land_height
from worldgen.dice import Dice
from worldgen.land import land_heights
from worldgen.mouths import MOUTH_REACH
from worldgen.noise import Boxed, Ints, Traits, fraction, hash_cell, mix
from worldgen.pads import height_range
from worldgen.ponds import POND_REACH
from worldgen.rivers import RIVER_REACH, lies_near
from worldgen.surface import FIELDS, MARGIN, ROOF

REGION_COLUMNS = 32
_BORDER = MOUTH_REACH + 2 * POND_REACH + MARGIN + 4
"""Kept free, so that no column sees another region's river or mouths, nor any pond that has made way for them."""
_SHALLOWEST, _DEEPEST = 5, 11
"""Of the cave floor that a mouth leads down to."""


class Regions:
    """Threads may share one: two that ask for a new region at once get equal answers."""

    def __init__(self, boxed: Boxed, torus: Torus, dice: Dice) -> None:
        self._boxed, self._salt = boxed, dice.bits(32)
        # The grid is shifted, or no river would ever cross a seam.
        self._axes = [(count, max(1, count // REGION_COLUMNS), dice.integer(0, count - 1)) for count in torus.columns]
        self._across, self._deep = (
            [(n + shift) % count * parts // count for n in range(count)] for count, parts, shift in self._axes
        )
        self._found: dict[tuple[int, int], tuple[Ints, Ints]] = {}

    def features(self, cx: int, cz: int) -> tuple[Ints, Ints]:
        """The river and the mouths of a column's region."""
        key = self._across[cx % len(self._across)], self._deep[cz % len(self._deep)]
        if (found := self._found.get(key)) is None:
            box = [
                (-(-(n + side) * count // parts) - shift) * SECTION + (-_BORDER if side else _BORDER)
                for side in (0, 1)
                for n, (count, parts, shift) in zip(key, self._axes, strict=True)
            ]
            found = self._found[key] = _survey_region(self._boxed, np.array(box, np.int64), self._salt)
        return found


@kernel
def _find_cave(traits: Traits, x0: int, z0: int, mouth: Ints) -> bool:
    """Look under one column for a cave that one could walk into from the downhill side, and describe it in `mouth`."""
    heights = land_heights(traits, x0, z0, SECTION)
    low, high = height_range(heights)
    if low < traits["sea_level"] + 2 or high < traits["sea_level"] + 2 + _SHALLOWEST:
        return False
    cells = np.zeros((SECTION, SECTION, FIELDS), np.int16)
    for x in range(SECTION):
        for z in range(SECTION):
            cells[x, z, ROOF] = math.floor(heights[x, z]) - 2
    y0 = (math.floor(low + high) // 2 - _SHALLOWEST) // SECTION * SECTION
    rock = np.ones((SECTION, SECTION, SECTION), np.int16)
    carve_caves(traits, cells, rock, x0 % traits["width"], y0, z0 % traits["depth"])

    lowest, out_x, out_z = math.inf, 0, 0
    for dx, dz in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        there = land_height(traits, x0 + 8 + 16 * dx, z0 + 8 + 16 * dz)
        if there < lowest:
            lowest, out_x, out_z = there, dx, dz
    if lowest < traits["sea_level"] + 2:
        return False
    for x in range(3, SECTION - 3):
        for z in range(3, SECTION - 3):
            ground = cells[x, z, ROOF] + 2 - y0
            least = max(0, max(ground - _DEEPEST, traits["sea_level"] + 2 - y0))
            for y in range(least, min(SECTION - 3, ground - _SHALLOWEST + 1)):
                filled = 0
                for inward in range(4):
                    for up in range(1, 4):
                        filled += rock[x - inward * out_x, z - inward * out_z, y + up]
                if rock[x, z, y] and not filled:
                    mouth[0], mouth[1], mouth[2], mouth[3], mouth[4] = x0 + x, z0 + z, y0 + y, out_x, out_z
                    return True
    return False


@thread_kernel
def _survey_region(boxed: Boxed, box: Ints, salt: int) -> tuple[Ints, Ints]:
    """box: the least x and z that a feature may have, then the greatest."""
    traits: Traits = boxed[0]
    bits = hash_cell(salt, box[0], box[1])
    river = find_course(traits, box, bits)
    mouths, count = np.zeros((traits["mouth_tries"], 5), np.int64), 0
    for _ in range(len(mouths)):
        bits = mix(bits + 1)
        x = (box[0] + SECTION + int((box[2] - box[0] - 2 * SECTION) * fraction(bits))) // SECTION * SECTION
        z = (box[1] + SECTION + int((box[3] - box[1] - 2 * SECTION) * fraction(bits >> 16))) // SECTION * SECTION
        reach = MOUTH_REACH + SECTION // 2
        free = not (
            is_taken(traits, x + 8, z + 8, reach)
            or lies_near(traits, river, x + 8, z + 8, reach + RIVER_REACH + 4)
            or lies_near(traits, mouths[:count], x + 8, z + 8, reach + MOUTH_REACH)
        )
        if free and _find_cave(traits, x, z, mouths[count]):
            count += 1
    return river.copy(), mouths[:count].copy()
