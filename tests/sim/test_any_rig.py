"""Every sample vehicle, and ones with absurd figures, under random hands."""

import json
import random

import numpy as np
import pytest

from shared.cells import Stack
from shared.geometry import MAX_Y, MIN_Y
from shared.protocol import arms, rigs
from tests.packs.samples import needs_samples
from tests.sim.flat import GROUND
from tests.sim.game import Game
from tests.sim.rigs import load_packs, put_rig, samples, typed
from world_shard.sim.vehicles.damage import wear
from world_shard.sim.vehicles.rig import FURTHEST_BLOCKS

STEPS = "open", "refuel", "rearm", "repair", "paint", "load", "load", "release", "hook", "unhook", "drop"
FIGURES = "0", "1", "-1", "3", "-3", "60", "-60", "1e9", "-1e9", "3e38", "-3e38"
LINES = (
    "AddSeat=#,#,#,true", "AddGunnerSeat=#,#,#,#,#,#,true,#,#,true", "AddSeat=#,#,#", "TurretPosition=#,#,#",
    "UnmountPosition=#,#,#", "BoundingBox=#,#,#,#,#,#", "CameraPosition=#,#,#,true", "MobDropOption=#,#,#",
    "AddRack=helicopter/plane/tank/vehicle,#,#,#,#,#,#,3e38,#,#,#,true", "SetWheelPos=#,#,#,#", "FlareOption=#,#,#",
    "AddTurretWeapon=w,#,#,#,#,#,true,1,#,#,#,#,#", "AddWeapon=m,#,#,#", "Width=#", "Height=#", "StepHeight=#",
    "Gravity=#", "GravityInWater=#", "FloatOffset=#", "Speed=#", "MotionFactor=#", "MobilityRoll=#", "OnGroundPitch=#",
    "FuelSupplyRange=#", "SubmergedDamageHeight=#", "ThrottleUpDown=#", "ArmorDamageFactor=#", "Float=true",
)  # fmt: skip


def absurd_pack(dice, generation):
    def line(text):
        return "".join(dice.choice(FIGURES) if letter == "#" else letter for letter in text)

    files = {"weapons/w": "Type=ASMissile;Explosion=2;Delay=0", "weapons/m": "Type=ATMissile;LockTime=2"}
    for kind in ("helicopters", "planes", "tanks", "vehicles"):
        troops = dice.choice(("EnableParachuting=true", line("AddRepellingHook=#,#,#")))
        own = "MaxHp=5000;InventorySize=2;EnableEjectionSeat=true;EnableEntityRadar=true;FlareType=1"
        files[f"{kind}/{kind}"] = ";".join((own, troops, *map(line, LINES[:3]), *map(line, dice.sample(LINES, 16))))
    return typed(files, generation)


def new_game(armoury):
    game = load_packs(Game(rules={"blast_damage": False}), armoury)
    return game, [game.join(name, carrying={"chain": 1, "drone_controller": 1}) for name in ("ada", "ben")]


def fumble(game, people, dice, ticks):
    pool = game.world.rigs
    for person in people:
        visit, rig = person.session.visit, dice.choice(pool.rigs).slot if pool.rigs else 0
        person.session.send(rigs.Flip(visit, dice.choice((*rigs.SWITCHES, "gunner")), dice.random() < 0.3))
        person.session.send(arms.Arm(visit, dice.choice(("choose", "flares", "reload")), dice.randrange(4), 1))
        person.submit(rigs.Tend, visit, rig, dice.choice(STEPS))
        if dice.random() < 0.3:
            person.submit(rigs.Alight, dice.choice(("step", "eject", "jump", "rope")))
            person.submit(rigs.Board, visit, rig, dice.choice((None, 0, 1, 2)))
        keys, view = (dice.choice((1, 1, -1)), dice.randint(-1, 1)), (dice.uniform(-360, 360), dice.uniform(-90, 90))
        person.session.send(rigs.Steer(visit, 0, *keys, dice.uniform(-80, 80), dice.uniform(-80, 80), *view, fire=True))
    game.tick(ticks)
    for name in pool.motion.dtype.names:
        assert np.isfinite(pool.motion[name]).all(), name
    heights = [*pool.motion["y"], *(game.world.entities.position(slot)[1] for slot in game.world.players)]
    assert all(MIN_Y - 8 * FURTHEST_BLOCKS < y < MAX_Y + 8 * FURTHEST_BLOCKS for y in heights)
    json.dumps(game.store.load_notes(game.shard(game.world.facts.id).claim), allow_nan=False)


def restart(game, people):
    game.crash_and_restart_world()
    game.until(lambda: all(person.handle and person.session.in_world for person in people))


@needs_samples
def test_every_sample_vehicle_is_driven_fired_reloaded_and_wrecked():
    dice, (game, people) = random.Random(1), new_game(samples())
    for n, model in enumerate(samples().vehicles):
        for person in people:
            person.submit(rigs.Alight)
        game.tick(2)
        game.until(lambda: not game.world.rigs.seatings)
        rig = put_rig(people[0], model, (44.5, GROUND + 9 * (n % 2), 40.5), crew=people, throttle=0.9)
        rig.is_locked, rig.cargo = False, (Stack("parachute", 1),) * (n % 3 == 0)
        for _ in range(3):
            fumble(game, people, dice, 5)
        if n % 40 == 0:
            load_packs(game, samples())
            restart(game, people)
        for rig in game.world.rigs.rigs:
            wear(game.world, rig, rig.health)
        game.tick(2)
        for rig in game.world.rigs.rigs:
            rig.cargo, rig.wreck_ticks = (), 600
        game.tick()
        assert not game.world.rigs.rigs


@pytest.mark.parametrize("seed", range(12))
def test_no_figures_of_a_vehicle_stop_the_world(seed):
    dice = random.Random(seed)
    game, people = new_game(absurd_pack(dice, 1))
    height = (GROUND, GROUND + 20, MAX_Y - 2)[seed % 3]
    for n, model in enumerate(dice.sample(sorted(game.armoury.vehicles), 4)):
        rig = put_rig(
            people[0], model, (44.5 + 3 * n, height, 40.5), crew=[None] * (2 * (seed % 2)) + people[n : n + 1]
        )
        rig.is_locked, rig.cargo = False, (Stack("parachute", 5),)
    for turn in range(30):
        fumble(game, people, dice, 4)
        if turn % 10 == 9:
            load_packs(game, absurd_pack(dice, turn))
        if turn == 20:
            restart(game, people)
