"""Steps over the ground in a way that the server's movement check accepts."""

from math import atan2, degrees, floor, hypot

from loadtest.client.session import Session
from shared.protocol.limits import FLY_SPEED, JUMP_SPEED, WALK_SPEED

STEP_S = 0.095
"""From one move to the next. Three steps just outlast the pause between two hits of a tool."""
LONGEST_STEP_S, _LONGEST_STRIDE = 0.165, 0.99
"""A step is under one block, so it can only lead into a neighbouring cell."""
_SINK_SPEED = 12.0
_ROUNDING = 1e-6


def step_towards(
    session: Session, goal_x: float, goal_z: float, elapsed_s: float, speed: float = WALK_SPEED
) -> tuple[float, float]:
    """Send one move, along the top of the terrain. Returns the distance gone, and the distance that is left.

    The player rises on the spot before higher ground, and stands still before ground that is not held yet.
    """
    terrain, (x, y, z) = session.terrain, session.position
    elapsed_s = min(elapsed_s, LONGEST_STEP_S)
    dx, dz = terrain.torus.offset(x, z, goal_x, goal_z)
    distance = hypot(dx, dz)
    stride = min(distance, speed * elapsed_s, _LONGEST_STRIDE)
    yaw, to_x, to_z = session.yaw, x, z
    if distance > _ROUNDING:
        yaw, to_x, to_z = degrees(atan2(dx, dz)), x + dx * stride / distance, z + dz * stride / distance
        if stride == distance:
            to_x, _, to_z = terrain.torus.wrap_point(goal_x, y, goal_z)

    cell_x, cell_z = floor(to_x), floor(to_z)
    ground = terrain.height(cell_x, cell_z)
    if ground is not None and cell_x != floor(x) and cell_z != floor(z):
        # A diagonal step passes through one of the two cells beside it.
        corner = terrain.height(cell_x, floor(z))
        ground = None if corner is None else max(ground, corner)
    flight = session.rules.flight
    highest = y + (FLY_SPEED if flight else JUMP_SPEED) * elapsed_s
    if ground is None or ground > highest:
        session.move((x, y if ground is None else highest, z), yaw)
        return 0.0, distance
    session.move((to_x, max(float(ground), y - _SINK_SPEED * elapsed_s), to_z), yaw)
    return stride, distance - stride
