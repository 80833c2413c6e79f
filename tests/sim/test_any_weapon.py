"""Every sample weapon, absurd figures, and the kernels against plain Python."""

import math
import random

import numpy as np
import pytest

from shared.packs.weapons import TYPES
from shared.protocol import arms, rigs
from tests.packs.samples import needs_samples
from tests.sim.flat import GROUND, TORUS, cell
from tests.sim.game import Game
from tests.sim.rigs import load_packs, put_rig, samples, typed
from tests.sim.shooting import BUTT, MOUNT, Stand, X, Z, arm
from world_shard.sim.arms import flight, target_kernels
from world_shard.sim.arms.firing import TRIGGERS
from world_shard.sim.arms.layouts import TARGET
from world_shard.sim.arms.ray_kernels import trace
from world_shard.sim.occupancy import OPEN, SOLID, probe

NUMBERS = (
    "Power", "Acceleration", "AccelerationInWater", "Gravity", "GravityInWater", "VelocityInWater", "Accuracy",
    "Explosion", "ExplosionInWater", "ExplosionBlock", "Bomblet", "BombletSTime", "BombletDiff", "TimeFuse",
    "Bound", "ExplosionAltitude", "ProximityFuseDist", "HeatCount", "MaxHeatCount", "ModeNum", "FixMode", "MaxAmmo",
    "RigidityTime", "DispenseRange", "Length", "Radius", "MarkTime", "Piercing", "DelayFuse",
)  # fmt: skip
FLAGS = "Flaming", "FAE", "GuidedTorpedo", "Destruct", "RidableOnly"


def test_every_type_has_a_trigger():
    assert TRIGGERS.keys() == set(TYPES)


@needs_samples
def test_every_sample_weapon_fires_in_each_of_its_modes():
    real = samples().weapons
    mount = "Gravity=0;ArmorDamageFactor=0;AddSeat=0,0,0" + "".join(
        f";AddWeapon=w{n},0,1.1,0" for n in range(len(real))
    )
    stand = Stand("Type=Dummy", {f"weapons/w{n}": "Type=Dummy" for n in range(len(real))}, up=6, radius=3, mount=mount)
    own = typed(stand.files | {"vehicles/butt": f"{BUTT};ArmorDamageFactor=0"}, 2)
    own.weapons.update({f"w{n}": values for n, values in enumerate(real.values())})
    stand.game.decree(creative=True, blast_damage=False, vehicle_damage=0.0)
    load_packs(stand.game, own)
    stand.pool(-20, -14)
    low, high, silent = stand.put(30), stand.put(30, 9, up=20), []
    homes = stand.world.rigs.motion.copy()
    for n, (key, values) in enumerate(real.items()):
        for mode in range(min(max(values["modenum"], 1), 2)):
            x, y, z = stand.world.rigs.position(high if values["type"] == "aamissile" else low)
            stand.look_at(*((X, GROUND, Z - 17) if values["guidedtorpedo"] else (x, y + 1, z)), ticks=0)
            arm(stand.ada, "choose", n, mode)
            stand.game.tick()
            post = stand.world.arms.posts[stand.ada.entity]
            post.ready_tick = post.gun.ready_tick = 0
            post.gun.loaded, post.gun.reloaded_tick = None, None
            post.loadout.groups.clear()
            stand.world.arms.calls.clear()
            for _ in range(6):
                stand.world.rigs.motion[:], post.lock_ticks = homes, 9_999
                if post.gun.ready_tick == 0:
                    stand.hold(1)
            silent += [key] * (post.gun.ready_tick == 0)
            stand.look(**stand.view)
            stand.ada.heard.clear()
    assert set(silent) == {key for key, values in real.items() if values["type"] == "dummy"}


@pytest.mark.parametrize("seed", range(3))
def test_absurd_figures_break_nothing_and_stay_within_the_limits(seed):
    dice, files = random.Random(seed), {"vehicles/huge": f"{BUTT};MaxHp=100000;Width=12;BoundingBox=0,90,0,900,-3,9e30"}

    def figure():
        return dice.choice([0, 0, 1, 2, 7, 50, -1, 999, 2**31 - 1, -(2**31)])

    def place():
        return ",".join(str(dice.choice([0, 0, 0, 1, -2, 3e38])) for _ in range(3))

    for kind in TYPES:
        lines = [f"{key}={figure()}" for key in dice.sample(NUMBERS, 14)] + [
            f"{key}=true" for key in dice.sample(FLAGS, 2)
        ]
        files[f"weapons/{kind}"] = f"Type={kind};Delay=0;LockTime=2;ReloadTime=3;DispenseItem=lava;{';'.join(lines)}"
        limits = ",".join(str(figure()) for _ in range(5))
        files[f"vehicles/{kind}"] = (
            f"{MOUNT.replace('=w,', f'={kind},')};AddWeapon={kind},{place()},3e38,-9,true,1,{limits}"
        )
        files[f"vehicles/{kind}"] += f";ArmorDamageFactor=0;FlareType=1;FlareOption={place()};EnableEntityRadar=true"
    files["throwable/egg"] = "StackSize=9;" + ";".join(
        f"{key}={figure()}" for key in ("Explosion", "TimeFuse", "Bound", "Gravity")
    )
    game = load_packs(Game(), files)
    people = [game.join(f"p{n}", carrying={"throw:egg": 9}, radius=2 if n == 0 else 1, wait=False) for n in range(15)]
    game.until(lambda: all(person.session.in_world for person in people))
    game.settle()
    put_rig(people[0], "huge", (X, GROUND + 20, Z + 14))
    for n, (person, kind) in enumerate(zip(people, TYPES, strict=True)):
        put_rig(person, kind, (X - 14 + 2.5 * n, GROUND, Z), crew=[person])
        arm(person, "flares")
        person.submit(arms.Throw, 0, 0.0, -30.0)
    state = game.world.arms
    for tick in range(60):
        for person in people:
            person.heard.clear()
            view = {"yaw": dice.uniform(-9, 9), "pitch": dice.choice([-55.0, 10.0, 90.0, -90.0]), "fire": tick < 45}
            person.session.send(rigs.Steer(person.session.visit, tick + 1, **view))
        game.tick()
        rounds = state.rounds[: state.flying]
        assert state.flying <= flight.MOST_ROUNDS
        assert len(state.launched) <= flight.BOMBLETS_PER_TICK + flight.MOST_EVENTS
        assert ((rounds["x"] >= 0) & (rounds["x"] < TORUS.width) & (abs(rounds["z"]) <= TORUS.depth / 2)).all()
        assert np.isfinite(game.world.rigs.motion["x"]).all()
        assert np.isfinite(rounds["y"]).all()
    assert next(state.shots) > 100


def test_a_trace_ends_at_the_first_block_that_small_steps_find(game):
    dice = random.Random(1)
    game.join("ada", radius=2)
    game.lay(
        {(dice.randint(34, 46), GROUND + dice.randint(0, 9), dice.randint(34, 46)): cell("stone") for _ in range(150)}
    )
    cells, ends = game.world.terrain.occupancy.cells, set()
    for _ in range(150):
        at = dice.uniform(36, 44), GROUND + dice.uniform(0, 9), float(dice.randint(36, 44))
        way = tuple(dice.choice([0.0, dice.uniform(-6, 6), dice.uniform(-6, 6)]) for _ in range(3))
        share, code, _ = trace(cells, at, way, False)
        steps = [*np.linspace(0, share - 1e-7, 99 * (share > 1e-7)), *[share + 1e-7] * (code != OPEN and share > 0)]
        found = [probe(cells, *(math.floor(a + w * step) for a, w in zip(at, way, strict=True))) for step in steps]
        assert found == [OPEN] * 99 * (share > 1e-7) + [SOLID] * (code != OPEN and share > 0)
        ends.add(code)
    assert ends == {OPEN, SOLID}


def test_the_strips_miss_nothing_that_is_near():
    dice, spans, targets = np.random.default_rng(1), (float(TORUS.width), float(TORUS.depth)), np.zeros(150, TARGET)
    targets["x"], targets["z"] = dice.uniform(0, spans[0], 150), dice.uniform(-spans[1] / 2, spans[1] / 2, 150)
    targets["reach"], targets["is_solid"] = dice.choice([1, 1, 9, 30, 1000], 150, p=[0.5, 0.3, 0.1, 0.09, 0.01]), True
    strips, counts = target_kernels.mark_strips(targets, spans), []
    found = target_kernels.room_to_gather(strips)
    for x, z in dice.uniform(-400, 800, (200, 2)).tolist():
        counts.append(target_kernels.gather(strips, spans, (x, 0.0, z), (0.0, 0.0, 0.0), 20.0, found))
        gaps = [max(map(abs, TORUS.offset(x, z, *at))) - reach for *at, reach in targets[["x", "z", "reach"]].tolist()]
        near, nearly = ({n for n, gap in enumerate(gaps) if gap <= most} for most in (20, 20 + 32))
        assert near <= set(found[: counts[-1]].tolist()) <= nearly
    assert sum(counts) > 200
