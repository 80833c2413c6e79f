"""How a vehicle's main box meets the terrain. A shape counts as a cube, and what is not loaded as solid."""

import numpy as np

from shared.geometry import Point
from shared.kernels import inline_kernel, kernel
from shared.packs.hit_boxes import ORIGIN_HEIGHT
from world_shard.sim.occupancy import FLUID, OPEN, Cells, cell_of, probe

_SKIN = 1e-6
_LAYERS, _WATERLINE = 5, -0.125
_WHEEL_STEP, _WHEEL_DROP = 1.5, 2


@kernel
def holds(cells: Cells, low: Point, high: Point, liquid: bool) -> bool:
    """Whether any cell that the box reaches into is a liquid; or, if that is not asked for, firm."""
    for x in range(cell_of(low[0] + _SKIN), cell_of(high[0] - _SKIN) + 1):
        for z in range(cell_of(low[2] + _SKIN), cell_of(high[2] - _SKIN) + 1):
            for y in range(cell_of(low[1] + _SKIN), cell_of(high[1] - _SKIN) + 1):
                found = probe(cells, x, y, z)
                if found != OPEN and (found == FLUID) == liquid:
                    return True
    return False


@inline_kernel
def _with(point: Point, axis: int, value: float) -> Point:
    return value if axis == 0 else point[0], value if axis == 1 else point[1], value if axis == 2 else point[2]


@kernel
def _room(cells: Cells, at: Point, chassis: np.void, axis: int, way: float) -> float:
    """How much of the way along one axis is free. Cells that it is in already do not count: it may be built in."""
    half, floor = chassis["width"] / 2, at[1] - ORIGIN_HEIGHT
    low, high = (at[0] - half, floor, at[2] - half), (at[0] + half, floor + chassis["height"], at[2] + half)
    if way > 0:
        for cell in range(cell_of(high[axis] - _SKIN) + 1, cell_of(high[axis] + way) + 1):
            if holds(cells, _with(low, axis, float(cell)), _with(high, axis, cell + 1.0), False):
                return max(cell - high[axis], 0.0)
    elif way < 0:
        for cell in range(cell_of(low[axis] + _SKIN) - 1, cell_of(low[axis] + way) - 1, -1):
            if holds(cells, _with(low, axis, float(cell)), _with(high, axis, cell + 1.0), False):
                return min(cell + 1 - low[axis], 0.0)
    return way


@kernel
def slide(cells: Cells, at: Point, chassis: np.void, way: Point) -> Point:
    """How far it gets: up or down first, and then along x and z."""
    dy = _room(cells, at, chassis, 1, way[1])
    dx = _room(cells, (at[0], at[1] + dy, at[2]), chassis, 0, way[0])
    return dx, dy, _room(cells, (at[0] + dx, at[1] + dy, at[2]), chassis, 2, way[2])


@kernel
def move(body: np.void, chassis: np.void, cells: Cells) -> None:
    """By its velocity, which loses what is blocked. On the ground it climbs steps."""
    at, (vx, vy, vz) = (body["x"], body["y"], body["z"]), (body["vx"], body["vy"], body["vz"])
    dx, dy, dz = slide(cells, at, chassis, (vx, vy, vz))
    is_held, is_grounded = dy != vy, vy < 0 and dy != vy
    if (dx != vx or dz != vz) and chassis["stepheight"] > 0 and (is_grounded or body["is_grounded"]):
        over_x, up, over_z = slide(cells, at, chassis, (vx, float(chassis["stepheight"]), vz))
        if np.hypot(over_x, over_z) > np.hypot(dx, dz):
            down = _room(cells, (at[0] + over_x, at[1] + up, at[2] + over_z), chassis, 1, -up)
            dx, dy, dz, is_held, is_grounded = over_x, up + down, over_z, True, True
    width, depth = 16.0 * cells[0].shape[0], 16.0 * cells[0].shape[1]
    body["x"], body["y"] = (at[0] + dx) % width % width, at[1] + dy
    body["z"] = (at[2] + dz + depth / 2) % depth % depth - depth / 2
    body["vx"], body["vy"], body["vz"] = vx * (dx == vx), vy * (not is_held), vz * (dz == vz)
    body["wall_speed"] = np.hypot(vx * (dx != vx), vz * (dz != vz))
    body["travelled"], body["is_grounded"] = np.sqrt(dx * dx + dy * dy + dz * dz), is_grounded
    body["drop_blocks"] = max(body["peak_y"] - body["y"], 0.0) * is_grounded
    body["peak_y"] = body["y"] if is_grounded else max(body["peak_y"], body["y"])


@kernel
def clearance(body: np.void, cells: Cells, most: int) -> int:
    """The cells below it, up to `most`, that are open in all of the 3 x 3 columns."""
    x, y, z = cell_of(body["x"]), cell_of(body["y"]), cell_of(body["z"])
    for down in range(most):
        for dx in range(-1, 2):
            for dz in range(-1, 2):
                if probe(cells, x + dx, y - down - 1, z + dz) != OPEN:
                    return down
    return most


@kernel
def wet_share(body: np.void, chassis: np.void, cells: Cells, shift: float) -> float:
    """Of the layers of its main box, once that is shifted up."""
    half, layer = chassis["width"] / 2, chassis["height"] / _LAYERS
    floor, wet = body["y"] - ORIGIN_HEIGHT + shift + _WATERLINE, 0
    for n in range(_LAYERS):
        low = body["x"] - half, floor + n * layer, body["z"] - half
        wet += holds(cells, low, (body["x"] + half, low[1] + layer, body["z"] + half), True)
    return wet / _LAYERS


@kernel
def wheel_height(body: np.void, cells: Cells, left: float, ahead: float) -> float:
    """Of the ground under a wheel, from the floor of the main box."""
    sin, cos, floor = np.sin(np.radians(body["yaw"])), np.cos(np.radians(body["yaw"])), body["y"] - ORIGIN_HEIGHT
    x, z = cell_of(body["x"] + left * cos - ahead * sin), cell_of(body["z"] + left * sin + ahead * cos)
    for y in range(cell_of(floor + _WHEEL_STEP + _SKIN) - 1, cell_of(floor + _SKIN) - _WHEEL_DROP - 1, -1):
        if probe(cells, x, y, z) not in (OPEN, FLUID):
            return float(y + 1 - floor)
    return -float(_WHEEL_DROP)
