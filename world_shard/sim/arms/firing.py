"""What each type of weapon does when its trigger is pulled."""

import math
from collections.abc import Callable
from typing import NamedTuple

from shared.geometry import Point
from world_shard.sim.arms import air_support, spotting
from world_shard.sim.arms.arsenal import Sighting, Source
from world_shard.sim.arms.explosions import explode
from world_shard.sim.arms.guns import Gun, Post
from world_shard.sim.arms.ordnance import Ordnance, drifting
from world_shard.sim.arms.ray_kernels import trace
from world_shard.sim.arms.rounds import launch, scatter
from world_shard.sim.arms.targets import eye_of
from world_shard.sim.occupancy import FLUID, OPEN
from world_shard.sim.vehicles.damage import wear
from world_shard.sim.world import World

SHOWN_BULLETS = 40
"""In a tick. Beyond that, guns show only every second or third."""
_TORPEDO_BLOCKS, _MISSILE_BLOCKS, _STRAFING_BLOCKS, _MARK_BLOCKS = 150, 250, 150, 300
_TORPEDO_DEPTH = 0.5
_TRAIL_TICKS, _LONGEST_TRAIL_TICKS = 3, 20


class Pull(NamedTuple):
    post: Post
    gun: Gun
    ordnance: Ordnance
    source: Source
    muzzle: Point
    yaw: float
    pitch: float

    @property
    def by(self) -> tuple[int, int]:
        return self.post.seating.rig.slot, self.gun.number


def way_of(yaw: float, pitch: float, length: float) -> Point:
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    across = math.cos(pitch) * length
    return -math.sin(yaw) * across, -math.sin(pitch) * length, math.cos(yaw) * across


def _aimed(world: World, pull: Pull) -> Point:
    if spread := pull.gun.values["accuracy"]:
        return way_of(pull.yaw + scatter(world, spread), pull.pitch + scatter(world, spread), pull.ordnance.speed)
    return way_of(pull.yaw, pull.pitch, pull.ordnance.speed)


def _carried(world: World, pull: Pull) -> Point:
    (vx, vy, vz), (dx, dy, dz) = world.rigs.velocity(pull.post.seating.rig), _aimed(world, pull)
    return vx + dx, vy + dy, vz + dz


def _in_view(world: World, pull: Pull, blocks: float) -> tuple[Point, bool] | None:
    """The first block or liquid that the gunner looks at, with whether it is a liquid."""
    seating = pull.post.seating
    (x, y, z), way = eye_of(world, seating), way_of(seating.steer.yaw, seating.steer.pitch, blocks)
    share, code, _ = trace(world.terrain.occupancy.cells, (x, y, z), way, True)
    point = world.torus.wrap_point(x + way[0] * share, y + way[1] * share, z + way[2] * share)
    return (point, code == FLUID) if code > OPEN else None


def _send(world: World, pull: Pull, velocity: Point, goal: Point | None = None) -> bool:
    launch(world, pull.ordnance, pull.source, pull.muzzle, velocity, True, pull.by, pull.post.target, goal)
    return True


def _bullet(world: World, pull: Pull) -> bool:
    arms, gun = world.arms, pull.gun
    arms.bullets += 1
    every = 1 + arms.bullets_before // SHOWN_BULLETS
    if is_shown := (world.tick + pull.source.shooter) % every == 0 or world.tick - gun.shown_tick >= every:
        gun.shown_tick = world.tick
    launch(world, pull.ordnance, pull.source, pull.muzzle, _aimed(world, pull), is_shown, pull.by)
    return True


def _bomb(world: World, pull: Pull) -> bool:
    rig = pull.post.seating.rig
    if not (pull.gun.values["destruct"] and pull.post.loadout.type.values["uav"]):
        return _send(world, pull, world.rigs.velocity(rig))
    if pull.ordnance.warhead is not None:
        explode(world, world.rigs.position(rig), pull.ordnance.warhead, world.arms.blame(pull.source.player))
    wear(world, rig, rig.health)
    return True


def _torpedo(world: World, pull: Pull) -> bool:
    if not pull.gun.values["guidedtorpedo"]:
        return _send(world, pull, _carried(world, pull))
    if (seen := _in_view(world, pull, _TORPEDO_BLOCKS)) is None or not seen[1]:
        return False
    x, y, z = seen[0]
    return _send(world, pull, _carried(world, pull), (x, y - _TORPEDO_DEPTH, z))


def _homing_missile(world: World, pull: Pull) -> bool:
    if pull.post.lock < 1:
        return False
    _send(world, pull, _aimed(world, pull), pull.muzzle)
    pull.post.drop_lock()
    return True


def _surface_missile(world: World, pull: Pull) -> bool:
    seen = _in_view(world, pull, _MISSILE_BLOCKS)
    return seen is not None and not seen[1] and _send(world, pull, _aimed(world, pull), seen[0])


def _strafing(world: World, pull: Pull) -> bool:
    if (seen := _in_view(world, pull, _STRAFING_BLOCKS)) is None:
        return False
    return air_support.call(world, pull.source, pull.ordnance, seen[0], pull.post.seating.steer.yaw)


def _pod(world: World, pull: Pull) -> bool:
    seating, values = pull.post.seating, pull.gun.values
    if values["target"] == ("block",):
        seen = _in_view(world, pull, _MARK_BLOCKS)
        return seen is not None and spotting.mark(world, pull.source.player, [seen[0]], values["marktime"])
    cone = values["length"], 2 * math.degrees(math.atan2(values["radius"], values["length"]))
    view = seating.steer.yaw, seating.steer.pitch
    sighting = Sighting(eye_of(world, seating), view, cone, values["target"], values["marktime"])
    world.arms.sightings[pull.post.player] = sighting
    return True


def _smoke(world: World, pull: Pull) -> bool:
    """It keeps up with the rig until the next, and viewers draw a trail behind it."""
    if world.tick - pull.gun.shown_tick >= _TRAIL_TICKS:
        ticks = min(math.ceil(_TRAIL_TICKS / pull.gun.period_ticks) * pull.gun.period_ticks, _LONGEST_TRAIL_TICKS)
        puff = world.arms.ordnance_for("smoke", pull.gun.key, 0, lambda: drifting(ticks, 0.0))
        launch(world, puff, pull.source, pull.muzzle, world.rigs.velocity(pull.post.seating.rig), True, pull.by)
        pull.gun.shown_tick = world.tick
    return True


def _plain(world: World, pull: Pull) -> bool:
    return _send(world, pull, _aimed(world, pull))


TRIGGERS: dict[str, Callable[[World, Pull], bool]] = {
    "machinegun1": _bullet,
    "machinegun2": _bullet,
    "rocket": _plain,
    "mkrocket": _plain,
    "bomb": _bomb,
    "torpedo": _torpedo,
    "aamissile": _homing_missile,
    "atmissile": _homing_missile,
    "asmissile": _surface_missile,
    "tvmissile": lambda world, pull: _send(world, pull, _aimed(world, pull), None if pull.gun.mode else pull.muzzle),
    "cas": _strafing,
    "dispenser": lambda world, pull: _send(world, pull, _carried(world, pull)),
    "targetingpod": _pod,
    "smoke": _smoke,
    "dummy": lambda *_: False,
}
"""Each returns whether it has fired. If not, nothing is spent."""
