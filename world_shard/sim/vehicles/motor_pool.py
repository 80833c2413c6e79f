"""All rigs of one world."""

from typing import cast

import numpy as np

from shared.geometry import Point
from shared.packs.armoury import Armoury
from world_shard.sim.entities import Records
from world_shard.sim.tables import with_row
from world_shard.sim.vehicles.attitude_kernels import turned
from world_shard.sim.vehicles.chassis import CHASSIS, IDLE_SPOOL, MOTION
from world_shard.sim.vehicles.rig import Blast, Rig, RigType, Seating

Angles = tuple[float, float, float]


class MotorPool:
    def __init__(self) -> None:
        self.armoury = Armoury()
        self.types: dict[str, RigType] = {}
        """Without those that are disabled."""
        self.chassis: Records = np.zeros(1, CHASSIS)
        """Row 0 is that of inert rigs."""
        self.rigs: list[Rig] = []
        self._all: Records = np.zeros(16, MOTION)
        self.motion = self._all[:0]
        """Both by row. Removing a rig moves the last into its row, and adding one may replace the array."""
        self.by_id: dict[int, Rig] = {}
        self.by_slot: dict[int, Rig] = {}
        self.seatings: dict[int, Seating] = {}
        """By the player's slot."""
        self.blasts: list[Blast] = []
        """Of rigs that have blown up, to be set off."""
        self.unsaved: set[Rig] = set()
        """To go into the next commit."""
        self.worn: set[Rig] = set()
        """To be saved within a second: they have lost health or rounds."""
        self.changed: set[Rig] = set()
        """Their viewers are to be told."""

    def add(self, rig: Rig, at: Point, yaw: float) -> None:
        rig.row = len(self.rigs)
        self._all = with_row(self._all, rig.row)
        self.motion = self._all[: rig.row + 1]
        self.motion[rig.row] = 0
        body = self.motion[rig.row]
        body["x"], body["y"], body["z"] = at
        body["yaw"], body["peak_y"], body["spool"], body["slot"] = yaw, at[1], IDLE_SPOOL, rig.slot
        self.rigs.append(rig)
        self.by_id[rig.id] = self.by_slot[rig.slot] = rig

    def remove(self, rig: Rig) -> None:
        last = self.rigs.pop()
        if last is not rig:
            self.motion[rig.row], self.rigs[rig.row], last.row = self.motion[last.row], last, rig.row
        self.motion = self._all[: len(self.rigs)]
        del self.by_id[rig.id], self.by_slot[rig.slot]
        for pending in (self.unsaved, self.worn, self.changed):
            pending.discard(rig)

    def has(self, rig: Rig) -> bool:
        return self.by_id.get(rig.id) is rig

    def position(self, rig: Rig) -> Point:
        return cast(Point, self._read(rig, "x", "y", "z"))

    def velocity(self, rig: Rig) -> Point:
        return cast(Point, self._read(rig, "vx", "vy", "vz"))

    def angles(self, rig: Rig) -> Angles:
        """Yaw, pitch and roll."""
        return cast(Angles, self._read(rig, "yaw", "pitch", "roll"))

    def point(self, rig: Rig, local: Point, on_turret: bool = False) -> Point:
        """Where a point of its model is. It is not wrapped."""
        if on_turret and rig.type is not None:
            px, py, pz = rig.type.values["turretposition"]
            dx, dy, dz = turned((local[0] - px, local[1] - py, local[2] - pz), self._read(rig, "turret")[0], 0.0, 0.0)
            local = px + dx, py + dy, pz + dz
        (x, y, z), (dx, dy, dz) = self.position(rig), turned(local, *self.angles(rig))
        return x + dx, y + dy, z + dz

    def _read(self, rig: Rig, *fields: str) -> tuple[float, ...]:
        return tuple([self.motion[name].item(rig.row) for name in fields])
