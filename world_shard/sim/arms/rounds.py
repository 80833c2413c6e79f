"""Puts a round into the air, and shows it."""

from shared.geometry import Point
from shared.protocol.arms import Shot
from world_shard.sim.arms.arsenal import Source
from world_shard.sim.arms.layouts import Round
from world_shard.sim.arms.ordnance import Ordnance
from world_shard.sim.world import World

MOST_EXTRAS = 64
"""The bomblets, flares and endings of unseen rounds that are shown in a tick."""


def launch(
    world: World,
    ordnance: Ordnance,
    source: Source,
    at: Point,
    velocity: Point,
    is_shown: bool = True,
    by: tuple[int, int] | tuple[()] = (),
    target: int = 0,
    goal: Point | None = None,
) -> None:
    """by: the slot of the rig that fires it, and the weapon's place."""
    at, shot = world.torus.wrap_point(*at), next(world.arms.shots) if is_shown else 0
    homing = () if goal is None else (target, True, *goal)
    world.arms.launched.append(Round(shot, ordnance.row, *source, *at, *velocity, ordnance.gravity, *homing))
    if is_shown:
        world.show(at, Shot(shot, ordnance.kind, ordnance.key, at, velocity, ordnance.gravity, *by))


def may_show_extra(world: World) -> bool:
    world.arms.extras += 1
    return world.arms.extras <= MOST_EXTRAS


def scatter(world: World, width: float) -> float:
    return (world.dice.random() - 0.5) * width
