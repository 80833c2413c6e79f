"""Magazines, rates, heat, seats and aim."""

import math

import pytest

from shared.protocol import arms, rigs
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND
from tests.sim.game import Game
from tests.sim.pilots import pilot
from tests.sim.rigs import load_packs, put_rig, steer, typed
from tests.sim.shooting import MOUNT, MUZZLE, Stand, X, Z, arm, lost
from world_shard.sim.arms import firing, flight
from world_shard.sim.arms.guns import paced
from world_shard.sim.vehicles.damage import wear

GUN = "Type=MachineGun1;Acceleration=3;Power=10;Delay=0"
GRENADE = {"throwable/egg": "StackSize=9;Explosion=2;TimeFuse=3;Gravity=-0.04;Bound=0.3"}


def angles(shot):
    x, y, z = shot.velocity
    return pytest.approx((math.degrees(math.atan2(-x, z)), math.degrees(math.atan2(-y, math.hypot(x, z)))), abs=1e-3)


def test_the_rate_is_the_one_that_players_know():
    assert [paced(delay) for delay in (0, 3, 4, 6, 7, 9, 10, 19, 20)] == [1, 4, 6, 8, 10, 12, 16, 25, 30]
    assert Stand(f"{GUN};Delay=5", radius=1).hold(22) == [0, 7, 14, 21]


def test_a_magazine_empties_is_reloaded_and_runs_out_and_what_is_left_is_stored():
    stand = Stand(f"{GUN};Round=3;MaxAmmo=8;ReloadTime=10", radius=1)
    assert stand.hold(6) == [0, 1, 2]
    assert (stand.weapon.loaded, stand.weapon.spare, stand.weapon.is_reloading) == (0, 5, True)
    assert stand.hold(7) == [6]
    stand.look(ticks=25)
    stand.game.crash_and_restart_world()
    stand.game.settle()
    (rig,) = stand.game.world.rigs.rigs
    assert rig.rounds == {"w/0": 4}
    assert stand.hold(40) == [0, 1, 2, 12]
    assert (stand.weapon.loaded, stand.weapon.spare, stand.weapon.is_reloading) == (0, 0, False)
    rig.rounds["w/0"] = 1
    assert stand.hold(20) == [10]


def test_a_magazine_can_be_topped_up_early():
    stand = Stand(f"{GUN};Round=3;MaxAmmo=8;ReloadTime=10", radius=1)
    stand.fire(1)
    arm(stand.ada, "reload")
    assert stand.hold(14) == [10, 11, 12]
    assert stand.rig.rounds == {"w/0": 4}


def test_fire_is_unlimited_without_a_magazine_and_free_for_a_creative_player():
    stand = Stand(GUN, radius=1)
    assert (len(stand.hold(50)), stand.weapon.loaded) == (50, -1)
    stand = Stand(f"{GUN};MaxAmmo=2;ReloadTime=5", radius=1, rules={"creative": True})
    assert (stand.hold(14), stand.rig.rounds) == ([0, 1, 6, 7, 12, 13], {"w/0": 2})


def test_heat_follows_the_formula_tick_by_tick():
    expected, heat, cooling = [], 0, 1
    for tick in range(200):
        cooling += heat < 100
        heat = max(heat - 1 - cooling // 20, 0)
        if heat < 100 and not 90 <= tick < 130:
            heat, cooling = heat + 12 + 30 * (heat + 12 >= 100), 1
            expected.append(tick)
    stand = Stand(f"{GUN};HeatCount=12;MaxHeatCount=100", radius=1)
    fired = stand.hold(90)
    stand.look(ticks=40)
    assert [*fired, *(130 + tick for tick in stand.hold(70))] == expected
    assert stand.weapon.heat == 1


def test_a_change_costs_15_ticks_and_a_group_shares_its_delay():
    files = {"weapons/same": f"{GUN};Group=main", "weapons/other": f"{GUN};ModeNum=3;FixMode=2"}
    mount = f"{MOUNT};AddWeapon=same,0,1,0;AddWeapon=other,0,1,0"
    stand = Stand(f"{GUN};Delay=50;Group=Main", files, radius=1, mount=mount)
    stand.fire(0)
    arm(stand.ada, "choose", 2, 1)
    assert (stand.hold(17), stand.weapon.weapon, stand.weapon.mode) == ([15, 16], 2, 2)
    arm(stand.ada, "choose", 1)
    arm(stand.ada, "choose", 9)
    assert (stand.hold(43), stand.shots[-1].key) == ([60 - 18], "same")


def test_mounts_fire_in_turn_from_where_the_hull_puts_them_and_scatter_by_their_accuracy():
    heli = "Gravity=0;AddSeat=0,0,0;AddWeapon=w,2,0,1,5,-3;AddWeapon=w,-2,0,1,-5,0;AddWeapon=wide,0,0,0"
    game = load_packs(
        Game(), {"weapons/w": GUN, "weapons/wide": f"{GUN};Accuracy=8", "vehicles/v": MOUNT, "tanks/h": heli}
    )
    ada = game.join("ada")
    put_rig(ada, "h", (X, GROUND, Z), 90.0, [ada])
    steer(ada, 3, fire=True, yaw=-20.0, pitch=40.0)
    left, right, again = ada.told(arms.Shot)
    assert left.at == again.at == pytest.approx((X - 1, GROUND + 0.35, Z + 2))
    assert right.at == pytest.approx((X - 1, GROUND + 0.35, Z - 2))
    assert [*map(angles, (left, right))] == [(95, -3), (85, 0)]
    arm(ada, "choose", 1)
    steer(ada, 200, fire=True)
    yaws, pitches = zip(*(angles(shot).expected for shot in ada.told(arms.Shot) if shot.key == "wide"), strict=True)
    assert 86 <= min(yaws) < 86.5
    assert 93.5 < max(yaws) <= 94
    assert -4 <= min(pitches) < -3.5 < 3.5 < max(pitches) <= 4


def test_a_weapon_is_its_seats_and_the_pilots_only_if_allowed_and_nobody_sits_there():
    seats = "MaxHp=99;AddSeat=0,0,0;AddGunnerSeat=0,0,2;AddSeat=0,0,4"
    mounts = "AddWeapon=w,0,1,0,0,0,true,2;AddWeapon=his,0,1,0,0,0,false,2;AddWeapon=hers,0,1,0"
    stand = Stand(GUN, {"weapons/his": GUN, "weapons/hers": GUN}, radius=1, mount=f"{seats};{mounts}")
    stand.choose(1)
    assert stand.weapon.weapon == 0
    ben, cy = stand.game.join("ben"), stand.game.join("cy")
    stand.rig.is_locked = False
    assert [ben.aim(rigs.Board, stand.rig.slot), cy.aim(rigs.Board, stand.rig.slot)] == [None, None]
    arm(ben, "choose", 1)
    arm(cy, "choose", 1)
    stand.choose(0)
    assert [each.told(arms.Weapon)[-1].weapon for each in (stand.ada, ben, cy)] == [2, 1, None]
    steer(cy, 2, fire=True)
    steer(ben, 1, fire=True)
    assert [shot.key for shot in stand.shots] == ["his"]


def test_aim_follows_the_view_within_its_limits_at_15_degrees_a_tick():
    stand = Stand(GUN, radius=1, mount="AddSeat=0,0,0;AddWeapon=w,0,1,0,0,0,true,1,90,-50,120,-20,10")
    stand.look(90, 0, 10)
    stand.view = {"yaw": 130.0, "pitch": -15.0}
    stand.hold(4)
    assert list(map(angles, stand.shots)) == [(105, -15), (120, -15), (130, -15), (130, -15)]
    for view, wanted in ((-160, 60), (-160, 10)), ((-100, -60), (-150, -20)), ((0, 0), (40, 0)):
        stand.look(*view, 15)
        stand.fire(0)
        assert wanted == angles(stand.shots[-1])


def test_a_turret_weapon_swings_with_the_turret_and_is_no_quicker():
    tank = (
        "AddSeat=0,1,0;TurretPosition=0,0,-1;CameraRotationSpeed=20;AddTurretWeapon=w,0,2,3,0,0,true,1,0,-360,360,-9,9"
    )
    game = load_packs(Game(), {"weapons/w": GUN, "tanks/t": tank})
    ada = game.join("ada")
    rig = put_rig(ada, "t", (X, GROUND, Z), crew=[ada])
    steer(ada, 9, fire=True, yaw=90.0, pitch=-30.0)
    turret = game.world.rigs.motion["turret"][rig.row]
    assert 0 < turret < 90
    assert (turret, -9) == angles(ada.told(arms.Shot)[-1])
    steer(ada, 200, yaw=90.0)
    steer(ada, fire=True, yaw=90.0)
    assert ada.told(arms.Shot)[-1].at == pytest.approx((X - 4, GROUND + 2.35, Z - 1))


def test_a_reload_of_the_packs_keeps_the_choice_and_what_flies_and_a_rig_may_go_at_any_time():
    stand = Stand(GUN, {"weapons/b": f"{GUN};Acceleration=1;Delay=30;MaxAmmo=9"}, mount=f"{MOUNT};AddWeapon=b,0,1.1,0")
    butt = stand.put(20)
    stand.choose(1)
    stand.fire(1)
    changed = {"weapons/b": f"{GUN};Power=7;MaxAmmo=9", "vehicles/mount": "AddSeat=0,0,0;AddWeapon=b,0,1.1,0"}
    load_packs(stand.game, typed(stand.files | changed, 2))
    assert stand.hold(38) == [37]
    stand.look(ticks=10)
    assert (lost(butt), stand.weapon.weapon, stand.weapon.loaded) == (10 + 7, 0, 7)

    stand.fire(0)
    load_packs(stand.game, typed({"vehicles/butt": stand.files["vehicles/butt"]}, 3))
    assert (stand.hold(10), lost(butt)) == ([], 24)
    stand.look()
    load_packs(stand.game, typed(stand.files, 4))
    stand.fire(1)
    stand.ada.leave()
    wear(stand.world, stand.rig, stand.rig.health)
    stand.game.tick(20)
    assert lost(butt) == 34
    stand.game.tick(700)
    assert not stand.world.rigs.has(stand.rig)
    assert not (stand.world.arms.loadouts)
    assert not (stand.world.arms.posts)
    assert not (stand.world.arms.names)


def test_a_round_vanishes_where_nothing_is_loaded_and_when_its_shooter_dies():
    stand = Stand(f"{GUN};Acceleration=0.5", radius=1, preset="coop")
    stand.fire(40)
    assert len(stand.flying) == 1
    stand.look(ticks=20)
    assert len(stand.flying) == 0
    stand.fire(2)
    stand.world.entities.records["health"][stand.ada.entity] = 0
    stand.world.dying[stand.world.player_at(stand.ada.handle)] = "fall", ""
    stand.game.tick(3)
    assert (len(stand.flying), stand.bursts[-1].effect) == (0, "none")


def test_rounds_cross_the_seam_of_the_world():
    game = load_packs(
        Game(), {"weapons/w": GUN, "vehicles/m": MOUNT, "vehicles/butt": "MaxHp=99;Height=3;AddSeat=0,0,0"}
    )
    ada = game.join("ada", at=(5.5, GROUND, 40.5), radius=2)
    put_rig(ada, "m", (5.5, GROUND, 40.5), 90.0, [ada])
    butt = put_rig(ada, "butt", (767.9, GROUND, 40.5))
    steer(ada, 9, yaw=90.0)
    steer(ada, fire=True, yaw=90.0)
    steer(ada, 5, yaw=90.0)
    assert lost(butt) == 10


def test_when_too_much_flies_bullets_go_first_and_when_many_fire_all_hit_but_few_are_shown(monkeypatch):
    monkeypatch.setattr(flight, "MOST_ROUNDS", 5)
    stand = Stand("Type=Rocket;Acceleration=0.05", {"weapons/g": GUN}, mount=f"{MOUNT};AddWeapon=g,0,1.1,0")
    stand.fire(0)
    stand.choose(1)
    stand.hold(12)
    assert stand.flying["shot"].tolist() == [1, 10, 11, 12, 13]

    monkeypatch.undo()
    monkeypatch.setattr(firing, "SHOWN_BULLETS", 1)
    stand.look(ticks=30)
    butt = stand.put(12)
    shown = stand.hold(20)
    stand.look(ticks=5)
    assert (len(shown) in (10, 11), lost(butt)) == (True, 200)


def test_nothing_is_fired_or_thrown_from_a_cabin_or_in_space():
    game = load_packs(Game("coop"), {"weapons/w": GUN, "vehicles/m": MOUNT, **GRENADE})
    ada = game.join("ada", at=(), carrying={"throw:egg": 2})
    x, y, z = ada.position
    assert game.world.ships.cabin_at((x, y, z))
    assert ada.do(arms.Throw, ada.slot_of("throw:egg"), 0.0, 0.0) == Reason.NOT_HERE
    put_rig(ada, "m", (x, y, z), crew=[ada])
    steer(ada, 5, fire=True)
    ben = pilot(load_packs(Game("coop"), GRENADE), "ben", carrying={"throw:egg": 2})
    assert ben.do(arms.Throw, ben.slot_of("throw:egg"), 0.0, 0.0) == Reason.NOT_HERE
    assert ada.told(arms.Weapon)[-1].weapon == 0
    assert not ada.told(arms.Shot)
    assert ada.inventory["throw:egg"] == ben.inventory["throw:egg"] == 2


def test_a_grenade_leaves_the_inventory_bounces_to_rest_and_bursts_after_its_seconds():
    game = load_packs(Game(), GRENADE | {"throwable/can": "TimeFuse=1;AliveTime=4;Gravity=-0.04"})
    ada = game.join("ada", carrying={"throw:egg": 2, "throw:can": 1, "dirt": 1}, radius=4)
    assert ada.do(arms.Throw, ada.slot_of("dirt"), 0.0, 0.0) == Reason.NOT_USABLE
    for _ in range(2):
        ada.submit(arms.Throw, ada.slot_of("throw:egg"), -90.0, 0.0, 10)
    game.tick(60)
    assert (ada.answers[1:], ada.inventory["throw:egg"]) == ([None, Reason.COOLING_DOWN], 1)
    first, *_, last = ada.told(arms.Shot)
    assert (first.at, first.velocity) == ((X, GROUND + 1.5, Z), pytest.approx((1.5 * 10 / 25, 0, 0)))
    assert not ada.told(arms.Burst)
    assert (last.gravity, last.velocity[1]) == (0, 0)
    game.tick()
    (burst,) = ada.told(arms.Burst)
    assert (burst.shot, burst.size, burst.at[1]) == (first.shot, 2, pytest.approx(GROUND, abs=0.02))
    assert X + 8 < burst.at[0] < X + 14
    assert math.dist(burst.at, last.at) < 0.3

    ada.submit(arms.Throw, ada.slot_of("throw:can"), 0.0, 60.0, 99)
    game.tick(80)
    assert math.hypot(*next(shot for shot in ada.told(arms.Shot) if shot.key == "can").velocity) == pytest.approx(1.5)
    assert len(ada.told(arms.Burst)) == 1
    game.tick()
    assert ada.told(arms.Burst)[1].size == 0
    game.crash_and_restart_world()
    game.settle()
    assert ada.inventory == {"throw:egg": 1, "dirt": 1}


def test_a_shot_starts_at_the_muzzle_and_names_its_rig():
    stand = Stand(f"{GUN};Acceleration=8;Gravity=-0.01", radius=1)
    stand.fire(0)
    (shot,) = stand.shots
    assert (shot.kind, shot.key, shot.by, shot.weapon) == ("round", "w", stand.rig.slot, 0)
    assert (*shot.at, *shot.velocity, shot.gravity) == pytest.approx((*MUZZLE, 0, 0, 3.9 * 8 / 4, -0.01 * 8 / 4))
    assert stand.flying[["y", "z"]].tolist() == [pytest.approx((MUZZLE[1] - 0.02, Z + 7.8))]
