"""What the kernels know of a type of vehicle, and of one that is in the world.

Kernels read these, and naming `shared.kernels` here has a change to them compiled.
"""

from typing import Any

import numpy as np

from shared.packs.vehicle_keys import VEHICLE_KEYS
from shared.packs.vehicles import Vehicle

HELICOPTER, PLANE, TANK, MOUNT = range(len(VEHICLE_KEYS))
LARGEST_BLOCKS = 16.0
"""Of the box that meets the terrain, and of a step. It bounds the cells that a tick looks at."""
IDLE_SPOOL = 0.07
RESTING_TICKS = 20

_NUMBERS = (
    "speed", "sweepwingspeed", "motionfactor", "gravity", "gravityinwater", "floatoffset", "throttleupdown",
    "pivotturnthrottle", "mobilityyaw", "mobilitypitch", "mobilityroll", "mobilityyawonground", "autopilotrot",
    "ongroundpitch", "ongroundpitchfactor", "ongroundrollfactor", "minrotationpitch", "maxrotationpitch",
    "minrotationroll", "maxrotationroll", "vtolyaw", "vtolpitch", "maxfuel", "fuelconsumption",
    "camerarotationspeed", "submergeddamageheight",
)  # fmt: skip
_FLAGS = (
    "float", "enableback", "canmoveonground", "canrotonground", "enablevtol", "defaultvtol", "variablesweepwing",
    "canmove", "targetdrone",
)  # fmt: skip
_SIZES = "width", "height", "stepheight"

CHASSIS = np.dtype(
    [
        *((key, "f8") for key in (*_NUMBERS, *_SIZES)),
        *((key, "?") for key in _FLAGS),
        ("kind", "u1"),
        ("is_limited", "?"),
        ("wheels", "f8", 3),  # their x, and the z of the first and the last pair
    ],
    align=True,
)
MOTION = np.dtype(
    [
        ("chassis", "i4"), ("slot", "i4"),
        ("x", "f8"), ("y", "f8"), ("z", "f8"), ("vx", "f8"), ("vy", "f8"), ("vz", "f8"),
        ("yaw", "f8"), ("pitch", "f8"), ("roll", "f8"), ("roll_rate", "f8"),
        ("throttle", "f8"), ("reverse", "f8"), ("spool", "f8"), ("fuel", "f8"),
        ("nozzle", "f8"), ("sweep", "f8"),  # from 0 to 90
        ("turret", "f8"),  # its yaw from the nose
        ("is_wreck", "?"),
        # The controls. `ahead` and `right` are keys, each -1, 0 or 1. It holds its height in hover or gunner mode.
        ("is_piloted", "?"), ("ahead", "i1"), ("right", "i1"), ("stick_x", "f8"), ("stick_y", "f8"),
        ("brakes", "?"), ("holds_height", "?"), ("wants_vtol", "?"), ("wants_sweep", "?"),
        # What the last tick came to.
        ("is_grounded", "?"), ("is_near_ground", "?"), ("travelled", "f8"), ("peak_y", "f8"),
        ("wall_speed", "f8"), ("drop_blocks", "f8"), ("earlier_vy", "f8"), ("moved_tick", "i8"),
        # It is held, and does not move by itself, while it is on a rack, rests, or waits for its pilot or for terrain.
        ("is_held", "?"), ("is_racked", "?"), ("still_ticks", "i4"), ("awaited_tick", "i8"),
        ("is_crewed", "?"), ("fed_tick", "i8"),  # it burns nothing until then
        ("passes", "i4"),  # 1 + the slot of a hull that it does not collide with until they have parted
    ],
    align=True,
)  # fmt: skip


def chassis_of(vehicle: Vehicle) -> tuple[Any, ...]:
    """A row of `CHASSIS`. What another kind's key would give is 0."""
    values, wheels = vehicle.values, vehicle.values["setwheelpos"] or {"x": 0.0, "z": (0.0,)}
    return (
        *(values.get(key, 0.0) for key in _NUMBERS),
        *(min(values[key], LARGEST_BLOCKS) for key in _SIZES),
        *(values.get(key, False) for key in _FLAGS),
        list(VEHICLE_KEYS).index(vehicle.kind),
        vehicle.is_limited,
        np.clip((abs(wheels["x"]), wheels["z"][0], wheels["z"][-1]), -LARGEST_BLOCKS, LARGEST_BLOCKS),
    )


INERT = np.zeros(1, CHASSIS)[0]
INERT["kind"], INERT["width"], INERT["height"], INERT["gravity"], INERT["gravityinwater"] = MOUNT, 2, 0.7, -0.02, -0.02
"""It sinks to the ground, and stays there."""


def is_aircraft(vehicle: Vehicle) -> bool:
    """Packs make their boats and trucks as planes too, which are too heavy to fly even with the nose straight up."""
    lift = {"helicopters": 0.055, "planes": 0.04 + 0.05}.get(vehicle.kind)
    return lift is not None and bool(vehicle.values["gravity"] + lift > 0)
