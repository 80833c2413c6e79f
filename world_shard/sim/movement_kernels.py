"""Checks moves in bulk against speed, solid blocks and gravity.

The checks are looser than a client's physics, so that an honest player is not snapped back: a body is its centre line,
a way is clear if any plausible path is, and time not used for moving can be used later, up to CREDIT_S.
"""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MAX_Y, MIN_Y
from shared.kernels import inline_kernel, kernel
from world_shard.sim.entities import Records
from world_shard.sim.occupancy import FLUID, OPEN, PARTIAL, SOLID, UNLOADED, Cells, cell_of, probe

TAKEN, TOO_FAST, BLOCKED, CANNOT_FLY, OUT_OF_BOUNDS, STALLED, LANDED = range(7)
"""The last is taken too, and has ended a hard fall."""
SAFE_SPEED = 14.0
CREDIT_S = 2.0
"""The lag spike that an honest client survives. It is also how long a move may wait for terrain to load."""
_MARGIN = 1.1
_KNEES, _EYES = 0.3, 1.5
_STEP = 0.4
_CEILING = MAX_Y + 32
_JUMP_SLACK, _FOOT_REACH = 0.6, 0.45
_LEDGE_REACH = 0.7
"""A step that was touched between two moves is this near to one of them."""
_AXIS_ORDERS = ((1, 0, 2), (0, 2, 1), (1, 2, 0), (2, 0, 1), (0, 1, 2), (2, 1, 0))

Vector = tuple[float, float, float]


@kernel
def _obstacle(cells: Cells, x: float, y: float, z: float, start: Vector) -> int:
    """SOLID, OPEN or UNLOADED for a body here. The cells that it starts in do not count: it may be built into them."""
    cell_x, cell_z = cell_of(x), cell_of(z)
    at_start = cell_x == cell_of(start[0]) and cell_z == cell_of(start[2])
    for cell_y in range(cell_of(y + _KNEES), cell_of(y + _EYES) + 1):
        if not (at_start and cell_of(start[1] + _KNEES) <= cell_y <= cell_of(start[1] + _EYES)):
            found = probe(cells, cell_x, cell_y, cell_z)
            if found in (SOLID, UNLOADED):
                return found
    return OPEN


@kernel
def _is_clear(cells: Cells, origin: Vector, way: Vector, start: Vector) -> bool:
    steps = int(max(abs(way[0]), abs(way[1]), abs(way[2])) / _STEP) + 1
    for step in range(1, steps + 1):
        share = step / steps
        x, y, z = origin[0] + way[0] * share, origin[1] + way[1] * share, origin[2] + way[2] * share
        if _obstacle(cells, x, y, z, start):
            return False
    return True


@kernel
def _has_path(cells: Cells, start: Vector, way: Vector) -> bool:
    """Straight, or axis by axis: between two reports a player may have rounded a corner or stepped up."""
    if _is_clear(cells, start, way, start):
        return True
    for order in _AXIS_ORDERS:
        here, clear = start, True
        for axis in order:
            leg = (way[0] * (axis == 0), way[1] * (axis == 1), way[2] * (axis == 2))
            clear = clear and _is_clear(cells, here, leg, start)
            here = (here[0] + leg[0], here[1] + leg[1], here[2] + leg[2])
        if clear:
            return True
    return False


@kernel
def _footing(cells: Cells, x: float, y: float, z: float) -> float:
    """The top of what a body stands on, swims in or has just left; minus infinity in mid-air."""
    for cell_y in range(cell_of(y), cell_of(y - 1.0) - 1, -1):
        for cell_x in range(cell_of(x - _FOOT_REACH), cell_of(x + _FOOT_REACH) + 1):
            for cell_z in range(cell_of(z - _FOOT_REACH), cell_of(z + _FOOT_REACH) + 1):
                if probe(cells, cell_x, cell_y, cell_z) != OPEN:
                    return float(cell_y + 1)
    return -np.inf


@kernel
def _is_by_ledge(cells: Cells, x: float, y: float, z: float, reach: float, deepest_y: int) -> bool:
    """Whether something that could be stood on is near. A wall is not."""
    for cell_y in range(deepest_y, cell_of(y) + 1):
        for cell_x in range(cell_of(x - reach), cell_of(x + reach) + 1):
            for cell_z in range(cell_of(z - reach), cell_of(z + reach) + 1):
                found = probe(cells, cell_x, cell_y, cell_z)
                if found not in (OPEN, FLUID) and probe(cells, cell_x, cell_y + 1, cell_z) != SOLID:
                    return True
    return False


@kernel
def _follow_fall(body: np.void, cells: Cells, x: float, y: float, z: float, safe_height: float) -> bool:
    """Call before the body is put there. Returns whether a hard fall has ended, whose height is then in `fell`."""
    height, is_over = body["peak_y"] - body["y"], True
    if y < body["y"]:
        at_feet, height = probe(cells, cell_of(x), cell_of(y), cell_of(z)), body["peak_y"] - y
        if at_feet == FLUID:
            height = 0.0
        elif height <= safe_height:  # running downhill is many small falls
            is_over = _is_by_ledge(cells, x, y, z, _LEDGE_REACH, cell_of(y) - 1)
        elif at_feet != PARTIAL:
            is_over = y % 1 < 0.01 and _is_by_ledge(cells, x, y, z, _FOOT_REACH, cell_of(y) - 1)
    body["peak_y"] = y if is_over else max(body["peak_y"], y)
    if not (is_over and height > safe_height):
        return False
    body["fell"] = height
    return True


@inline_kernel
def _highest(footing_y: float, airborne_s: float, jump_speed: float, gravity: float) -> float:
    """How high a jump can still be, given the benefit of CREDIT_S of lag."""
    falling_s = max(airborne_s - jump_speed / gravity - CREDIT_S, 0.0)
    # Half the true fall, which stays under any client's terminal speed for all the height of a world.
    return footing_y + jump_speed**2 / (2 * gravity) + _JUMP_SLACK - min(gravity * falling_s / 4, 25.0) * falling_s


@kernel
def apply_moves(
    records: Records, moves: Records, cells: Cells, limits: Vector, now_s: float, tick: int
) -> NDArray[np.uint8]:
    """Take each move, in order, that its player could have made. Returns a verdict for each; TAKEN if ignored.

    limits: the speeds of a jump and of a fall in blocks a second, and gravity in blocks a second squared.
    """
    width, depth = 16.0 * cells[0].shape[0], 16.0 * cells[0].shape[1]
    verdicts, (jump_speed, fall_speed, gravity) = np.zeros(len(moves), np.uint8), limits
    for n in range(len(moves)):
        move = moves[n]
        slot = move["handle"] & 0xFFFF
        if slot >= len(records):
            continue
        body = records[slot]
        if body["handle"] != move["handle"] or body["frozen"] or body["snaps"] != move["snaps"]:
            continue

        start = (body["x"], body["y"], body["z"])
        dx = (move["x"] - start[0] + width / 2) % width - width / 2
        dz = (move["z"] - start[2] + depth / 2) % depth - depth / 2
        x, y, z = start[0] + dx, move["y"], start[2] + dz
        dy = y - start[1]
        across, speed, flies = np.hypot(dx, dz), float(body["speed"]), body["flies"] or now_s < body["jet_until_s"]
        costs_s = (across / speed, max(dy, 0.0) / max(jump_speed, speed), max(-dy, 0.0) / fall_speed)
        if body["floats"]:
            across = np.hypot(across, dy)
            costs_s = (across / speed, 0.0, 0.0)
        credit_s, earned_s = body["credit_s"], (now_s - body["checked_s"]) * _MARGIN
        body["checked_s"] = now_s
        for k in range(3):
            credit_s[k] = max(credit_s[k], min(credit_s[k] + earned_s, CREDIT_S))

        verdict, obstacle = TAKEN, _obstacle(cells, x, y, z, start)
        footing_y = y if flies else _footing(cells, x, y, z)
        if not MIN_Y <= y <= _CEILING:
            verdict = OUT_OF_BOUNDS
        elif costs_s[0] > credit_s[0] or costs_s[1] > credit_s[1] or costs_s[2] > credit_s[2]:
            verdict = TOO_FAST
        elif obstacle == UNLOADED:
            body["stalled_s"] = min(body["stalled_s"], now_s)
            verdict = STALLED if now_s - body["stalled_s"] < CREDIT_S else BLOCKED
        elif obstacle or not (body["adrift"] or _has_path(cells, start, (dx, dy, dz))):
            verdict = BLOCKED
        elif footing_y == -np.inf and not body["adrift"]:
            highest = _highest(body["footing_y"], now_s - body["footing_s"], max(jump_speed, speed), gravity)
            # Falling is always allowed, or one who has been snapped back in mid-air could never come down.
            if y > highest and dy >= 0:
                verdict = CANNOT_FLY

        verdicts[n] = verdict
        if verdict != STALLED:
            body["stalled_s"] = np.inf
        if verdict == STALLED or (verdict == TAKEN and flies):
            body["peak_y"] = -np.inf
        elif verdict == TAKEN and _follow_fall(body, cells, x, y, z, SAFE_SPEED**2 / (2 * gravity)):
            verdicts[n] = LANDED
        if verdict == TAKEN:
            body["travelled"] += across
            if footing_y > -np.inf or body["adrift"]:
                body["footing_y"], body["footing_s"] = footing_y if footing_y > -np.inf else y, now_s
            for k in range(3):
                credit_s[k] = min(credit_s[k] - costs_s[k], CREDIT_S)
            # From the move's own figures, which adding the short way to the start would round.
            body["x"], body["y"] = move["x"] % width % width, y
            inside = -depth / 2 <= move["z"] < depth / 2
            body["z"] = move["z"] if inside else (move["z"] + depth / 2) % depth % depth - depth / 2
            body["yaw"], body["pitch"] = move["yaw"], move["pitch"]
            body["moved_tick"], body["unsaved"], body["adrift"] = tick, True, False
        elif verdict != STALLED:
            body["snaps"] += 1
    return verdicts
