"""Looks through the terrain that a client holds for blocks of some kinds."""

import math
from collections.abc import Collection
from itertools import product

import numpy as np

from loadtest.client.blobs import chunk_of
from loadtest.client.terrain import Terrain
from shared.geometry import SECTION, Spot


def find_blocks(terrain: Terrain, blocks: Collection[int], around: Spot, within: float) -> list[Spot]:
    """Nearest first."""
    parts, reach = [np.empty((0, 3), np.int64)], math.ceil(within)
    for cx, section, cz in product(*(range(axis - reach >> 4, (axis + reach >> 4) + 1) for axis in around)):
        column = terrain.columns.get(terrain.torus.wrap_column(cx, cz))
        if column is None or (blob := column.blob(section)) is None:
            continue
        (palette, indices), edits = chunk_of(blob), column.edits.get(section, {})
        if any(cell.block in blocks for cell in (*palette, *edits.values())):
            is_wanted = np.array([cell.block in blocks for cell in palette]).take(indices)
            is_wanted[list(edits)] = [cell.block in blocks for cell in edits.values()]
            at = np.flatnonzero(is_wanted)
            parts.append(np.column_stack((at >> 8, at & 15, at >> 4 & 15)) + SECTION * np.array((cx, section, cz)))
    found = np.concatenate(parts)
    gaps = np.linalg.norm(found - around, axis=1)
    nearest = found[gaps.argsort(kind="stable")[: int((gaps <= within).sum())]]
    return [terrain.torus.wrap_spot(x, y, z) for x, y, z in nearest.tolist()]
