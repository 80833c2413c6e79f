"""How missiles and torpedoes steer."""

import numpy as np

from shared.geometry import Point
from shared.kernels import kernel
from world_shard.sim.arms.layouts import (
    CLIMB_TICKS,
    DIVING,
    FLYING,
    FUSED,
    GONE,
    HEADING,
    LEVEL_TICKS,
    RUNNING,
    SEEKING,
    SPLIT,
    WIRED,
)
from world_shard.sim.arms.ray_kernels import along, heading, length_of, scaled, way_between
from world_shard.sim.arms.target_kernels import Spans, middle_of, place_of
from world_shard.sim.entities import Records

_SLOT_MASK = 0xFFFF
_FLARE_BLOCKS, _CLIMB_BLOCKS = 60, 150
_LOFT_TICKS, _LOFT_BLOCKS, _GLIDE = 10, 20.0, 0.3


@kernel
def velocity_of(shot: np.void) -> Point:
    return shot["vx"], shot["vy"], shot["vz"]


@kernel
def set_velocity(shot: np.void, velocity: Point) -> None:
    shot["vx"], shot["vy"], shot["vz"] = velocity


@kernel
def _at_speed(way: Point, speed: float) -> Point:
    return scaled(way, speed / max(length_of(way), 1e-9))


@kernel
def _to_goal(shot: np.void, spans: Spans) -> Point:
    return way_between(place_of(shot), (shot["goal_x"], shot["goal_y"], shot["goal_z"]), spans)


@kernel
def _run(shot: np.void, spec: np.void, spans: Spans) -> None:
    """A guided one runs on, level, once it has come to its point."""
    speed = length_of(velocity_of(shot))
    speed += min(max(spec["wet_speed"] - speed, -0.1), 0.1)
    way = _to_goal(shot, spans) if shot["has_goal"] else (shot["vx"], shot["vy"] * 0.8, shot["vz"])
    if shot["has_goal"] and length_of(way) <= speed:
        shot["has_goal"], way = False, (shot["vx"], 0.0, shot["vz"])
    set_velocity(shot, _at_speed(way, speed))


@kernel
def _seek(shot: np.void, spec: np.void, spans: Spans) -> int:
    x, y, z = way = _to_goal(shot, spans)
    if length_of(way) < spec["near_goal"]:
        return SPLIT if spec["split_ticks"] else FUSED
    if spec["gravity"]:
        share = min(spec["speed"] / max(length_of((x, y * _GLIDE, z)), 1e-9), 1.0)
        shot["vx"], shot["vz"] = x * share, z * share
    elif shot["has_goal"]:
        # The block may be gone by the time it gets there.
        shot["has_goal"] = shot["age"] <= _LOFT_TICKS or length_of(way) > spec["speed"]
        set_velocity(shot, _at_speed((x, y + _LOFT_BLOCKS * (shot["age"] <= _LOFT_TICKS), z), spec["speed"]))
    return FLYING


@kernel
def _follow_wire(shot: np.void, spec: np.void, shooter: np.void, spans: Spans) -> int:
    if shooter["handle"] != shot["shooter"]:
        return FLYING
    if length_of(way_between(place_of(shot), place_of(shooter), spans)) > spec["leash_blocks"]:
        return GONE
    if shooter["is_looking"] and shooter["rig"] == shot["rig"] and shot["has_goal"]:
        set_velocity(shot, scaled(heading(shooter["yaw"], shooter["pitch"]), spec["speed"]))
    return FLYING


@kernel
def _chase(shot: np.void, spec: np.void, target: np.void, box: np.void, spans: Spans) -> int:
    """Its goal is where it was fired from."""
    x, y, z = way = middle_of(target, box, way_between(place_of(shot), place_of(target), spans))
    gap, guided_ticks = length_of(way), shot["age"] - spec["rigid_ticks"]
    if gap > spec["leash_blocks"] or (target["is_flaring"] and gap <= _FLARE_BLOCKS):
        return GONE
    target["is_hunted"] = True
    if guided_ticks <= 0:
        return FLYING
    if gap < spec["near_goal"]:
        return FUSED
    if spec["guidance"] == DIVING and guided_ticks <= CLIMB_TICKS + LEVEL_TICKS:
        y = shot["goal_y"] + _CLIMB_BLOCKS - shot["y"] if guided_ticks <= CLIMB_TICKS else 0.0
    wanted = _at_speed((x, y, z), spec["speed"])
    set_velocity(shot, wanted if spec["guidance"] == HEADING else scaled(along(wanted, velocity_of(shot), 6.0), 1 / 7))
    return FLYING


@kernel
def steer(shot: np.void, spec: np.void, targets: Records, boxes: Records, spans: Spans, is_wet: bool) -> int:
    """Of a round that has guidance. Returns FLYING, or how it ends."""
    if spec["guidance"] == RUNNING:
        if is_wet:
            _run(shot, spec, spans)
        return FLYING
    if spec["guidance"] == SEEKING:
        return _seek(shot, spec, spans)
    if spec["guidance"] == WIRED:
        return _follow_wire(shot, spec, targets[shot["shooter"] & _SLOT_MASK], spans)
    target = targets[shot["target"] & _SLOT_MASK]
    if target["handle"] != shot["target"] or not target["is_solid"]:
        return GONE
    return _chase(shot, spec, target, boxes[target["first"]], spans)
