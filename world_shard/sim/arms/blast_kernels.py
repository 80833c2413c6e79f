"""Whom an explosion reaches, and which blocks."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import Point, Spot
from shared.kernels import kernel
from world_shard.sim.arms.ray_kernels import length_of, scaled, spans_of, way_between
from world_shard.sim.arms.target_kernels import Wholes, gather, middle_of, place_of, room_to_gather
from world_shard.sim.entities import Records
from world_shard.sim.life.stride_kernels import is_in_sight
from world_shard.sim.occupancy import OPEN, SOLID, UNLOADED, Cells, cell_of, probe

Floats = NDArray[np.float64]
STEP, STEP_COST, STRONGEST = 0.3, 0.225, 1.3
_GRID = 16


@kernel
def _share_in_view(cells: Cells, at: Point, middle: Point, box: np.void) -> float:
    """By the middles of the box's eighths."""
    seen, across, up = 0, min(box["width"], 8.0) / 4, min(box["height"], 8.0) / 4
    for n in range(8):
        x, y, z = (n & 1) * 2 - 1, (n & 2) - 1, (n & 4) // 2 - 1
        seen += is_in_sight(cells, at, (middle[0] + x * across, middle[1] + y * up, middle[2] + z * across))
    return seen / 8


@kernel
def find_victims(
    blasts: Floats, cells: Cells, targets: Records, boxes: Records, strips: Wholes, most: int
) -> tuple[int, Floats]:
    """blasts: (n, 4) of x, y, z and size. It begins no further one once `most` targets have been in range.

    Returns how many it has done, and (victims, 6): the blast, the handle, the exposure, and the unit way outward.
    A rig is as far away as the nearest of its origin and the middles of its further boxes.
    """
    spans, found = spans_of(cells), room_to_gather(strips)
    victims, count, tried, done = np.empty((most + len(targets), 6)), 0, 0, 0
    while done < len(blasts) and tried < most:
        at, radius = (blasts[done, 0], blasts[done, 1], blasts[done, 2]), 2 * blasts[done, 3]
        for n in range(gather(strips, spans, at, (0.0, 0.0, 0.0), radius, found)):
            target = targets[found[n]]
            origin = way_between(at, place_of(target), spans)
            gap, nearest = length_of(origin), target["first"]
            for k in range(target["first"] + 1, target["end"] if gap < radius + 2 * target["reach"] else 0):
                other = length_of(middle_of(target, boxes[k], origin))
                if other < gap:
                    gap, nearest = other, k
            if gap >= radius:
                continue
            middle, tried = middle_of(target, boxes[nearest], origin), tried + 1
            exposure = (1 - gap / radius) * _share_in_view(cells, at, middle, boxes[nearest])
            if exposure > 0:
                victims[count, 0], victims[count, 1], victims[count, 2] = done, target["handle"], exposure
                victims[count, 3], victims[count, 4], victims[count, 5] = scaled(
                    middle, 1 / max(length_of(middle), 1e-9)
                )
                count += 1
        done += 1
    return done, victims[:count]


@kernel
def cast_rays(
    cells: Cells, blocks: NDArray[np.uint16], corner: Spot, resistances: Floats, at: Point, strengths: Floats
) -> Wholes:
    """(cells, 4): x, y and z, not wrapped, of each block that breaks and each bit of air on a floor; and 1 for a block.

    blocks: (X, Y, Z, 4096), the ids in the chunks that the rays can reach, from the one at `corner`, as of the last
    commit. resistances: by id, negative for air and 0 for plants. strengths: one for each of the 1352 rays.
    """
    is_listed, ray = np.zeros(blocks.shape, np.bool_), 0
    reached = [(0, 0, 0, 0) for _ in range(0)]
    for n in range(_GRID**3):
        i, j, k = n >> 8, n >> 4 & 15, n & 15
        if 0 < i < _GRID - 1 and 0 < j < _GRID - 1 and 0 < k < _GRID - 1:
            continue
        way = i - 7.5, j - 7.5, k - 7.5
        (dx, dy, dz), strength, step, ray = scaled(way, STEP / length_of(way)), strengths[ray], 0, ray + 1
        while strength > 0:
            x, y, z = cell_of(at[0] + dx * step), cell_of(at[1] + dy * step), cell_of(at[2] + dz * step)
            place = (
                (x >> 4) - corner[0],
                (y >> 4) - corner[1],
                (z >> 4) - corner[2],
                (x & 15) << 8 | (z & 15) << 4 | y & 15,
            )
            code, resistance = probe(cells, x, y, z), resistances[blocks[place]]
            if code == UNLOADED or (code != OPEN and resistance < 0):  # a ship, or a block that is not yet stored
                break
            is_block = resistance >= 0 and (code != OPEN or resistance == 0)
            strength -= STEP * (resistance + 0.3) if is_block else 0.0
            if strength > 0 and not is_listed[place]:
                is_listed[place] = True
                if is_block or probe(cells, x, y - 1, z) == SOLID:
                    reached.append((x, y, z, int(is_block)))
            strength, step = strength - STEP_COST, step + 1
    listed = np.empty((len(reached), 4), np.int64)
    for n in range(len(reached)):
        listed[n, 0], listed[n, 1], listed[n, 2], listed[n, 3] = reached[n]
    return listed
