"""What a rig's hull runs into: other hulls, whoever is on foot, and blocks that give way."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import Point
from shared.kernels import inline_kernel, kernel
from shared.packs.hit_boxes import ORIGIN_HEIGHT
from world_shard.sim.entities import MACHINE, Records
from world_shard.sim.occupancy import FLUID, OPEN, UNLOADED, Cells, probe
from world_shard.sim.vehicles.attitude_kernels import turned
from world_shard.sim.vehicles.chassis import TANK
from world_shard.sim.vehicles.contact_kernels import holds, slide

Floats = NDArray[np.float64]
Hulls = tuple[Floats, NDArray[np.int64], Floats]
"""All types' boxes, as (box, 5) of x, y, z, half width and half height; by chassis, where its own begin, with one more
entry for the end; and by chassis, how far they reach."""
RAMMING_SPEED = 0.05
_MOST_FOUND = 512
_MOST_PUSH = 0.5


@inline_kernel
def _apart(one: float, other: float, span: float) -> float:
    return (other - one + span / 2) % span - span / 2


@kernel
def shove(body: np.void, chassis: np.void, cells: Cells, way: Point) -> None:
    """As far as the terrain lets it."""
    dx, dy, dz = slide(cells, (body["x"], body["y"], body["z"]), chassis, way)
    width, depth = 16.0 * cells[0].shape[0], 16.0 * cells[0].shape[1]
    body["x"], body["y"] = (body["x"] + dx) % width % width, body["y"] + dy
    body["z"] = (body["z"] + dz + depth / 2) % depth % depth - depth / 2


@kernel
def has_room(chassis: np.void, cells: Cells, at: Point) -> bool:
    half, floor = chassis["width"] / 2, at[1] - ORIGIN_HEIGHT
    low, high = (at[0] - half, floor, at[2] - half), (at[0] + half, floor + chassis["height"], at[2] + half)
    return not holds(cells, low, high, False)


@kernel
def _boxes_near(body: np.void, hulls: Hulls, origin: Point, other: Point, reach: float) -> Floats:
    """Its boxes as they lie from `origin`, without those that are beyond the reach of `other`."""
    own = hulls[0][hulls[1][body["chassis"]] : hulls[1][body["chassis"] + 1]]
    angles = body["yaw"], body["pitch"], body["roll"]
    left, up, nose = (
        turned((1.0, 0.0, 0.0), *angles),
        turned((0.0, 1.0, 0.0), *angles),
        turned((0.0, 0.0, 1.0), *angles),
    )
    found, count = np.empty((len(own), 5)), 0
    for box in own:
        is_near = True
        for axis in range(3):
            found[count, axis] = origin[axis] + box[0] * left[axis] + box[1] * up[axis] + box[2] * nose[axis]
            is_near &= abs(found[count, axis] - other[axis]) < reach + box[4 if axis == 1 else 3]
        found[count, 3], found[count, 4] = box[3], box[4]
        count += is_near
    return found[:count]


@kernel
def _overlap(mine: Floats, theirs: Floats, drift: Point) -> tuple[int, float]:
    """The axis along which the first came in last, and the signed way out; which is 0 if they do not touch.

    drift: its velocity, as the other sees it.
    """
    ways = np.zeros((3, 2))
    for a in range(len(mine)):
        for b in range(len(theirs)):
            wide, high = mine[a, 3] + theirs[b, 3], mine[a, 4] + theirs[b, 4]
            gaps = mine[a, 0] - theirs[b, 0], mine[a, 1] - theirs[b, 1], mine[a, 2] - theirs[b, 2]
            if abs(gaps[0]) < wide and abs(gaps[1]) < high and abs(gaps[2]) < wide:
                for axis in range(3):
                    size = high if axis == 1 else wide
                    ways[axis, 0], ways[axis, 1] = (
                        max(ways[axis, 0], size - gaps[axis]),
                        max(ways[axis, 1], size + gaps[axis]),
                    )
    ticks = np.empty((3, 2))
    for axis in range(3):
        for side in range(2):
            ticks[axis, side] = ways[axis, side] / (max(drift[axis] * (2 * side - 1), 0.0) + RAMMING_SPEED)
    best = int(ticks.argmin())
    return best // 2, ways[best // 2, best % 2] * (1 - 2 * (best % 2))


@kernel
def _give_way(body: np.void, chassis: np.void, cells: Cells, axis: int, way: float, speed: float) -> None:
    way = min(max(way, -_MOST_PUSH), _MOST_PUSH)
    shove(body, chassis, cells, (way * (axis == 0), way * (axis == 1), way * (axis == 2)))
    body["vx"], body["vy"] = body["vx"] + speed * (axis == 0), body["vy"] + speed * (axis == 1)
    body["vz"] += speed * (axis == 2)


@kernel
def collide(bodies: Records, types: Records, hulls: Hulls, cells: Cells) -> Floats:
    """Part the hulls that overlap. One that is held does not budge. Returns (pair, 3) of rows and closing speed."""
    width, depth = 16.0 * cells[0].shape[0], 16.0 * cells[0].shape[1]
    found, count = np.empty((_MOST_FOUND, 3)), 0
    for n in range(len(bodies)):
        one, is_passing = bodies[n], False
        for m in range(0 if one["is_held"] else len(bodies)):
            other = bodies[m]
            reaches = hulls[2][one["chassis"]], hulls[2][other["chassis"]]
            if m == n or other["is_racked"] or abs(other["y"] - one["y"]) > reaches[0] + reaches[1]:
                continue
            there = _apart(one["x"], other["x"], width), other["y"] - one["y"], _apart(one["z"], other["z"], depth)
            passes = one["passes"] == other["slot"] + 1
            is_settled = other["passes"] == one["slot"] + 1 or (m < n and not other["is_held"])
            if (is_settled and not passes) or np.hypot(there[0], there[2]) > reaches[0] + reaches[1]:
                continue
            here = 0.0, 0.0, 0.0
            mine, theirs = (
                _boxes_near(one, hulls, here, there, reaches[1]),
                _boxes_near(other, hulls, there, here, reaches[0]),
            )
            moves = not other["is_held"]
            drift = one["vx"] - other["vx"] * moves, one["vy"] - other["vy"] * moves, one["vz"] - other["vz"] * moves
            axis, way = _overlap(mine, theirs, drift)
            is_passing |= passes and way != 0
            if way == 0 or passes:
                continue
            closing, share = max(-np.sign(way) * drift[axis], 0.0), 0.5 if moves else 1.0
            _give_way(one, types[one["chassis"]], cells, axis, way * share, np.sign(way) * closing * share)
            _give_way(
                other, types[other["chassis"]], cells, axis, way * (share - 1), np.sign(way) * closing * (share - 1)
            )
            if closing > RAMMING_SPEED and count < _MOST_FOUND:
                found[count, 0], found[count, 1], found[count, 2], count = n, m, closing, count + 1
        if not (one["is_held"] or is_passing):
            one["passes"] = 0
    return found[:count]


@inline_kernel
def _is_ramming(body: np.void, chassis: np.void) -> bool:
    return bool(chassis["kind"] == TANK and not body["is_held"] and np.hypot(body["vx"], body["vz"]) > RAMMING_SPEED)


@kernel
def run_over(bodies: Records, types: Records, records: Records, width: int, depth: int) -> NDArray[np.int64]:
    """(pair, 2) of the row of a moving tank and the slot of a player or a creature in its main box."""
    found, count = np.empty((_MOST_FOUND, 2), np.int64), 0
    for n in range(len(bodies)):
        body, chassis = bodies[n], types[bodies[n]["chassis"]]
        reach, floor = chassis["width"] / 2 + 0.5, body["y"] - ORIGIN_HEIGHT
        for slot in range(len(records) if _is_ramming(body, chassis) else 0):
            record = records[slot]
            if record["handle"] and record["kind"] <= MACHINE and floor - 1.8 < record["y"] < floor + chassis["height"]:
                gap = max(abs(_apart(body["x"], record["x"], width)), abs(_apart(body["z"], record["z"], depth)))
                if gap < reach and count < _MOST_FOUND:
                    found[count, 0], found[count, 1], count = n, slot, count + 1
    return found[:count]


@kernel
def cells_ahead(bodies: Records, types: Records, cells: Cells, tick: int) -> NDArray[np.int64]:
    """(cell, 4) of row, x, y and z: what stands in the way of a driven tank, and the cells on the floor before it."""
    found, count = np.empty((_MOST_FOUND, 4), np.int64), 0
    for turn in range(len(bodies)):
        n = (turn + tick) % len(bodies)
        body, chassis = bodies[n], types[bodies[n]["chassis"]]
        if (
            chassis["kind"] != TANK
            or body["is_held"]
            or not body["is_piloted"]
            or body["throttle"] + body["reverse"] < 0.05
        ):
            continue
        half, floor = chassis["width"] / 2 + 0.2, int(np.floor(body["y"] - ORIGIN_HEIGHT + 0.01))
        x, z = body["x"] + 2 * body["vx"], body["z"] + 2 * body["vz"]
        for cx in range(int(np.floor(x - half)), int(np.floor(x + half)) + 1):
            for cz in range(int(np.floor(z - half)), int(np.floor(z + half)) + 1):
                for cy in range(floor, floor + int(chassis["height"]) + 2):
                    code = probe(cells, cx, cy, cz)
                    is_swept = cy == floor and code == OPEN and (tick + cx + cz) % 4 == 0 and _is_ramming(body, chassis)
                    if (is_swept or code not in (OPEN, FLUID, UNLOADED)) and count < _MOST_FOUND:
                        found[count, 0], found[count, 1], found[count, 2], found[count, 3] = n, cx, cy, cz
                        count += 1
    return found[:count]
