"""What a client has been told of the rigs in view, and of the one that it sits in."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from shared.geometry import Point
from shared.protocol import arms, rigs
from shared.protocol.registry import Message


class Pose(NamedTuple):
    at: Point
    yaw: float
    pitch: float
    roll: float
    turret: float
    throttle: float


class Rigs:
    def __init__(self) -> None:
        self.packs = rigs.Packs(0, "")
        self.shots_fired = 0
        """By the rigs that it has sat in."""
        self.begin_visit()

    @property
    def reactions(self) -> dict[type[Message], Callable[[Any], object]]:
        latest = rigs.Packs, rigs.Seat, rigs.Motion, rigs.Instruments, rigs.Cargo, arms.Weapon, arms.Spotted, arms.Blips
        own: dict[type[Message], Callable[[Any], object]] = {
            rigs.Rig: self._on_rig,
            rigs.Poses: self._on_poses,
            rigs.Descent: self._on_descent,
            rigs.OwnRig: self._on_own_rig,
            arms.Shot: self._on_shot,
        }
        return own | {kind: partial(setattr, self, kind.NAME) for kind in latest}

    def begin_visit(self) -> None:
        self.states: dict[int, rigs.Rig] = {}
        self.descents: dict[int, rigs.Descent] = {}
        self.own: dict[int, rigs.OwnRig] = {}
        self._poses: dict[int, tuple[Any, ...]] = {}
        """All by entity. The rest is the latest of its kind."""
        self.seat = rigs.Seat(None)
        self.motion: rigs.Motion | None = None
        self.instruments: rigs.Instruments | None = None
        self.cargo: rigs.Cargo | None = None
        self.weapon = arms.Weapon(None)
        self.spotted, self.blips = arms.Spotted(()), arms.Blips(())

    def pose_of(self, entity: int) -> Pose:
        _, x, y, z, yaw, pitch, roll, turret, throttle, *_ = self._poses[entity]
        return Pose((x, y, z), yaw / 100, pitch / 100, roll / 100, turret / 100, throttle / 255)

    def forget(self, entity: int) -> None:
        for known in (self.states, self.descents, self._poses):
            known.pop(entity, None)

    def _on_rig(self, rig: rigs.Rig) -> None:
        self.states[rig.entity], self._poses[rig.entity] = rig, rigs.POSE.unpack(rig.pose)

    def _on_poses(self, poses: rigs.Poses) -> None:
        for record in rigs.POSE.iter_unpack(poses.data):
            self._poses[record[0]] = record

    def _on_descent(self, descent: rigs.Descent) -> None:
        self.descents[descent.entity] = descent
        if descent.how is None:
            del self.descents[descent.entity]

    def _on_own_rig(self, rig: rigs.OwnRig) -> None:
        self.own[rig.entity] = rig
        if rig.at is None:
            del self.own[rig.entity]

    def _on_shot(self, shot: arms.Shot) -> None:
        self.shots_fired += shot.by is not None and shot.by == self.seat.entity
