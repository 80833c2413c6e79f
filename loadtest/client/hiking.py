"""Takes a client along a path at walking pace, and looks for a new one when the ground changes."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from loadtest.client.errors import Refused
from loadtest.client.paths import Goal, Ground, find_path
from loadtest.client.session import Session
from loadtest.client.walking import LONGEST_STEP_S, STEP_S
from shared.geometry import Point, Spot
from shared.protocol.limits import WALK_SPEED
from shared.protocol.reasons import Reason

if TYPE_CHECKING:
    from loadtest.client.client import Client

_SETBACKS = 5
"""Searches in a row that may bring the goal no nearer."""
_TERRAIN_WAIT_S = 0.3
_SHIPS_APPEAR_S = 0.3
_OWN_SHIP_BLOCKS = 32


async def go_to(client: "Client", place: Sequence[float], within: float) -> None:
    session, world, nearest, setbacks = client.session, client.world, math.inf, 0
    teleports = session.snaps[Reason.TELEPORTED]
    while True:
        await _get_bearings(client)
        if session.snaps[Reason.TELEPORTED] != teleports or session.world != world:
            raise Refused(Reason.TELEPORTED)
        ground, goal, entries = Ground(session), _goal_of(client, place, within), session.entries
        start = ground.landing(*client.spot) or client.spot
        path = find_path(ground, start, goal)
        client.line.flush()
        has_arrived = await _follow(client, path)
        if (gap := goal.gap(path[-1])) == 0 and has_arrived:
            return
        if has_arrived and gap < nearest:
            nearest, setbacks = gap, 0
        elif session.entries == entries:
            setbacks += 1
        is_stuck = len(path) == 1 and has_arrived
        if setbacks >= _SETBACKS or (is_stuck and not ground.is_partial):
            raise Refused(Reason.BLOCKED)
        if is_stuck:
            await asyncio.sleep(_TERRAIN_WAIT_S * 2**setbacks)


async def _get_bearings(client: "Client") -> None:
    """As a visit begins, terrain and ships are still on their way."""
    session = client.session

    def knows_own_place() -> bool:
        berth = session.survival.ship.at
        is_by_ship = berth is not None and session.terrain.torus.distance(client.position, berth) < _OWN_SHIP_BLOCKS
        has_terrain = session.in_world and session.terrain.height(client.spot[0], client.spot[2]) is not None
        return has_terrain and (not is_by_ship or berth in session.ships.berths)

    await asyncio.sleep(session.entered_s + _SHIPS_APPEAR_S - time.monotonic())
    if client.ended is not None:
        raise client.ended
    await client.until(knows_own_place)


def _goal_of(client: "Client", place: Sequence[float], within: float) -> Goal:
    (x, _, z), cell = client.spot, [math.floor(axis) for axis in place]
    dx, dz = client.session.terrain.torus.offset(x, z, cell[0], cell[-1])
    return Goal(x + round(dx), cell[1] if len(cell) == 3 else None, z + round(dz), within)


def _corners(here: Point, path: Sequence[Spot]) -> deque[tuple[Point, Spot]]:
    """The points between which the way is straight, each with the place that it leads to."""
    corners: deque[tuple[Point, Spot]] = deque()
    middles = [(x + 0.5, float(y), z + 0.5) for x, y, z in path]
    for (start, end), spot in zip(pairwise([here, *middles]), path, strict=True):
        if end[1] > start[1] or start is here:  # a player who was left in mid-air may only fall
            corners.append(((start[0], end[1], start[2]), spot))
        elif end[1] < start[1]:
            corners.append(((end[0], start[1], end[2]), spot))
        corners.append((end, spot))
    return corners


async def _follow(client: "Client", path: Sequence[Spot]) -> bool:
    """False if something has come in the way, or the server has put the player elsewhere."""
    session, here = client.session, client.position
    corners, course, stepped_s = _corners(here, path), _course(session), time.monotonic()
    while corners and corners[-1][0] != here:
        await asyncio.sleep(STEP_S)
        if not session.in_world or _course(session) != course:
            return False
        stride = WALK_SPEED * min(time.monotonic() - stepped_s, LONGEST_STEP_S)
        ground, start, stepped_s = Ground(session), here, time.monotonic()
        while corners and stride > 0:
            corner, spot = corners[0]
            # The player may have been built in where they stand, and may still leave.
            if spot != path[0] and not (ground.has_room(*spot) and ground.bears(*spot)):
                return False
            if (length := math.dist(here, corner)) <= stride:
                here = corners.popleft()[0]
            else:
                x, y, z = (axis + (to - axis) * stride / length for axis, to in zip(here, corner, strict=True))
                here = x, y, z
            stride -= length
        dx, dz = here[0] - start[0], here[2] - start[2]
        client.move(here, math.degrees(math.atan2(dx, dz)) if dx or dz else session.yaw)
    return True


def _course(session: Session) -> tuple[int, int]:
    return session.entries, session.snaps.total()
