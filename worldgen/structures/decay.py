"""Turns what has been drawn into its ruin."""

from collections.abc import Sequence

import numpy as np

from worldgen.dice import Dice
from worldgen.sites import Marker
from worldgen.structures.canvas import UNTOUCHED, Canvas, Part

_PATCH = 3


def crumble(canvas: Canvas, dice: Dice, loot: Sequence[Marker]) -> None:
    """Only what rests on the ground is left, to a ragged height, and the loot can be walked up to."""
    across, deep, tall = canvas.cells.shape
    lost = np.array([True, *(part.block in canvas.fragile for part in canvas.parts)])
    rubble, moss = canvas.number(Part("cobbles", "slab")), canvas.number(Part("mossy_brick"))
    cells = canvas.cells[:, :, canvas.sunk :]
    cells[lost[cells]] = UNTOUCHED
    standing = np.cumprod(cells[:, :, 1:] != UNTOUCHED, axis=2).sum(axis=2).tolist()
    limits = [
        [dice.integer(1, min(tall // 2, 9) or 1) for _ in range(0, deep, _PATCH)] for _ in range(0, across, _PATCH)
    ]
    for x, z in np.ndindex(across, deep):
        height = min(standing[x][z], limits[x // _PATCH][z // _PATCH] + dice.integer(-1, 1))
        cells[x, z, height + 1 :] = UNTOUCHED
        if height and dice.chance(0.45):
            cells[x, z, dice.integer(1, height)] = moss
        elif not height and cells[x, z, 0] != UNTOUCHED:
            if dice.chance(0.3):
                cells[x, z, 0] = UNTOUCHED
            elif dice.chance(0.08):
                cells[x, z, 1:2] = rubble
    for marker in loot:
        cells[marker.x, marker.z, 1 : marker.y] = moss
        cells[marker.x, marker.z, marker.y + 1 :] = UNTOUCHED
