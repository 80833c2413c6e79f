"""Lays every manned gun towards its gunner's view."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import Point
from shared.kernels import kernel
from world_shard.sim.arms.ray_kernels import along, angles_of, heading, short_turn
from world_shard.sim.entities import Records
from world_shard.sim.vehicles.attitude_kernels import turned

_SLEW = 15.0


@kernel
def _traverse(gun: np.void, wanted: float) -> float:
    """One tick towards a yaw. An arc may reach past the back, and is never left for the short way round."""
    least, most, now = gun["min_yaw"], gun["max_yaw"], gun["traverse"]
    if most - least >= 360:
        return short_turn(now + min(max(short_turn(wanted - now), -_SLEW), _SLEW))
    middle = (least + most) / 2
    wanted = min(max(middle + short_turn(wanted - middle), least), most)
    return float(now + min(max(wanted - now, -_SLEW), _SLEW))


@kernel
def _within(way: Point, yaw: float, pitch: float, roll: float) -> Point:
    """From the world's frame into a hull's."""
    return turned(turned(turned(way, -yaw, 0.0, 0.0), 0.0, -pitch, 0.0), 0.0, 0.0, -roll)


@kernel
def lay_guns(guns: Records, motion: Records, targets: Records) -> NDArray[np.float64]:
    """(guns, 6): the new traverse; x, y and z of the muzzle, not wrapped; the yaw and pitch that it fires at."""
    laid = np.empty((len(guns), 6))
    for n in range(len(guns)):
        gun = guns[n]
        body, gunner = motion[gun["row"]], targets[gun["slot"]]
        gunner["is_looking"], gunner["yaw"], gunner["pitch"] = True, gun["view_yaw"], gun["view_pitch"]
        hull, turret = (body["yaw"], body["pitch"], body["roll"]), body["turret"] * gun["on_turret"]
        yaw, pitch = angles_of(_within(heading(gun["view_yaw"], gun["view_pitch"]), *hull))
        traverse = _traverse(gun, (0.0 if gun["is_geared"] else yaw - turret) - gun["default_yaw"])
        yaw, pitch = turret + gun["default_yaw"] + traverse, min(max(pitch, gun["min_pitch"]), gun["max_pitch"])

        arm = gun["x"] - gun["pivot_x"], gun["y"], gun["z"] - gun["pivot_z"]
        arm = turned(arm, traverse if gun["swings"] else turret, 0.0, 0.0)
        arm = turned(along((gun["pivot_x"], 0.0, gun["pivot_z"]), arm, 1.0), *hull)
        laid[n, 0], laid[n, 1], laid[n, 2], laid[n, 3] = (
            traverse,
            body["x"] + arm[0],
            body["y"] + arm[1],
            body["z"] + arm[2],
        )
        laid[n, 4], laid[n, 5] = angles_of(turned(heading(yaw + gun["yaw"], pitch + gun["pitch"]), *hull))
    return laid
