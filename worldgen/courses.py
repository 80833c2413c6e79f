"""Finds the course of a region's river, from a spring on high ground down to the sea or a pool."""

import math

import numpy as np

from shared.kernels import kernel
from worldgen.land import land_heights
from worldgen.noise import STEP, Ints, Traits, fraction, mix
from worldgen.pads import near_pad
from worldgen.rivers import LEVEL, POOL_RADIUS, RADIUS, RIVER_REACH, X, Z
from worldgen.yards import near_yard

_HEADINGS_X = np.array([8, 7, 6, 3, 0, -3, -6, -7, -8, -7, -6, -3, 0, 3, 6, 7])
_HEADINGS_Z = np.roll(_HEADINGS_X, 4)
_LEAST_NODES, _MOST_NODES = 12, 96
_PROBES, _TRIES = 6, 3
_DEEPEST_GORGE = 11
_NARROWEST, _WIDEST = 72, 345
"""Radii. Any narrower, and a diagonal stream would fall apart into cells that only meet at their corners."""


@kernel
def land_height(traits: Traits, x: int, z: int) -> float:
    """At the nearest lattice point."""
    height: float = land_heights(traits, (x + 2) // STEP * STEP, (z + 2) // STEP * STEP, STEP)[0, 0]
    return height


@kernel
def is_taken(traits: Traits, x: int, z: int, reach: int) -> bool:
    return near_pad(traits, x, z) or near_yard(traits, x, z, reach)


@kernel
def _distance(dx: int, dz: int) -> float:
    return math.sqrt(dx * dx + dz * dz)


@kernel
def _walk(traits: Traits, box: Ints, x: int, z: int, goal_x: int, goal_z: int, bits: int, nodes: Ints) -> int:
    """Fill `nodes` from x, z on, by the lowest ground that leads nearer to the goal. Returns how many there are."""
    sea, heading, height = traits["sea_level"], -1, land_height(traits, x, z)
    level, count, last_drop = math.floor(height) - 1, 0, 0
    for step in range(_MOST_NODES):
        left = _distance(goal_x - x, goal_z - z)
        if height - level > _DEEPEST_GORGE:
            if 8 * count > left:
                break
            # The longer way lies beyond this ridge, so the spring moves here.
            level, count, last_drop = math.floor(height) - 1, 0, 0
        lowered = max(math.floor(height) - 1, sea)
        if lowered < level:
            level, last_drop = lowered, count
        nodes[count, X], nodes[count, Z], nodes[count, LEVEL] = x, z, level
        count += 1
        if height < sea - 1 or (left < 12 and level == sea):
            return count
        # A leaning to one side and then the other makes it meander on flat land.
        lean = 1.1 * (fraction(mix(bits + step // 3)) - 0.5) + (0.45 if step // 3 % 2 else -0.45)
        best, chosen = math.inf, -1
        for turn in range(-2, 14 if heading < 0 else 3):
            towards = (heading + turn) % 16
            next_x, next_z = x + _HEADINGS_X[towards], z + _HEADINGS_Z[towards]
            gain = left - _distance(goal_x - next_x, goal_z - next_z)
            if gain < 1.0 or not (box[0] <= next_x < box[2] and box[1] <= next_z < box[3]):
                continue
            if is_taken(traits, next_x, next_z, RIVER_REACH + STEP):
                continue
            there = land_height(traits, next_x, next_z)
            cost = there - 0.22 * gain + (0.0 if heading < 0 else 0.25 * turn * turn - lean * turn)
            if cost < best:
                best, chosen, height = cost, towards, there
        if chosen < 0:
            break
        heading, x, z = chosen, x + _HEADINGS_X[chosen], z + _HEADINGS_Z[chosen]
    return min(count, last_drop + 2)


@kernel
def _shape(traits: Traits, nodes: Ints) -> None:
    """Widen it as it goes, and gather the steps of a steep stretch into falls."""
    last = len(nodes) - 1
    for n in range(last + 1):
        nodes[n, RADIUS] = _NARROWEST + (_WIDEST - _NARROWEST) * min(n, 26) // 26
    for n in range(1, last, 2):
        if min(nodes[n - 1, LEVEL] - nodes[n, LEVEL], nodes[n, LEVEL] - nodes[n + 1, LEVEL]) >= 2:
            nodes[n, LEVEL] = nodes[n + 1, LEVEL]
    if land_height(traits, nodes[last, X], nodes[last, Z]) >= traits["sea_level"]:
        nodes[last, RADIUS] = POOL_RADIUS


@kernel
def find_course(traits: Traits, box: Ints, bits: int) -> Ints:
    """A river's nodes, as in `worldgen.rivers`, or none. All lie in `box`: the least x and z, then the greatest."""
    nodes = np.zeros((_MOST_NODES, 4), np.int64)
    if fraction(bits) >= traits["river_chance"]:
        return nodes[:0]
    count = _PROBES * _PROBES
    xs, zs, heights, goal = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count), 0
    for n in range(count):
        jitter = mix(bits + n)
        xs[n] = box[0] + int((box[2] - box[0]) * (n // _PROBES + fraction(jitter)) / _PROBES)
        zs[n] = box[1] + int((box[3] - box[1]) * (n % _PROBES + fraction(jitter >> 16)) / _PROBES)
        heights[n] = land_height(traits, xs[n], zs[n])
        if heights[n] < heights[goal]:
            goal = n
    for _ in range(_TRIES):
        best, spring = -math.inf, -1
        for n in range(count):
            far = _distance(xs[n] - xs[goal], zs[n] - zs[goal])
            promising = far > 8 * _LEAST_NODES and heights[n] > traits["sea_level"] + 3
            if promising and heights[n] + 0.08 * far > best and not is_taken(traits, xs[n], zs[n], RIVER_REACH + STEP):
                best, spring = heights[n] + 0.08 * far, n
        if spring < 0:
            break
        length = _walk(traits, box, xs[spring], zs[spring], xs[goal], zs[goal], bits, nodes)
        if length >= _LEAST_NODES:
            _shape(traits, nodes[:length])
            return nodes[:length]
        heights[spring] = -math.inf
    return nodes[:0]
