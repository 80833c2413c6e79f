"""Flies all rounds for one tick: fuses, guidance, gravity, the sweep against blocks and boxes, the move."""

import numpy as np

from shared.geometry import MAX_Y, MIN_Y, Point
from shared.kernels import inline_kernel, kernel
from world_shard.sim.arms.guidance_kernels import set_velocity, steer, velocity_of
from world_shard.sim.arms.layouts import FLYING, FUSED, GONE, LANDED, PIERCED, SPLIT, STRAYED, STRUCK, UNGUIDED
from world_shard.sim.arms.ray_kernels import along, length_of, scaled, spans_of, trace, way_between
from world_shard.sim.arms.target_kernels import (
    Spans,
    Wholes,
    first_hit,
    gather,
    is_life_near,
    middle_of,
    place_of,
    room_to_gather,
)
from world_shard.sim.entities import Records
from world_shard.sim.occupancy import FLUID, OPEN, UNLOADED, Cells, cell_of, probe, surface_under

TOP_SPEED, RANGE_BLOCKS = 128.0, 5_820
_GROWTH, _SHORT_OF, _RESTING_SPEED = 0.3, 0.01, 0.1
_SENSING_TICKS = 10
_STRAY_BLOCKS, _REMINDER_TICKS = 0.25, 20


@kernel
def _move(shot: np.void, way: Point, share: float, spans: Spans) -> None:
    x, y, z = along(place_of(shot), way, share)
    if not 0 <= x < spans[0]:
        x = x % spans[0] % spans[0]
    if not -spans[1] / 2 <= z < spans[1] / 2:
        z = (z + spans[1] / 2) % spans[1] % spans[1] - spans[1] / 2
    shot["x"], shot["y"], shot["z"] = x, y, z
    shot["travelled"] += length_of(way) * share
    shot["off_x"], shot["off_y"], shot["off_z"] = (
        shot["off_x"] - way[0] * share,
        shot["off_y"] - way[1] * share,
        shot["off_z"] - way[2] * share,
    )


@kernel
def _short_of(share: float, way: Point) -> float:
    """It stops in the open, so that what it sets off is not hidden in the block."""
    return max(share - _SHORT_OF / max(length_of(way), 1e-9), 0.0)


@kernel
def _limit_speed(shot: np.void) -> None:
    speed = length_of(velocity_of(shot))
    if speed > TOP_SPEED:
        set_velocity(shot, scaled(velocity_of(shot), TOP_SPEED / speed))


@kernel
def _by_the_clock(shot: np.void, spec: np.void) -> int:
    age = shot["age"]
    if 0 < spec["fuse_ticks"] < age or (shot["contact_age"] and 0 < spec["delay_ticks"] <= age - shot["contact_age"]):
        return FUSED
    if 0 < spec["split_ticks"] < age:
        return SPLIT
    is_lost = age > spec["life_ticks"] or shot["travelled"] > RANGE_BLOCKS or not MIN_Y <= shot["y"] < 2 * MAX_Y
    return GONE if is_lost else FLYING


@kernel
def _accelerate(shot: np.void, spec: np.void, is_wet: bool) -> None:
    shot["vy"] += spec["wet_gravity"] if is_wet else spec["gravity"]
    drag = spec["wet_drag"] if is_wet else 1.0
    across = drag * spec["drag_across"]
    set_velocity(shot, (shot["vx"] * across, shot["vy"] * drag * spec["drag_up"], shot["vz"] * across))
    _limit_speed(shot)


@kernel
def _bounce(shot: np.void, spec: np.void, cells: Cells) -> tuple[int, bool]:
    """With whether it lies on a floor."""
    left, is_lying = 1.0, False
    for _ in range(3):
        vx, vy, vz = velocity_of(shot)
        way = scaled((vx, vy, vz), left)
        share, code, axis = trace(cells, place_of(shot), way, False)
        if code == UNLOADED:
            return GONE, False
        _move(shot, way, 1.0 if code == OPEN else _short_of(share, way), spans_of(cells))
        if code == OPEN:
            break
        shot["contact_age"], left = shot["contact_age"] or shot["age"], left * (1 - share)
        if axis < 0:
            set_velocity(shot, (0.0, 0.0, 0.0))
            return FLYING, True
        if axis == 1 and vy < 0:
            is_lying = -vy * spec["bound"] < _RESTING_SPEED
            set_velocity(shot, (vx * spec["grip"], 0.0 if is_lying else -vy * spec["bound"], vz * spec["grip"]))
        else:
            back = -spec["bound"]
            set_velocity(
                shot, (vx * back if axis == 0 else vx, vy * back if axis == 1 else vy, vz * back if axis == 2 else vz)
            )
        _limit_speed(shot)
    return FLYING, is_lying


@kernel
def _passing(shot: np.void, target: np.void, box: np.void, way: Point, spans: Spans) -> float:
    """The share of its way at which it comes nearest to the middle of a box."""
    x, y, z = middle_of(target, box, way_between(place_of(shot), place_of(target), spans))
    return float((x * way[0] + y * way[1] + z * way[2]) / max(length_of(way) ** 2, 1e-9))


@inline_kernel
def _sweep(
    shot: np.void, spec: np.void, cells: Cells, targets: Records, boxes: Records, strips: Wholes, found: Wholes
) -> int:
    at, way, spans = place_of(shot), velocity_of(shot), spans_of(cells)
    free, code, _ = trace(cells, at, way, False)
    pierces = code > OPEN and shot["pierced"] < spec["piercing"]
    reach = 1.0 if pierces else free
    count = gather(strips, spans, at, way, max(spec["near_any"], _GROWTH), found)
    if count:
        share, slot, box = first_hit(targets, boxes, found, count, spans, shot, way, _GROWTH)
        if share <= reach:
            shot["target"], shot["factor"] = targets[slot]["handle"], boxes[box]["factor"]
            _move(shot, way, share, spans)
            return STRUCK
        if spec["near_any"]:
            share, slot, box = first_hit(targets, boxes, found, count, spans, shot, way, spec["near_any"])
            if share <= reach:  # it waits until it is passing, since it may yet hit
                share = max(share, _passing(shot, targets[slot], boxes[box], way, spans))
            if share <= reach:
                _move(shot, way, share, spans)
                return FUSED
    _move(shot, way, 1.0 if code == OPEN or pierces else _short_of(free, way), spans)
    if pierces:
        shot["pierced"] += 1
        shot["factor"] = 1 - free
        return PIERCED
    return FLYING if code == OPEN else GONE if code == UNLOADED else LANDED


@kernel
def _see_afresh(shot: np.void) -> None:
    shot["seen_vx"], shot["seen_vy"], shot["seen_vz"] = velocity_of(shot)
    shot["off_x"] = shot["off_y"] = shot["off_z"] = 0.0


@kernel
def _has_strayed(shot: np.void, spec: np.void) -> bool:
    """From where viewers draw it. They are also reminded of it now and then, for those who have come since."""
    shot["seen_vy"] += shot["gravity"]
    x, y, z = shot["off_x"] + shot["seen_vx"], shot["off_y"] + shot["seen_vy"], shot["off_z"] + shot["seen_vz"]
    shot["off_x"], shot["off_y"], shot["off_z"] = x, y, z
    if shot["age"] % _REMINDER_TICKS == 0 and not spec["is_slight"]:
        return True
    return bool(shot["age"] % 2 == 0 and x * x + y * y + z * z > _STRAY_BLOCKS**2)


@kernel
def fly(
    rounds: Records, specs: Records, cells: Cells, targets: Records, boxes: Records, strips: Wholes, events: Records
) -> tuple[int, int]:
    """Closes up `rounds` in order, and copies to `events` those that something has come of. Returns both counts.

    Once `events` is full the rest wait for the next tick. A PIERCED one's `factor` is how much of its last step lay
    beyond the block's face.
    """
    spans, found, kept, told = spans_of(cells), room_to_gather(strips), 0, 0
    for n in range(len(rounds)):
        shot = rounds[n]
        spec, outcome = specs[shot["ordnance"]], shot["outcome"]
        if told < len(events) and outcome != GONE:
            if shot["age"] == 0:
                _see_afresh(shot)
            shot["age"] += 1
            at, outcome, is_wet, is_lying = place_of(shot), _by_the_clock(shot, spec), False, False
            if outcome == FLYING:
                x, y, z = cell_of(at[0]), cell_of(at[1]), cell_of(at[2])
                is_wet = probe(cells, x, y, z) == FLUID
                if spec["altitude"] and at[1] - surface_under(cells, x, y, z) <= spec["altitude"]:
                    outcome = FUSED
                elif spec["near_living"] and shot["age"] % _SENSING_TICKS == 0:
                    count = gather(strips, spans, at, (0.0, 0.0, 0.0), spec["near_living"], found)
                    outcome = FUSED if is_life_near(targets, found, count, spans, shot, spec["near_living"]) else FLYING
                elif spec["guidance"] != UNGUIDED:
                    outcome = steer(shot, spec, targets, boxes, spans, is_wet)
            if outcome == FLYING:
                _accelerate(shot, spec, is_wet)
                if spec["bounces"]:
                    outcome, is_lying = _bounce(shot, spec, cells)
                else:
                    outcome = _sweep(shot, spec, cells, targets, boxes, strips, found)
                # What is only seen leaves room for what matters.
                if shot["shot"] and _has_strayed(shot, spec) and outcome == FLYING and told < len(events) // 4:
                    outcome = STRAYED
                    shot["gravity"] = 0.0 if is_lying else spec["wet_gravity"] if is_wet else spec["gravity"]
                    _see_afresh(shot)
        is_silent = not shot["shot"] and (outcome == GONE or (spec["is_inert"] and outcome not in (STRUCK, SPLIT)))
        if outcome != FLYING and not is_silent and told < len(events):
            events[told] = shot
            events[told]["outcome"], told = outcome, told + 1
        if outcome < GONE:
            if kept != n:
                rounds[kept] = shot
            kept += 1
    return kept, told
