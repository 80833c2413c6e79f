"""A gun mount with one typed weapon, and things to shoot at."""

import math

import pytest

from shared.protocol import arms
from tests.sim.flat import GROUND, cell
from tests.sim.game import Game
from tests.sim.rigs import load_packs, put_rig, steer

X, Z = 40.5, 40.5
MUZZLE = X, GROUND + 1.45, Z
"""The gunner's eyes are there too."""
MOUNT = "MaxHp=1000;Gravity=0;GravityInWater=0;AddSeat=0,0,0;AddWeapon=w,0,1.1,0"
BUTT = "MaxHp=1000;Width=2;Height=3;Gravity=0;GravityInWater=0;Float=false;AddSeat=0,0,0"


class Stand:
    """Ada sits in a mount at X, Z, whose weapon follows her view. Yaw 0 is along +z."""

    def __init__(self, weapon, files=(), up=0, radius=4, carrying=None, preset="sandbox", mount=MOUNT, **given):
        self.files = {"weapons/w": weapon, "vehicles/mount": mount, "vehicles/butt": BUTT, **dict(files)}
        self.game = load_packs(Game(preset, **given), self.files)
        self.ada = self.game.join("ada", radius=radius, carrying=carrying)
        self.rig = put_rig(self.ada, "mount", (X, GROUND + up, Z), crew=[self.ada])
        self.world, self.view = self.game.world, {}
        self.look()

    def put(self, ahead, aside=0, up=0, model="butt", owner=None, **more):
        rig = put_rig(owner or self.ada, model, (X + aside, GROUND + up, Z + ahead), **more)
        self.game.tick()
        return rig

    def look(self, yaw=0.0, pitch=0.0, ticks=1):
        self.view = {"yaw": float(yaw), "pitch": float(pitch)}
        steer(self.ada, ticks, **self.view)

    def look_at(self, x, y, z, ticks=12):
        ex, ey, ez = self.world.rigs.point(self.rig, (0.0, 1.1, 0.0))
        dx, dy, dz = x - ex, y - ey, z - ez
        self.look(math.degrees(math.atan2(-dx, dz)), math.degrees(math.atan2(-dy, math.hypot(dx, dz))), ticks)

    def hold(self, ticks):
        """Returns in which of them a shot was seen."""
        fired = []
        for tick in range(ticks):
            before = len(self.shots)
            steer(self.ada, fire=True, **self.view)
            fired += [tick] * (len(self.shots) - before)
        return fired

    def fire(self, then_ticks=20):
        self.hold(1)
        steer(self.ada, then_ticks, **self.view)

    def choose(self, weapon=0, mode=0, ticks=16):
        arm(self.ada, "choose", weapon, mode)
        steer(self.ada, ticks, **self.view)

    @property
    def shots(self):
        return [shot for shot in self.ada.told(arms.Shot) if shot.by is not None]

    @property
    def bursts(self):
        return self.ada.told(arms.Burst)

    @property
    def weapon(self):
        return self.ada.told(arms.Weapon)[-1]

    @property
    def flying(self):
        return self.world.arms.rounds[: self.world.arms.flying]

    @property
    def edits(self):
        """By spot, the last that was stored."""
        return {change.spot: change for _, change in self.game.store.history if change.player}

    def wall(self, ahead, block="stone", half=2, high=5):
        spots = ((int(X) + dx, GROUND + dy, int(Z) + ahead) for dx in range(-half, half + 1) for dy in range(high))
        self.game.lay(dict.fromkeys(spots, cell(block)))

    def pool(self, near, far, half=3):
        """Three deep."""
        xs, zs = range(int(X) - half, int(X) + half + 1), range(int(Z) + near, int(Z) + far)
        self.game.lay({(x, y, z): cell("water") for x in xs for z in zs for y in range(GROUND - 3, GROUND)})


def arm(person, *fields):
    person.session.send(arms.Arm(person.session.visit, *fields))


def lost(rig):
    return rig.type.values["maxhp"] - rig.health


def health(person):
    return person.game.world.entities.records["health"].item(person.entity)


def just_hurt_by(points):
    """A suit heals 0.1 in each tick, and in that of the hit too."""
    return pytest.approx(min(100 - points + 0.1, 100), abs=1e-3)
