"""How a vehicle turns. Positive pitch is nose down, and positive roll lowers the right side."""

import numpy as np

from shared.geometry import Point
from shared.kernels import inline_kernel, kernel
from world_shard.sim.occupancy import Cells
from world_shard.sim.vehicles.chassis import HELICOPTER, MOUNT, PLANE, TANK
from world_shard.sim.vehicles.contact_kernels import wheel_height

STICK = 40.0
_SUB_STEPS, _DT = 3, 0.5
"""Three to a tick are the 60 frames a second that the format's figures were tuned at."""


@inline_kernel
def _clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


@kernel
def turned(vector: Point, yaw: float, pitch: float, roll: float) -> Point:
    """From a vehicle's frame, in which +z is its nose and +x its left, into the world's."""
    (x, y, z), a, b, c = vector, np.radians(-yaw), np.radians(pitch), np.radians(roll)
    x, y = x * np.cos(c) - y * np.sin(c), x * np.sin(c) + y * np.cos(c)
    y, z = y * np.cos(b) - z * np.sin(b), y * np.sin(b) + z * np.cos(b)
    return x * np.cos(a) + z * np.sin(a), y, z * np.cos(a) - x * np.sin(a)


@kernel
def _follow_stick(body: np.void, chassis: np.void, inputs: Point, gains: Point) -> None:
    """Both by yaw, pitch and roll. The turn is about the vehicle's own axes."""
    yaw = _clamp(inputs[0], -STICK * chassis["mobilityyaw"], STICK * chassis["mobilityyaw"]) * gains[0]
    pitch = _clamp(inputs[1], -STICK * chassis["mobilitypitch"], STICK * chassis["mobilitypitch"]) * gains[1]
    roll = _clamp(inputs[2], -STICK * chassis["mobilityroll"], STICK * chassis["mobilityroll"]) * gains[2]
    step, own = (yaw * 0.06 * _DT, pitch * 0.06 * _DT, roll * 0.06 * _DT), (body["yaw"], body["pitch"], body["roll"])
    left, up = turned(turned((1.0, 0.0, 0.0), *step), *own), turned(turned((0.0, 1.0, 0.0), *step), *own)
    nose = turned(turned((0.0, 0.0, 1.0), *step), *own)
    body["yaw"], body["roll"] = np.degrees(np.arctan2(-nose[0], nose[2])), np.degrees(np.arctan2(left[1], up[1]))
    body["pitch"] = -np.degrees(np.arcsin(_clamp(nose[1], -1.0, 1.0)))


@kernel
def settle(body: np.void, chassis: np.void, factor: float) -> None:
    """Towards how it stands on the ground."""
    body["pitch"] = chassis["ongroundpitch"] + (body["pitch"] - chassis["ongroundpitch"]) * factor
    body["roll"] *= factor


@kernel
def _turn_helicopter(body: np.void, chassis: np.void, right: int) -> None:
    if abs(body["roll"]) < 65:
        body["roll"] *= 1 - (0.07 if body["holds_height"] else 0.04) * _DT
    if body["is_near_ground"]:
        settle(body, chassis, 0.97)
    else:
        body["roll"] += 1.2 * _DT * right


@kernel
def _turn_plane(body: np.void, chassis: np.void, right: int) -> None:
    if body["is_near_ground"]:
        body["yaw"] += 0.6 * _DT * chassis["mobilityyawonground"] * right * chassis["canrotonground"]
        settle(body, chassis, 0.97)
    else:
        body["roll_rate"] += 0.2 * _DT * right
        body["roll"] += 0.5 * body["roll_rate"] * chassis["mobilityroll"]
    body["roll_rate"] *= 1 - 0.1 * _DT
    if body["nozzle"] > 0:
        body["pitch"], body["roll"] = body["pitch"] * (1 - 0.03 * _DT), body["roll"] * (1 - 0.1 * _DT)
    if body["holds_height"]:
        body["yaw"], body["pitch"] = body["yaw"] + 0.2 * chassis["autopilotrot"], body["pitch"] * 0.95


@kernel
def _turn_tank(body: np.void, chassis: np.void, cells: Cells, right: int) -> None:
    share = min(body["travelled"], 1.0) if chassis["pivotturnthrottle"] > 0 else 1.0
    way = -right if body["reverse"] > 1e-4 else right
    body["yaw"] += _SUB_STEPS * 0.6 * _DT * chassis["mobilityyawonground"] * share * way * chassis["canrotonground"]
    side, front, back = chassis["wheels"][0], chassis["wheels"][1], chassis["wheels"][2]
    front_left, front_right = wheel_height(body, cells, side, front), wheel_height(body, cells, -side, front)
    back_left, back_right = wheel_height(body, cells, side, back), wheel_height(body, cells, -side, back)
    pitch = np.degrees(np.arctan2(back_left + back_right - front_left - front_right, 2 * (front - back)))
    roll = np.degrees(np.arctan2(front_left + back_left - front_right - back_right, 4 * side))
    body["pitch"] += _clamp(pitch - body["pitch"], -chassis["ongroundpitchfactor"], chassis["ongroundpitchfactor"])
    body["roll"] += _clamp(roll - body["roll"], -chassis["ongroundrollfactor"], chassis["ongroundrollfactor"])


@kernel
def _turn_aircraft(body: np.void, chassis: np.void, has_control: bool, right: int) -> None:
    x, y = body["stick_x"], body["stick_y"]
    is_steered = has_control and (x != 0 or y != 0) and (chassis["canrotonground"] or not body["is_near_ground"])
    if chassis["kind"] == HELICOPTER:
        if is_steered:
            _follow_stick(body, chassis, (x, -y, x), (1.0, 1.0, 1.0))
        _turn_helicopter(body, chassis, right)
    else:
        if is_steered and body["nozzle"] > 0:
            gains = 0.8 * chassis["vtolyaw"], 0.8 * chassis["vtolpitch"], 0.8 * chassis["vtolyaw"]
            _follow_stick(body, chassis, (x, -y, x), gains)
        elif is_steered and not body["holds_height"]:
            _follow_stick(body, chassis, (x, -y, x / 2), (0.8, 0.8, 0.8))
        _turn_plane(body, chassis, right)
    body["stick_x"], body["stick_y"] = x * 0.95, y * 0.95


@kernel
def turn(body: np.void, chassis: np.void, cells: Cells, has_control: bool) -> None:
    """One tick."""
    right, length = int(body["right"]) * has_control, np.hypot(body["stick_x"], body["stick_y"])
    if length > STICK:
        body["stick_x"], body["stick_y"] = body["stick_x"] * STICK / length, body["stick_y"] * STICK / length
    if chassis["kind"] == TANK:
        _turn_tank(body, chassis, cells, right)
    elif chassis["kind"] == MOUNT:
        body["yaw"] += 0.5 * right * chassis["canmove"]
    for _ in range(_SUB_STEPS if chassis["kind"] in (HELICOPTER, PLANE) else 0):
        _turn_aircraft(body, chassis, has_control, right)
    if chassis["is_limited"] and chassis["kind"] != MOUNT:  # a mount's limits are those of its gun
        body["pitch"] = _clamp(body["pitch"], chassis["minrotationpitch"], chassis["maxrotationpitch"])
        body["roll"] = _clamp(body["roll"], chassis["minrotationroll"], chassis["maxrotationroll"])
    body["yaw"], body["roll"] = (body["yaw"] + 180) % 360 - 180, (body["roll"] + 180) % 360 - 180
