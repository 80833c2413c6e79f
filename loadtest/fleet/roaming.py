"""Where the bots that only walk go next: each route is an endless run of goals, the first of which is the start."""

import math
from collections.abc import Iterator
from random import Random

from loadtest.client.walking import step_towards
from loadtest.fleet.bot import Bot
from loadtest.fleet.routine import Routine
from shared.protocol.limits import WALK_SPEED

Goal = tuple[float, float]

CROWD_RADIUS, DISC_RADIUS = 60, 800
HUBS, HUB_SHARE = 6, 0.3
FLIGHT_SPEED, _HURRIED_SPEED = 9.0, 10.0
_MOST_BEHIND_BLOCKS = 24
_HUB_RING, _HUB_RADIUS = 400, 24
_LEG_BLOCKS, _PITCH_BLOCKS, _INNERMOST = 4.0, 0.5, 5.0
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def polar(radius: float, angle: float) -> Goal:
    return radius * math.cos(angle), radius * math.sin(angle)


def evenly(index: int, count: int, radius: float) -> tuple[float, float]:
    """The radius and angle of a seed in a sunflower."""
    return radius * math.sqrt((index + 0.5) / count), index * _GOLDEN_ANGLE


def _anywhere(dice: Random, radius: float) -> Goal:
    return polar(radius * math.sqrt(dice.random()), dice.uniform(0, math.tau))


def helix(index: int, count: int, dice: Random) -> Iterator[Goal]:
    """Round and round the origin, winding out to the crowd's edge and in again."""
    radius, angle = evenly(index, count, CROWD_RADIUS)
    outward = dice.choice((-_PITCH_BLOCKS, _PITCH_BLOCKS))
    while True:
        yield polar(radius, angle)
        if not _INNERMOST <= radius + outward <= CROWD_RADIUS:
            outward = _PITCH_BLOCKS if radius < CROWD_RADIUS / 2 else -_PITCH_BLOCKS
        radius += outward
        angle += _LEG_BLOCKS / max(radius, _INNERMOST)


def waypoints(index: int, count: int, dice: Random) -> Iterator[Goal]:
    yield polar(*evenly(index, count, DISC_RADIUS))
    while True:
        if dice.random() < HUB_SHARE:
            (hub_x, hub_z), (x, z) = (
                polar(_HUB_RING, dice.randrange(HUBS) * math.tau / HUBS),
                _anywhere(dice, _HUB_RADIUS),
            )
            yield hub_x + x, hub_z + z
        else:
            yield _anywhere(dice, DISC_RADIUS)


def straight_on(dice: Random) -> Iterator[Goal]:
    """From anywhere in the disc, round and round the world."""
    (x, z), (dx, dz) = _anywhere(dice, DISC_RADIUS), polar(100, dice.uniform(0, math.tau))
    while True:
        yield x, z
        x, z = x + dx, z + dz


class Roamer(Routine):
    """It makes up for time spent climbing by flying faster, so that it covers its due on any terrain."""

    def __init__(self, route: Iterator[Goal], speed: float = WALK_SPEED) -> None:
        self._route, self._speed = route, speed
        self._goal = next(route)
        self._behind_blocks = 0.0
        self.start_at = math.floor(self._goal[0]), math.floor(self._goal[1])

    def walk(self, bot: Bot, elapsed_s: float) -> None:
        due_blocks = min(self._behind_blocks + self._speed * elapsed_s, _MOST_BEHIND_BLOCKS)
        speed = min(due_blocks / elapsed_s, _HURRIED_SPEED) if elapsed_s else self._speed
        gone_blocks, left_blocks = step_towards(bot.session, *self._goal, elapsed_s, speed)
        self._behind_blocks = due_blocks - gone_blocks
        if left_blocks < 1:
            self._goal = next(self._route)
