"""One tick of all vehicles' motion: throttle, forces, the cap on speed, friction, the move, and drag."""

import numpy as np

from shared.kernels import inline_kernel, kernel
from world_shard.sim.entities import Records
from world_shard.sim.occupancy import Cells
from world_shard.sim.vehicles.attitude_kernels import settle, turn, turned
from world_shard.sim.vehicles.chassis import HELICOPTER, IDLE_SPOOL, LARGEST_BLOCKS, MOUNT, PLANE, TANK
from world_shard.sim.vehicles.contact_kernels import clearance, move, wet_share

BURN_TICKS = 20
_NEAR_GROUND, _AUTOPILOT_BLOCKS, _DRONE_BLOCKS = 3, 5, 40
_LEVEL = 40.0
"""Degrees of tilt."""


@inline_kernel
def _towards(value: float, goal: float, step: float) -> float:
    return value + min(max(goal - value, -step), step)


@kernel
def _throttle_helicopter(body: np.void, rate: float, has_control: bool) -> float:
    """Returns the change."""
    if not has_control:
        return -0.00125
    if body["holds_height"]:
        return 1 / 30
    if body["ahead"]:
        return 0.02 * rate if body["ahead"] > 0 else -rate / 70
    return 0.01 * rate * (int(body["throttle"] < 0.48) - int(body["throttle"] > 0.52))


@kernel
def _throttle_engine(body: np.void, chassis: np.void, has_control: bool) -> float:
    """Returns the change."""
    rate = float(chassis["throttleupdown"])
    body["reverse"] *= 0.8
    if not has_control:
        return -0.0025 * rate
    if chassis["targetdrone"]:
        return 1.0
    if body["brakes"] and chassis["kind"] == TANK:
        body["reverse"] /= 2
        return -0.02 * rate
    if body["holds_height"]:
        return 0.0
    if body["ahead"] > 0 and body["reverse"] > 0:
        body["reverse"] = max(body["reverse"] - 0.01 * rate, 0.0)
        return 0.0
    if body["ahead"] < 0 and body["throttle"] == 0 and chassis["enableback"]:
        body["reverse"] = min(body["reverse"] + 0.0025 * rate, 0.6)
    return 0.01 * rate * int(body["ahead"])


@kernel
def _push(body: np.void, ahead: float, right: float) -> None:
    x, _, z = turned((-right, 0.0, ahead), body["yaw"], 0.0, 0.0)
    body["vx"], body["vz"] = body["vx"] + x, body["vz"] + z


@kernel
def _buoy(body: np.void, chassis: np.void, wet: float) -> None:
    if wet < 1:
        body["vy"] += 0.007 * body["throttle"] - 0.0001
    else:
        body["vy"] = body["vy"] * (1.0 if body["vy"] >= 0 else 0.7 if chassis["kind"] == HELICOPTER else 0.5) + 0.007
    body["roll"], body["pitch"] = body["roll"] * 0.9, body["pitch"] * (0.8 if chassis["kind"] == PLANE else 1.0)


@kernel
def _lift_helicopter(body: np.void, chassis: np.void, fall: float, gravity: float, has_control: bool) -> None:
    throttle, speed, right = body["throttle"], chassis["speed"], int(body["right"]) * has_control
    if body["holds_height"]:
        body["pitch"] *= 0.95
        _push(body, 0.01 * speed * body["ahead"], 0.01 * speed * right)
        return
    level = max(1 - 0.012 * (abs(body["pitch"]) + abs(body["roll"])), 0.0)
    body["vy"] += gravity * (fall + (0.03 + 0.025 * level) * throttle)
    tilt = body["pitch"] - chassis["ongroundpitch"] * body["is_near_ground"]
    _push(body, 0.1 * body["spool"] * throttle * tilt**3 / 30_000, 0.02 * speed * right)


@kernel
def _thrust(body: np.void, chassis: np.void, fall: float, gravity: float, wet: float) -> None:
    """Of a plane or a tank."""
    throttle, nozzle = body["throttle"], body["nozzle"]
    x, y, z = turned((0.0, 0.0, 1.0), body["yaw"], body["pitch"] - (nozzle if nozzle > 0 else 10.0), 0.0)
    if body["holds_height"]:
        body["vy"] *= 0.8
    else:
        lift = y * throttle / (80 if nozzle > 0 or chassis["kind"] == TANK else 20)
        body["vy"] += gravity * (lift + (fall + 0.04 - 0.047 * (1 - throttle)) * (wet == 0))
    if nozzle > 0:
        body["pitch"] *= 0.95
    if chassis["canmoveonground"] or wet > 0 or not body["is_grounded"]:
        force = -body["reverse"] if body["reverse"] > 0 else throttle / 10 * (0.8 if nozzle == 90 else 1.0)
        body["vx"], body["vz"] = body["vx"] + x * force, body["vz"] + z * force


@kernel
def _set_modes(body: np.void, chassis: np.void, cells: Cells, has_control: bool) -> None:
    """Grants what the pilot has asked for, as far as the vehicle can."""
    kind, is_level = chassis["kind"], max(abs(body["pitch"]), abs(body["roll"])) <= _LEVEL
    may_cruise = kind == PLANE and body["throttle"] > 0.6
    if body["holds_height"] and may_cruise:
        may_cruise = clearance(body, cells, _AUTOPILOT_BLOCKS) == _AUTOPILOT_BLOCKS
    body["holds_height"] &= has_control and is_level and (kind == HELICOPTER or may_cruise)
    if chassis["enablevtol"] and abs(body["roll"]) <= 30:
        body["wants_vtol"] |= chassis["defaultvtol"] and body["is_grounded"]
        body["nozzle"] = _towards(body["nozzle"], 90.0 * body["wants_vtol"], 1.5)
    body["sweep"] = _towards(body["sweep"], 90.0 * (body["wants_sweep"] and chassis["variablesweepwing"]), 2.5)


@kernel
def _circle(body: np.void, chassis: np.void, cells: Cells) -> None:
    """A target drone flies itself. It climbs until it is clear of the ground, and then holds its height."""
    blocks = clearance(body, cells, _DRONE_BLOCKS)
    body["holds_height"] = blocks == _DRONE_BLOCKS
    if blocks < _DRONE_BLOCKS:
        body["pitch"] = max(body["pitch"] - 0.5, -20.0)
        body["yaw"] += 2 * chassis["autopilotrot"] * (blocks >= _AUTOPILOT_BLOCKS)
    else:
        body["yaw"] += 0.4 * chassis["autopilotrot"]  # the autopilot turns it the rest


@kernel
def _apply_forces(body: np.void, chassis: np.void, cells: Cells, gravity: float, has_control: bool) -> None:
    fall = chassis["gravityinwater"] if wet_share(body, chassis, cells, 0.0) > 0 else chassis["gravity"]
    wet = wet_share(body, chassis, cells, chassis["floatoffset"]) if chassis["float"] and not body["is_wreck"] else 0.0
    if wet > 0:
        _buoy(body, chassis, wet)
    if chassis["kind"] in (PLANE, TANK):
        _thrust(body, chassis, fall, gravity, wet)
    elif chassis["kind"] == MOUNT:
        body["vy"] += gravity * fall * (wet == 0)
        _push(body, 0.03 * body["ahead"] * (has_control and chassis["canmove"]), 0.0)
    elif wet == 0:
        _lift_helicopter(body, chassis, fall, gravity, has_control)


@kernel
def _drive(body: np.void, chassis: np.void, cells: Cells, gravity: float, has_control: bool) -> None:
    kind, has_engine = chassis["kind"], chassis["kind"] in (PLANE, TANK)
    body["is_near_ground"] = clearance(body, cells, _NEAR_GROUND) < _NEAR_GROUND
    _set_modes(body, chassis, cells, has_control)
    if chassis["targetdrone"] and has_control:
        _circle(body, chassis, cells)
    turn(body, chassis, cells, has_control)
    if kind == HELICOPTER:
        body["throttle"] += _throttle_helicopter(body, chassis["throttleupdown"], has_control)
    elif has_engine:
        body["throttle"] += _throttle_engine(body, chassis, has_control)
    body["throttle"] = min(max(body["throttle"], 0.0), 1.0)

    earlier = np.hypot(body["vx"], body["vz"])
    _apply_forces(body, chassis, cells, gravity, has_control)
    speed = np.hypot(body["vx"], body["vz"])
    body["spool"] += ((chassis["speed"] if speed > earlier else IDLE_SPOOL) - body["spool"]) / 35
    most = chassis["speed"] + (chassis["sweepwingspeed"] - chassis["speed"]) * body["sweep"] / 90
    kept = most / speed if speed > most else 1.0
    if body["is_grounded"]:
        kept *= chassis["motionfactor"] if has_engine else 0.5
        if kind in (HELICOPTER, PLANE) and max(abs(body["pitch"]), abs(body["roll"])) < _LEVEL:
            settle(body, chassis, 0.8 if has_engine else 0.9)
    body["vx"], body["vz"] = body["vx"] * kept, body["vz"] * kept
    body["vy"] = min(max(body["vy"], -LARGEST_BLOCKS), LARGEST_BLOCKS)
    move(body, chassis, cells)
    drag = chassis["motionfactor"] if has_engine else 0.99
    body["vx"], body["vy"], body["vz"] = body["vx"] * drag, body["vy"] * 0.95, body["vz"] * drag


@kernel
def drive(bodies: Records, types: Records, cells: Cells, gravity: float, tick: int) -> None:
    """bodies: `MOTION`. types: `CHASSIS`. gravity: the body's factor, which scales weight and lift alike."""
    for n in range(len(bodies)):
        body = bodies[n]
        if body["is_held"]:
            continue
        chassis = types[body["chassis"]]
        has_fuel = chassis["maxfuel"] == 0 or body["fuel"] > 1
        has_control = (body["is_piloted"] or chassis["targetdrone"]) and has_fuel and not body["is_wreck"]
        _drive(body, chassis, cells, gravity, has_control)
        if tick % BURN_TICKS == 0 and tick >= body["fed_tick"]:
            body["fuel"] = max(body["fuel"] - min(1.4 * body["throttle"], 1.0) * chassis["fuelconsumption"], 0.0)
