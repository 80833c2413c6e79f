"""The bombs that a marker calls down, and strafing runs."""

import math
from functools import partial

from shared.geometry import MAX_Y, Point
from world_shard.sim.arms.arsenal import Call, Source
from world_shard.sim.arms.ordnance import Ordnance, support_bomb
from world_shard.sim.arms.rounds import launch, may_show_extra, scatter
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.world import World

MOST_CALLS = 32
"""Under way in a world."""
_BOMBING_TICKS, _BOMBED_BLOCKS, _DROP_BLOCKS = 60, 15.0, 40
_FIRST_RUN_TICKS, _RUN_GAP_TICKS, _RUNS, _RUN_TICKS = 50, 45, 3, 10
_STRAFED_BLOCKS, _STRAFED_WIDTH, _DIVE = 16.0, 3.0, (24.0, 48.0)
"""The last is how far back and how high its rounds start."""
_LEAST_SPEED = 2.0


def call(world: World, source: Source, ordnance: Ordnance, at: Point, yaw: float = 0.0) -> bool:
    if is_taken := len(world.arms.calls) < MOST_CALLS:
        world.arms.calls.append(Call(world.tick, source, ordnance, at, yaw))
    return is_taken


def is_under_sky(world: World, at: Point) -> bool:
    surface = world.terrain.occupancy.surface(math.floor(at[0]), math.floor(at[2]))
    return surface is not None and surface <= at[1] + 1 < MAX_Y


def fly_support(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if calls := world.arms.calls:
        world.arms.calls = [each for each in calls if (_strafe if each.ordnance.type == "cas" else _bomb)(world, each)]


def _bomb(world: World, called: Call) -> bool:
    """Returns whether there is more to come, as does `_strafe`."""
    if world.tick < called.tick + _BOMBING_TICKS:
        return True
    x, y, z = called.at
    for n in range(world.dice.randint(6, 7)):
        size = world.dice.randint(3, 4)
        bomb = world.arms.ordnance_for("bomblet", called.ordnance.key, -size, partial(support_bomb, size))
        at = x + scatter(world, _BOMBED_BLOCKS), y + _DROP_BLOCKS + 4 * n, z + scatter(world, _BOMBED_BLOCKS)
        launch(world, bomb, called.source, at, (0.0, -1.0, 0.0))
    return False


def _strafe(world: World, called: Call) -> bool:
    """Each run walks two rounds a tick across the point, away from who has called it."""
    run, step = divmod(world.tick - called.tick - _FIRST_RUN_TICKS, _RUN_GAP_TICKS)
    if run < 0 or step >= _RUN_TICKS:
        return run < _RUNS - 1
    gun, (x, y, z), (back, up) = called.ordnance, called.at, _DIVE
    shell = world.arms.ordnance_for("bomblet", gun.key, 0, lambda: gun.values | {"gravity": 0.0}, gun.row)
    dx, dz = -math.sin(math.radians(called.yaw)), math.cos(math.radians(called.yaw))
    pace = max(shell.speed, _LEAST_SPEED) / math.hypot(back, up)
    for half in (0.25, 0.75):
        ahead, aside = ((step + half) / _RUN_TICKS - 0.5) * _STRAFED_BLOCKS - back, scatter(world, _STRAFED_WIDTH)
        at = x + dx * ahead + dz * aside, y + up, z + dz * ahead - dx * aside
        launch(world, shell, called.source, at, (dx * back * pace, -up * pace, dz * back * pace), may_show_extra(world))
    return True
