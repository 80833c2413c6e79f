"""All rigs of one world."""

from typing import cast

import numpy as np

from shared.geometry import Point
from shared.packs.armoury import Armoury
from shared.protocol.rigs import Instruments
from world_shard.sim.entities import Records
from world_shard.sim.tables import with_row
from world_shard.sim.vehicles.attitude_kernels import turned
from world_shard.sim.vehicles.chassis import CHASSIS, IDLE_SPOOL, INERT, MOTION, chassis_of
from world_shard.sim.vehicles.hull_kernels import Hulls
from world_shard.sim.vehicles.rig import Blast, Descent, Rig, RigType, Seating, near_origin

Angles = tuple[float, float, float]


class MotorPool:
    def __init__(self) -> None:
        self.armoury = Armoury()
        self.types: dict[str, RigType] = {}
        """Without those that are disabled."""
        self.chassis: Records = np.array([INERT.item()], CHASSIS)
        """Row 0 is that of inert rigs."""
        self.hulls: Hulls = np.zeros((0, 5)), np.zeros(2, np.int64), np.zeros(1)
        self.disabled = ""
        self.next_id = 1
        self.rigs: list[Rig] = []
        self._all: Records = np.zeros(16, MOTION)
        self.motion = self._all[:0]
        """Both by row. Removing a rig moves the last into its row, and adding one may replace the array."""
        self.by_id: dict[int, Rig] = {}
        self.by_slot: dict[int, Rig] = {}
        self.seatings: dict[int, Seating] = {}
        self.descents: dict[int, Descent] = {}
        self.opened: dict[int, Rig] = {}
        self.told: dict[int, Instruments] = {}
        self.rammed: dict[int, int] = {}
        """All by an entity's slot. The last has the tick."""
        self.tried: set[tuple[int, ...]] = set()
        """The row of a tank, with a cell that it has lately tried to crush."""
        self.loads: set[Rig] = set()
        """Those on a rack, on a chain or under a parachute."""
        self.wrecks: set[Rig] = set()
        self.blasts: list[Blast] = []
        """Of rigs that have blown up, to be set off."""
        self.unsaved: set[Rig] = set()
        """To go into the next commit."""
        self.worn: set[Rig] = set()
        """To be saved within a second: they have lost health or rounds."""
        self.changed: set[Rig] = set()
        """Their viewers are to be told."""

    def stock(self, armoury: Armoury, disabled: str) -> None:
        """Every rig takes its new definition. disabled: ids, with commas."""
        self.armoury, self.disabled = armoury, disabled
        barred = {name.strip().lower() for name in disabled.split(",")}
        allowed = [vehicle for key, vehicle in armoury.vehicles.items() if key not in barred]
        self.types = {each.id: RigType(each, armoury.boxes[each.id], row) for row, each in enumerate(allowed, 1)}
        self.chassis = np.array([INERT.item(), *map(chassis_of, allowed)], CHASSIS)
        kinds = self.types.values()
        boxes = [(*box.at, box.width / 2, box.height / 2) for kind in kinds for box in kind.boxes]
        starts = np.cumsum([0, 0, *(len(kind.boxes) for kind in kinds)])
        self.hulls = np.array(boxes, float).reshape(-1, 5), starts, np.array([0.0, *(kind.reach for kind in kinds)])
        for rig in self.rigs:
            self._fit(rig)

    def _fit(self, rig: Rig) -> None:
        rig.type = self.types.get(rig.model)
        self.motion["chassis"][rig.row] = 0 if rig.type is None else rig.type.row
        if rig.type is not None:
            rig.health = min(rig.health, rig.type.values["maxhp"])
        self.changed.add(rig)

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
        self._fit(rig)

    def remove(self, rig: Rig) -> None:
        last = self.rigs.pop()
        if last is not rig:
            self.motion[rig.row], self.rigs[rig.row], last.row = self.motion[last.row], last, rig.row
        self.motion = self._all[: len(self.rigs)]
        del self.by_id[rig.id], self.by_slot[rig.slot]
        for pending in (self.unsaved, self.worn, self.changed, self.loads, self.wrecks):
            pending.discard(rig)

    def has(self, rig: Rig) -> bool:
        return self.by_id.get(rig.id) is rig

    def note(self, rig: Rig) -> None:
        """It has changed in a way that lasts."""
        self.unsaved.add(rig)
        self.changed.add(rig)

    def carries(self, slot: int) -> bool:
        """Whether the server moves that player."""
        return slot in self.seatings or slot in self.descents

    def home_of(self, slot: int) -> Point | None:
        """Where a player stands while they fly a drone."""
        return seating.home if (seating := self.seatings.get(slot)) else None

    def position(self, rig: Rig) -> Point:
        return cast(Point, self._read(rig, "x", "y", "z"))

    def velocity(self, rig: Rig) -> Point:
        return cast(Point, self._read(rig, "vx", "vy", "vz"))

    def angles(self, rig: Rig) -> Angles:
        """Yaw, pitch and roll."""
        return cast(Angles, self._read(rig, "yaw", "pitch", "roll"))

    def point(self, rig: Rig, local: Point, on_turret: bool = False) -> Point:
        """Where a point of its model is. It is not wrapped."""
        local = near_origin(local)
        if on_turret and rig.type is not None:
            px, py, pz = rig.type.pivot
            dx, dy, dz = turned((local[0] - px, local[1] - py, local[2] - pz), self._read(rig, "turret")[0], 0.0, 0.0)
            local = px + dx, py + dy, pz + dz
        (x, y, z), (dx, dy, dz) = self.position(rig), turned(local, *self.angles(rig))
        return x + dx, y + dy, z + dz

    def _read(self, rig: Rig, *fields: str) -> tuple[float, ...]:
        return tuple([self.motion[name].item(rig.row) for name in fields])
