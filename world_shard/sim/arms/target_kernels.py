"""All that can be hit, by slot, and how to find it without looking at each.

The world is cut into strips of 16 blocks along x and along z, and each strip has a bit for every target that reaches
into it. What lies near a place is in one of its strips of each kind.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from shared.geometry import Point
from shared.kernels import inline_kernel, kernel
from world_shard.sim.arms.layouts import ANYWHERE, GROUNDED, PLAYERS, STRIPS
from world_shard.sim.arms.ray_kernels import (
    along,
    angles_of,
    entry,
    length_of,
    short_turn,
    spans_of,
    way_between,
)
from world_shard.sim.entities import ANIMAL, MACHINE, PLAYER, Records
from world_shard.sim.life.stride_kernels import is_in_sight
from world_shard.sim.occupancy import FLUID, Cells, cell_of, probe, surface_under
from world_shard.sim.vehicles.attitude_kernels import turned

Wholes = NDArray[np.int64]
Spans = tuple[float, float]
_GROUND_BLOCKS, _KEEL = 12, 0.3


@kernel
def _strips_over(low: float, high: float, span: float) -> tuple[int, int, int]:
    """The first, the one after the last, and how many go round the world."""
    first, around = cell_of(low / 16), int(span) >> 4
    return first, min(cell_of(high / 16) + 1, first + around), around


@kernel
def _set_up(target: np.void, build: np.void, at: Point, angles: Point) -> None:
    target["x"], target["y"], target["z"] = at
    target["sort"], target["first"], target["end"] = build["sort"], build["first"], build["end"]
    target["reach"], target["stealth"] = build["reach"], build["stealth"]
    target["is_solid"] = target["is_plain"] = build["end"] > build["first"]
    for n in range(3):
        axis = turned((1.0 * (n == 0), 1.0 * (n == 1), 1.0 * (n == 2)), angles[0], angles[1], angles[2])
        for k in range(3):
            target["axes"][3 * n + k] = axis[k]


@kernel
def survey(
    targets: Records, entities: tuple[Records, Records, Records], motion: Records, builds: Records, player_build: int
) -> None:
    """targets: zeroed. entities: records, suits, minds. builds: by chassis, then a player's, then by breed."""
    records, suits, minds = entities
    for slot in range(len(records)):
        record, target = records[slot], targets[slot]
        target["handle"], kind = record["handle"], record["kind"]
        if record["handle"] and kind in (PLAYER, ANIMAL, MACHINE):
            build = builds[player_build if kind == PLAYER else player_build + 1 + minds[slot]["breed"]]
            _set_up(target, build, (record["x"], record["y"], record["z"]), (0.0, 0.0, 0.0))
            target["is_plain"] = not suits[slot]["cloaked"]
    for row in range(len(motion)):
        body = motion[row]
        target, angles = targets[body["slot"]], (body["yaw"], body["pitch"], body["roll"])
        _set_up(target, builds[body["chassis"]], (body["x"], body["y"], body["z"]), angles)
        target["rig"], target["is_plain"] = target["handle"], target["is_solid"] and not body["is_wreck"]


@kernel
def mark_strips(targets: Records, spans: Spans) -> Wholes:
    """(axis, strip, word) -> 32 bits, one for each slot."""
    strips = np.zeros((2, STRIPS, len(targets) // 32 + 1), np.int64)
    for slot in range(len(targets)):
        target = targets[slot]
        for axis in range(2 if target["is_solid"] else 0):
            at = target["z"] if axis else target["x"]
            first, end, around = _strips_over(at - target["reach"], at + target["reach"], spans[axis])
            for strip in range(first, end):
                strips[axis, strip % around % STRIPS, slot >> 5] |= 1 << (slot & 31)
    return strips


@kernel
def gather(strips: Wholes, spans: Spans, at: Point, way: Point, margin: float, found: Wholes) -> int:
    """Puts into `found` the slots of all that may be within the margin of a way. Returns how many they are."""
    first_x, end_x, across = _strips_over(at[0] + min(way[0], 0) - margin, at[0] + max(way[0], 0) + margin, spans[0])
    first_z, end_z, deep = _strips_over(at[2] + min(way[2], 0) - margin, at[2] + max(way[2], 0) + margin, spans[1])
    words, count = strips.shape[2], 0
    by_x, by_z = len(found) - 2 * words, len(found) - words
    for word in range(by_x, len(found)):
        found[word] = 0
    for strip in range(first_x, end_x):
        row = strip % across % STRIPS
        for word in range(words):
            found[by_x + word] |= strips[0, row, word]
    for strip in range(first_z, end_z):
        row = strip % deep % STRIPS
        for word in range(words):
            found[by_z + word] |= strips[1, row, word]
    for word in range(words):
        bits = found[by_x + word] & found[by_z + word]
        while bits:
            found[count] = 32 * word + trailing_zeros(bits)
            bits, count = bits & (bits - 1), count + 1
    return count


@kernel
def room_to_gather(strips: Wholes) -> Wholes:
    """For every slot, and at its end for `gather` to work in."""
    return np.empty(34 * strips.shape[2], np.int64)


@kernel
def place_of(target: np.void) -> Point:
    return target["x"], target["y"], target["z"]


@kernel
def middle_of(target: np.void, box: np.void, origin: Point) -> Point:
    """Of one of its boxes, if the target were at that origin."""
    axes, x, y, z = target["axes"], box["x"], box["y"], box["z"]
    return (
        origin[0] + axes[0] * x + axes[3] * y + axes[6] * z,
        origin[1] + axes[1] * x + axes[4] * y + axes[7] * z,
        origin[2] + axes[2] * x + axes[5] * y + axes[8] * z,
    )


@inline_kernel
def is_own(target: np.void, shooter: int, rig: int) -> bool:
    return bool(target["handle"] == shooter or (rig != 0 and target["rig"] == rig))


@kernel
def first_hit(
    targets: Records, boxes: Records, found: Wholes, count: int, spans: Spans, shot: np.void, way: Point, margin: float
) -> tuple[float, int, int]:
    """The share of a round's way at which it meets a box that is grown by the margin, the target's slot and the box."""
    at, best, best_slot, best_box = (shot["x"], shot["y"], shot["z"]), np.inf, -1, -1
    for n in range(count):
        target = targets[found[n]]
        origin, reach = way_between(at, place_of(target), spans), target["reach"] + margin
        if is_own(target, shot["shooter"], shot["rig"]) or entry(origin, reach, reach, way) >= best:
            continue
        for k in range(target["first"], target["end"]):
            box = boxes[k]
            share = entry(middle_of(target, box, origin), box["width"] / 2 + margin, box["height"] / 2 + margin, way)
            if share < best:
                best, best_slot, best_box = share, found[n], k
    return best, best_slot, best_box


@kernel
def _stands(cells: Cells, at: Point, footing: int) -> bool:
    x, y, z = cell_of(at[0]), cell_of(at[1]), cell_of(at[2])
    ground = surface_under(cells, x, y, z)
    is_over_water = probe(cells, x, ground - 1, z) == FLUID
    if is_over_water and at[1] - _KEEL < ground:
        return False
    return (not is_over_water and at[1] - ground <= _GROUND_BLOCKS) == (footing == GROUNDED)


@kernel
def in_view(
    targets: Records,
    boxes: Records,
    cells: Cells,
    eye: Point,
    view: tuple[float, float],
    own: tuple[int, int],
    wanted: tuple[int, int, int],
    cone: tuple[float, float, float, float],
) -> Wholes:
    """The places in `targets` of those in sight, nearest to the middle of the view first.

    own: the handles of the viewer and their rig. wanted: a bit for each sort, a footing, and the most to find.
    cone: blocks and degrees, and the share of each that full stealth takes away.
    """
    spans, (sorts, footing, most) = spans_of(cells), wanted
    gaps, count = np.full(len(targets), np.inf), 0
    for n in range(len(targets)):
        target = targets[n]
        if not (target["is_plain"] and sorts >> target["sort"] & 1) or is_own(target, own[0], own[1]):
            continue
        way = middle_of(target, boxes[target["first"]], way_between(eye, place_of(target), spans))
        if length_of(way) < cone[0] * (1 - cone[2] * target["stealth"]):
            yaw, pitch = angles_of(way)
            gap = max(abs(short_turn(yaw - view[0])), abs(pitch - view[1]))
            if gap <= cone[1] * (1 - cone[3] * target["stealth"]):
                gaps[n], count = gap, count + 1
    found, seen = np.empty(min(count, most), np.int64), 0
    for _ in range(count):
        n = int(gaps.argmin())
        target, gaps[n] = targets[n], np.inf
        way = middle_of(target, boxes[target["first"]], way_between(eye, place_of(target), spans))
        if (footing == ANYWHERE or _stands(cells, place_of(target), footing)) and is_in_sight(cells, eye, way):
            found[seen], seen = n, seen + 1
            if seen == most:
                break
    return found[:seen]


@kernel
def is_life_near(targets: Records, found: Wholes, count: int, spans: Spans, shot: np.void, blocks: float) -> bool:
    for n in range(count):
        target = targets[found[n]]
        if target["sort"] >= PLAYERS and not is_own(target, shot["shooter"], shot["rig"]):
            waist = along(place_of(target), (0.0, 0.5, 0.0), target["reach"])
            if length_of(way_between((shot["x"], shot["y"], shot["z"]), waist, spans)) <= blocks:
                return True
    return False
