"""What goes round `drive` for all rigs: the controls and the terrain before it, and the crews and the wire after."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MAX_Y
from shared.kernels import kernel
from world_shard.sim.entities import PLAYER, Records, short_way
from world_shard.sim.grid import Heads, Ints, link_up, unlink
from world_shard.sim.interest_kernels import FAR_COLUMNS, columns_in_sight
from world_shard.sim.occupancy import FLUID, UNLOADED, Cells, probe
from world_shard.sim.vehicles.attitude_kernels import turned
from world_shard.sim.vehicles.chassis import RESTING_TICKS, TANK
from world_shard.sim.vehicles.contact_kernels import slide, wet_share

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]
MARGIN_BLOCKS, DEPTH_BLOCKS = 6, 8
"""Round a rig's box and under it, what must be loaded for it to move. Twice that is asked for."""
STRUCK, TILTED, SUBMERGED, WET, LANDED, RESTED = 1, 2, 4, 8, 16, 32
SOAK_TICKS = 30
_STILL_SPEED, _HARD_LANDING = 0.01, -0.2


@kernel
def take_controls(bodies: Records, types: Records, controls: Floats) -> None:
    """controls: (pilot, 7) of row, ahead, right, stick x and y, brake, and the yaw of the view."""
    for n in range(len(controls)):
        body = bodies[int(controls[n, 0])]
        body["ahead"], body["right"], body["brakes"] = controls[n, 1], controls[n, 2], controls[n, 5] > 0
        body["stick_x"], body["stick_y"] = body["stick_x"] + controls[n, 3], body["stick_y"] + controls[n, 4]
        most = types[body["chassis"]]["camerarotationspeed"] / 20 * (not body["is_wreck"])
        lacking = (controls[n, 6] - body["yaw"] - body["turret"] + 180) % 360 - 180
        body["turret"] = (body["turret"] + min(max(lacking, -most), most) + 180) % 360 - 180


@kernel
def _is_loaded(body: np.void, chassis: np.void, cells: Cells, scale: int) -> bool:
    reach = int(chassis["width"] / 2) + MARGIN_BLOCKS * scale
    x, z = int(np.floor(body["x"])), int(np.floor(body["z"]))
    y = min(int(np.floor(body["y"] + min(body["vy"], 0.0))) - DEPTH_BLOCKS * scale, MAX_Y - 1)
    for cx in range((x - reach) >> 4, ((x + reach) >> 4) + 1):
        for cz in range((z - reach) >> 4, ((z + reach) >> 4) + 1):
            if probe(cells, 16 * cx, y, 16 * cz) == UNLOADED:
                return False
    return True


@kernel
def _is_borne(body: np.void, chassis: np.void, cells: Cells) -> bool:
    if chassis["gravity"] >= 0 or slide(cells, (body["x"], body["y"], body["z"]), chassis, (0.0, -0.1, 0.0))[1] > -0.1:
        return True
    return bool(
        chassis["float"] and not body["is_wreck"] and wet_share(body, chassis, cells, chassis["floatoffset"]) > 0
    )


@kernel
def hold(bodies: Records, types: Records, cells: Cells, tick: int) -> Rows:
    """Decide which move in this tick. Returns those for which terrain is to be loaded."""
    wanting = np.zeros(len(bodies), np.bool_)
    for n in range(len(bodies)):
        body = bodies[n]
        chassis = types[body["chassis"]]
        if body["is_crewed"] or ((tick + n) % 10 == 0 and not _is_borne(body, chassis, cells)):
            body["still_ticks"] = 0
        body["is_held"] = body["is_racked"] or body["still_ticks"] >= RESTING_TICKS or tick < body["awaited_tick"]
        if not body["is_held"] and not _is_loaded(body, chassis, cells, 2):
            wanting[n], body["is_held"] = True, not _is_loaded(body, chassis, cells, 1)
        body["earlier_vy"] = body["vy"]
    return np.flatnonzero(wanting)


@kernel
def review(bodies: Records, types: Records, cells: Cells, tick: int) -> NDArray[np.uint8]:
    """What has befallen each in this tick, as flags."""
    flags = np.zeros(len(bodies), np.uint8)
    for n in range(len(bodies)):
        body = bodies[n]
        chassis = types[body["chassis"]]
        x, y, z = int(np.floor(body["x"])), body["y"], int(np.floor(body["z"]))
        if (tick + body["slot"]) % SOAK_TICKS == 0:
            line = int(np.floor(y + 1.5 + chassis["submergeddamageheight"]))
            flags[n] |= SUBMERGED * (not chassis["float"] and probe(cells, x, line, z) == FLUID)
        if (tick + body["slot"]) % 10 == 0:
            flags[n] |= WET * (probe(cells, x, int(np.floor(y)), z) == FLUID)
        if body["is_held"]:
            continue
        if y > MAX_Y:
            body["y"], body["vy"] = MAX_Y, 0.0
        is_tilted = max(abs(body["pitch"]), abs(body["roll"])) > (91 if chassis["kind"] == TANK else 40)
        flags[n] |= STRUCK * (body["wall_speed"] > 0.3 or body["drop_blocks"] > 4)
        flags[n] |= TILTED * (is_tilted and body["is_near_ground"])
        flags[n] |= LANDED * (body["is_grounded"] and body["earlier_vy"] < _HARD_LANDING)
        is_still = body["travelled"] < _STILL_SPEED and body["throttle"] == 0 and not body["is_crewed"]
        body["still_ticks"] = body["still_ticks"] + 1 if is_still and _is_borne(body, chassis, cells) else 0
        flags[n] |= RESTED * (body["still_ticks"] == RESTING_TICKS)
        body["moved_tick"] = tick
    return flags


@kernel
def place_entities(bodies: Records, records: Records, seats: Floats, width: int, depth: int, tick: int) -> None:
    """seats: (player, 11) of slot, row, the seat's x, y and z, whether it is on the turret, that one's x, y and z, and
    the yaw and pitch of the view."""
    for n in range(len(bodies)):
        body, record = bodies[n], records[bodies[n]["slot"]]
        record["x"], record["y"], record["z"], record["yaw"] = body["x"], body["y"], body["z"], -body["yaw"]
    for n in range(len(seats)):
        seat, record, body = seats[n], records[int(seats[n, 0])], bodies[int(seats[n, 1])]
        x, y, z = turned((seat[2] - seat[6], seat[3] - seat[7], seat[4] - seat[8]), body["turret"] * seat[5], 0.0, 0.0)
        x, y, z = turned((x + seat[6], y + seat[7], z + seat[8]), body["yaw"], body["pitch"], body["roll"])
        record["x"], record["y"] = (body["x"] + x) % width % width, body["y"] + y
        record["z"] = (body["z"] + z + depth / 2) % depth % depth - depth / 2
        record["yaw"], record["pitch"], record["moved_tick"], record["unsaved"] = -seat[9], -seat[10], tick, True


@kernel
def onlookers(heads: Heads, records: Records, keys: Ints) -> tuple[NDArray[np.uint32], NDArray[np.uint16]]:
    """For each column, how many players see the entities in it; and their slots, back to back."""
    across, deep = heads.shape
    cx, cz = np.floor(records["x"] / 16).astype(np.int32), np.floor(records["z"] / 16).astype(np.int32)
    nexts = link_up(heads, cx, cz, (records["handle"] != 0) & (records["kind"] == PLAYER))
    counts, audience, total = np.zeros(len(keys), np.uint32), np.empty(len(keys) * len(records), np.uint16), 0
    for n in range(len(keys)):
        for dx in range(-FAR_COLUMNS, FAR_COLUMNS + 1):
            for dz in range(-FAR_COLUMNS, FAR_COLUMNS + 1):
                slot = heads[(keys[n, 0] + dx) % across, short_way(keys[n, 1] + dz, deep)] - 1
                while slot >= 0 and columns_in_sight(dx, dz):
                    audience[total], total, slot = slot, total + 1, nexts[slot] - 1
                    counts[n] += 1
    unlink(heads, cx, cz)
    return counts, audience[:total]
