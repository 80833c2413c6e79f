"""What each `Type` of weapon does."""

import math

import pytest

from shared.cells import AIR
from shared.protocol import arms
from tests.sim.flat import GROUND, cell
from tests.sim.game import Game
from tests.sim.rigs import load_packs, put_rig, steer
from tests.sim.shooting import BUTT, MOUNT, MUZZLE, Stand, X, Z, arm, health, lost
from tests.sim.test_alliances import ally

HARMLESS = "ExplosionBlock=0"
BOXES = "BoundingBox=0,1.1,-3,1,1,2;BoundingBox=3,1.1,0,1,1,0.5"
ARMOURED = f"{BUTT};ArmorDamageFactor=0.5;ArmorMinDamage=3;ArmorMaxDamage=40;{BOXES}"


def path(stand, ticks):
    """Of the oldest round."""
    places = []
    for _ in range(ticks):
        steer(stand.ada, **stand.view)
        places += stand.flying[["x", "y", "z"]][:1].tolist()
    return places


def middle(stand, rig):
    return stand.world.rigs.point(rig, (0.0, 1.15, 0.0))


def lock_on(stand, rig, ticks=16):
    stand.look_at(*middle(stand, rig), ticks)


def test_machinegun1_hits_the_first_box_on_its_way_through_armour():
    gun = "Type=MachineGun1;Acceleration=3;Power=30;Delay=0;DamageFactor=vehicle,2;DamageFactor=tank,9"
    stand = Stand(gun, {"vehicles/armoured": ARMOURED})
    rig, behind, losses = stand.put(20, model="armoured"), stand.put(30), []
    for aside, up in (0, 1.45), (3, 1.45), (0, 2.9), (5, 1.45):
        stand.look_at(X + aside, GROUND + up, Z + 20, 2)
        before = rig.health
        stand.fire(14)
        losses.append(before - rig.health)
    assert losses == [(40 * 0.5 - 3) * 2, 40 * 0.5 * 0.5 - 3, 40 * 0.5 - 3, 0]
    assert (lost(behind), lost(stand.rig)) == (0, 0)
    assert stand.bursts[0].effect == "hit"
    assert stand.bursts[0].at == pytest.approx((X, MUZZLE[1], Z + 17 - 0.5 - 0.3))


def test_machinegun2_explodes_only_in_mode_1_and_then_also_as_it_passes():
    stand = Stand(f"Type=MachineGun2;Acceleration=3;Power=10;ModeNum=2;Explosion=3;{HARMLESS};ProximityFuseDist=2")
    beside, ahead = stand.put(20, aside=3), stand.put(40)
    stand.fire()
    assert (lost(beside), lost(ahead), stand.bursts[-1].size) == (0, 10, 0)
    stand.choose(0, 1)
    stand.fire()
    assert (stand.bursts[-1].size, stand.bursts[-1].at[2]) == (3, pytest.approx(Z + 20))
    assert lost(beside) > 0
    assert lost(ahead) == 10
    stand.look_at(*middle(stand, stand.put(20, aside=-3)))  # the first has been pushed
    stand.fire()
    assert stand.bursts[-1].at[2] == pytest.approx(Z + 20 - 1.3)


def test_a_rocket_pierces_only_outside_mode_0_with_a_small_blast_each_time():
    stand = Stand(f"Type=Rocket;Acceleration=3;ModeNum=2;Piercing=2;Explosion=2;{HARMLESS}")
    for ahead in (11, 20, 29):
        stand.wall(ahead)
    stand.fire()
    stand.choose(0, 1)
    stand.fire()
    assert [(burst.size, round(burst.at[2])) for burst in stand.bursts] == [(2, 51), (1, 51), (1, 60), (2, 69)]


def test_a_rocket_splits_into_bomblets_and_a_time_fuse_bursts_by_age():
    stand = Stand(
        f"Type=Rocket;Acceleration=2;Bomblet=12;BombletSTime=5;BombletDiff=0.2;TimeFuse=8;Explosion=1;{HARMLESS}"
    )
    stand.fire()
    bomblets = [shot for shot in stand.ada.told(arms.Shot) if shot.kind == "bomblet"]
    assert [shot.at for shot in bomblets] == [pytest.approx((X, MUZZLE[1], Z + 10))] * 12
    spread = [abs(part - own) for shot in bomblets for part, own in zip(shot.velocity, (0, 0, 2), strict=True)]
    assert 0.08 < max(spread) <= 0.1
    assert [burst.size for burst in stand.bursts] == [0, *[1] * 12]
    assert [burst.at[2] for burst in stand.bursts[1:]] == pytest.approx(
        [Z + 10 + 8 * each.velocity[2] for each in bomblets]
    )


def test_a_bomb_starts_at_its_rigs_velocity_and_may_burst_above_the_ground():
    stand = Stand(
        f"Type=Bomb;Acceleration=3;Explosion=1;{HARMLESS};ExplosionAltitude=6", up=40, mount=f"{MOUNT};Speed=0.8"
    )
    stand.world.rigs.motion["vz"][stand.rig.row] = 0.5
    stand.fire(0)
    (shot,), places = stand.shots, path(stand, 60)
    speed = shot.velocity[2]
    assert shot.velocity == (0, 0, pytest.approx(0.5, abs=0.01))
    ahead = speed * sum(0.999**n for n in range(1, 21))
    assert places[18] == pytest.approx((X, shot.at[1] - 0.03 * 20 * 21 / 2, shot.at[2] + ahead))
    assert 4.5 < stand.bursts[0].at[1] - GROUND <= 6


def test_a_bomb_with_a_delay_fuse_bounces_through_rigs_and_a_mine_waits_for_life():
    stand = Stand(f"Type=Bomb;Explosion=1;{HARMLESS};Power=50;DelayFuse=40;Bound=0.5", up=12, radius=1)
    below = stand.put(0, up=4)
    stand.fire(0)
    heights = [y - GROUND for _, y, _ in path(stand, 80)]
    contact = next(n for n in range(80) if heights[n + 1] > heights[n])
    assert max(heights[contact:]) == pytest.approx(13.45 / 4, abs=0.4)
    assert len(heights) - contact in (40, 39)
    assert (lost(below), stand.bursts[0].size) == (0, 1)

    stand = Stand(f"Type=Bomb;Explosion=1;{HARMLESS};DelayFuse=3600;ProximityFuseDist=2", radius=1)
    ben = stand.game.join("ben", at=(X + 4, GROUND, Z))
    stand.fire(60)
    assert not stand.bursts
    ben.put(X + 1.5, GROUND, Z)
    stand.game.tick(10)
    assert [burst.size for burst in stand.bursts] == [1]


def test_a_bomb_with_destruct_blows_up_its_drone():
    files = {"weapons/w": "Type=Bomb;Destruct=true;Explosion=4", "helicopters/d": "UAV=true;AddWeapon=w,0,0,0"}
    game = load_packs(Game(), files)
    ada = game.join("ada")
    drone = put_rig(ada, "d", (X, GROUND + 9, Z), crew=[ada])
    steer(ada, fire=True)
    assert (drone.health, ada.told(arms.Burst)[0].size, ada.told(arms.Shot)) == (0, 4, [])


def test_a_torpedo_levels_off_in_water_speeds_up_and_has_its_own_explosion_there():
    stand = Stand("Type=Torpedo;Acceleration=0.5;AccelerationInWater=1.5;Gravity=-0.03;Explosion=1;ExplosionInWater=3")
    stand.pool(2, 40)
    stand.fire(0)
    places = [place for place in path(stand, 60) if place[1] < GROUND]
    speeds = list(map(math.dist, places, places[1:]))
    assert speeds[1] - speeds[0] == pytest.approx(0.1)
    assert speeds[-1] == pytest.approx(1.5)
    assert places[-1][1] == pytest.approx(places[-2][1], abs=0.01)
    (burst,) = stand.bursts
    assert (burst.size, burst.effect, round(burst.at[2])) == (3, "water", 80)


def test_a_guided_torpedo_needs_water_in_view_and_heads_for_it():
    mount = "AddSeat=0,0,0;AddWeapon=w,0,1.1,0,0,0,true,1,0,-1,1,0,0"
    stand = Stand("Type=Torpedo;Acceleration=0.5;Gravity=-0.03;GuidedTorpedo=true;MaxAmmo=2", mount=mount)
    stand.pool(2, 30, half=8)
    stand.look_at(X + 12, GROUND, Z + 20)
    assert (stand.hold(3), stand.rig.rounds) == ([], {"w/0": 2})
    stand.look_at(X + 6, GROUND, Z + 20)
    stand.fire(0)
    assert min(math.dist(place, (X + 6, GROUND - 0.5, Z + 20)) for place in path(stand, 40)) < 1


def test_an_aa_missile_needs_a_lock_on_something_airborne_and_steers_by_sevenths():
    stand = Stand("Type=AAMissile;Acceleration=2;Power=40;LockTime=10;RigidityTime=3;Delay=0")
    low, high = stand.put(40, aside=-20, up=11), stand.put(50, up=20)
    lock_on(stand, low)
    assert (stand.hold(3), stand.weapon.target) == ([], None)
    lock_on(stand, high, 8)
    assert (stand.weapon.target, 0 < stand.weapon.lock < 1, stand.hold(1)) == (high.slot, True, [])
    lock_on(stand, high)
    stand.fire(0)
    stand.world.rigs.motion["x"][high.row] += 15
    start, _, rigid, turned = [stand.shots[0].at, *path(stand, 3)]
    velocity, goal = stand.shots[0].velocity, middle(stand, high)
    assert rigid == pytest.approx([at + 3 * each for at, each in zip(start, velocity, strict=True)])
    wanted = [2 * (to - at) / math.dist(goal, rigid) for to, at in zip(goal, rigid, strict=True)]
    assert turned == pytest.approx([at + (6 * v + u) / 7 for at, v, u in zip(rigid, velocity, wanted, strict=True)])
    stand.look(ticks=40)
    assert lost(high) == 40


def test_stealth_shortens_narrows_and_slows_a_lock_and_a_wall_prevents_it():
    stand = Stand("Type=AAMissile;LockTime=20", {"vehicles/shy": f"{BUTT};Stealth=0.75"})
    far, near = stand.put(48, up=18, model="shy"), stand.put(-30, up=18, model="shy")
    lock_on(stand, far)
    assert stand.weapon.target is None
    x, y, z = middle(stand, near)
    off = x + 30 * math.tan(math.radians(4)), y, z
    stand.look_at(*off)
    assert stand.weapon.target is None
    lock_on(stand, near, 4)
    stand.look_at(*off, ticks=1)
    post = stand.world.arms.posts[stand.ada.entity]
    stand.game.until(lambda: post.lock == 1)
    assert post.lock_ticks == 20 * 1.75
    stand.wall(-3)
    assert stand.weapon.target is None


def test_flares_warn_do_away_with_missiles_and_take_their_time_to_return():
    prey = f"{BUTT};FlareType=2"
    stand = Stand("Type=AAMissile;Acceleration=1;Power=40;LockTime=2;Delay=0", {"vehicles/prey": prey})
    ben = stand.game.join("ben")
    rig = stand.put(30, up=20, model="prey", crew=[ben])
    lock_on(stand, rig)
    stand.fire(0)
    stand.look(ticks=4)
    assert ben.told(arms.Weapon)[-1].is_hunted
    arm(ben, "flares")
    stand.look(ticks=210)
    assert (lost(rig), ben.told(arms.Weapon)[-1].is_hunted) == (0, False)
    assert {shot.key for shot in ben.told(arms.Shot) if shot.kind == "flare"} == {"2"}
    assert ben.told(arms.Weapon)[-1].flare_ticks in (91, 92)
    arm(ben, "flares")
    lock_on(stand, rig)
    stand.fire(45)
    assert lost(rig) == 40


def test_an_at_missile_flies_straight_or_dives_harder_from_above():
    stand = Stand(
        f"Type=ATMissile;Acceleration=1.5;Power=50;LockTime=2;ModeNum=2;Explosion=1;{HARMLESS};RidableOnly=true"
    )
    stand.game.join("ben", at=(X + 20, GROUND, Z))
    high, low = stand.put(-30, up=14), stand.put(55)
    for at in (middle(stand, high), (X + 20, GROUND + 1, Z)):
        stand.look_at(*at)
        assert stand.weapon.target is None
    lock_on(stand, low)
    stand.fire(0)
    assert max(y for _, y, _ in path(stand, 45)) < GROUND + 2
    direct = lost(low)
    stand.choose(0, 1)
    stand.fire(0)
    assert max(y for _, y, _ in path(stand, 90)) > GROUND + 20
    assert [burst.size for burst in stand.bursts] == [1, 2]
    assert 50 <= direct <= 52
    assert 60 <= lost(low) - direct <= 66


def test_an_as_missile_needs_dry_ground_in_view_lofts_and_comes_down_there():
    stand = Stand(f"Type=ASMissile;Acceleration=2;Explosion=1;{HARMLESS};ProximityFuseDist=3", up=10)
    stand.pool(10, 14)
    for at in (X, GROUND + 20, Z + 30), (X, GROUND, Z + 12):
        stand.look_at(*at)
        assert not stand.hold(2)
    stand.look_at(*(goal := (X + 10, GROUND, Z + 50)))
    stand.fire(0)
    stand.look(180)
    assert max(y for _, y, _ in path(stand, 40)) > GROUND + 14
    assert 1 <= math.dist(stand.bursts[0].at, goal) < 3


def test_a_tv_missile_follows_the_view_in_mode_0_and_is_quicker_in_mode_1():
    stand = Stand("Type=TVMissile;Acceleration=2;ModeNum=2;Delay=0")
    stand.fire(4)
    stand.look(-90, ticks=5)
    assert stand.flying[["x", "z"]].tolist() == [pytest.approx((X + 10, Z + 10))]
    assert stand.ada.told(arms.Shot)[-1].velocity == pytest.approx((2, 0, 0))
    stand.look(0, 80, 3)
    stand.look()
    stand.choose(0, 1)
    stand.fire(4)
    stand.look(-90, ticks=5)
    assert stand.flying[["x", "z"]].tolist() == [pytest.approx((X, Z + 30))]


def test_a_marker_under_open_sky_calls_down_bombs():
    stand = Stand("Type=MkRocket;Acceleration=3", rules={"blast_damage": False})
    stand.game.lay({(int(X), GROUND + 9, int(Z) - 10): cell("stone")})
    stand.look_at(X, GROUND, Z - 10)
    stand.fire(120)
    assert [burst.size for burst in stand.bursts] == [0]
    stand.look_at(X, GROUND, Z + 30)
    stand.fire(68)
    assert len(stand.flying) == 0
    stand.look(ticks=60)
    bombs = stand.bursts[2:]
    assert len(bombs) in (6, 7)
    assert {burst.size for burst in bombs} <= {3, 4}
    assert all(max(abs(x - X), abs(z - Z - 30)) <= 7.6 for x, _, z in (burst.at for burst in bombs))


def test_cas_strafes_the_point_in_view_three_times():
    stand = Stand("Type=CAS;Acceleration=4;Power=5", {"vehicles/wide": f"{BUTT};Width=4"})
    rig = stand.put(30, model="wide")
    stand.look(0, -20)
    assert not stand.hold(1)
    assert not stand.world.arms.calls
    stand.look_at(X, GROUND, Z + 30)
    stand.fire(0)
    begun, seen = [], 0
    for tick in range(1, 190):
        stand.look(**stand.view)
        shells = len({shot.shot for shot in stand.ada.told(arms.Shot)})
        begun, seen = begun + [tick] * (shells > seen and seen % 20 == 0), shells
    assert (begun, seen, stand.world.arms.calls) == ([50, 95, 140], 60, [])
    assert lost(rig) >= 3 * 5 * 5


def test_a_dispenser_lays_fire_puts_it_out_and_makes_nothing_to_gather():
    common = "Type=Dispenser;Acceleration=1;DispenseRange=2;Delay=0;DispenseItem="
    files = {"weapons/hose": f"{common}water_bucket", "weapons/sand": f"{common}sand"}
    mount = f"{MOUNT};AddWeapon=hose,0,1.1,0;AddWeapon=sand,0,1.1,0"
    stand = Stand(f"{common}flint_and_steel", files, mount=mount, carrying={"sand": 3})
    stand.fire(15)
    assert [change.after for change in stand.edits.values()] == [cell("fire")] * 5
    stand.choose(1)
    stand.fire(30)
    assert [change.after for change in stand.edits.values()] == [AIR] * 5
    assert cell("water").block in {change.after.block for _, change in stand.game.store.history}
    stand.choose(2)
    stand.fire()
    assert [change.after for change in stand.edits.values()].count(cell("sand")) == 3
    assert not stand.ada.inventory


def test_a_pod_marks_strangers_of_its_sorts_for_the_team_and_for_a_time():
    pod = "Type=TargetingPod;Length=50;Radius=10;MarkTime=2;Target=vehicles"
    stand = Stand(
        pod, {"weapons/point": "Type=TargetingPod;Target=block;MarkTime=1"}, mount=f"{MOUNT};AddWeapon=point,0,0,0"
    )
    ben, cy = stand.game.join("ben", at=(X, GROUND, Z + 9)), stand.game.join("cy", at=(X + 2, GROUND, Z + 9))
    ally(stand.ada, ben)
    for ahead, aside in (30, 12), (30, -13), (55, 0), (20, -5):  # the cone is 22.6 degrees
        stand.put(ahead, aside, owner=cy)
    stand.put(20, 4, owner=ben)
    stand.game.lay({(int(X) - 2, GROUND + 1, int(Z) + 8): cell("stone")})
    stand.fire(50)
    for person in (stand.ada, ben):
        assert person.told(arms.Spotted)[-1].marks == (("vehicles", X + 12, pytest.approx(GROUND + 0.35), Z + 30),)
    stand.look(ticks=30)
    assert (ben.told(arms.Spotted)[-1].marks, cy.told(arms.Spotted)) == ((), [])
    stand.choose(1)
    stand.look_at(X - 9, GROUND, Z)
    stand.fire()
    ((sort, *at),) = ben.told(arms.Spotted)[-1].marks
    assert (sort, at) == ("block", pytest.approx([X - 9, GROUND, Z]))


def test_smoke_is_only_seen_and_a_dummy_does_nothing():
    stand = Stand(
        "Type=Smoke;Power=50;Explosion=5;Delay=0",
        {"weapons/d": "Type=Dummy;MaxAmmo=5"},
        mount=f"{MOUNT};AddWeapon=d,0,0,0",
    )
    near = stand.put(1)
    assert stand.hold(9) == [0, 3, 6]
    assert {(shot.kind, shot.key) for shot in stand.shots} == {("smoke", "w")}
    stand.choose(1)
    assert (stand.hold(9), stand.rig.rounds["d/0"], lost(near), len(stand.flying)) == ([], 5, 0, 0)
    assert {burst.size for burst in stand.bursts} == {0}


def test_a_rangefinder_marks_within_40_degrees_and_radar_tells_friend_from_foe():
    stand = Stand("Type=Dummy", mount=f"{MOUNT};EnableEntityRadar=true", preset="pvp")
    ben = stand.game.join("ben", at=(X + 5, GROUND, Z), carrying={"rangefinder": 1})
    cy = stand.game.join("cy", at=(X + 12, GROUND, Z + 20))
    stand.game.join("di", at=(X - 3, GROUND, Z + 20))
    ally(stand.ada, ben)
    stand.put(-65, owner=cy)
    stand.put(-60, owner=cy)
    for person in (ben, cy):
        person.session.send(arms.Spot(person.session.visit, 0.0, 0.0))
    stand.game.wait(14)
    assert stand.ada.told(arms.Spotted)[-1].marks == (("players", X + 12, GROUND, Z + 20),)
    assert stand.ada.told(arms.Blips)[-1].blips == ((5, 0, False), (-3, 20, True), (12, 20, True), (0, -60, True))
    stand.game.wait(2)
    assert (stand.ada.told(arms.Spotted)[-1].marks, cy.told(arms.Spotted), health(cy)) == ((), [], 100)
