"""What hits and explosions cost, whom the rules spare, and what becomes of blocks."""

import math
from collections import Counter

import pytest

from shared.cells import AIR
from shared.protocol.ground import Died
from shared.records import Batch
from shared.store.history import block_history
from shared.store.selection import Selection
from shared.store.worlds import Committed
from tests.sim.flat import GROUND, cell, generated
from tests.sim.rigs import steer
from tests.sim.shooting import MOUNT, Stand, X, Z, health, just_hurt_by, lost
from tests.sim.test_alliances import ally
from tests.store.building import Operator, Site, sign_up
from tests.store.conftest import database  # noqa: F401
from world_shard.sim.arms import craters
from world_shard.sim.arms.explosions import explode
from world_shard.sim.arms.ordnance import Warhead
from world_shard.sim.entities import MACHINE
from world_shard.sim.life import spawning
from world_shard.sim.vehicles.damage import wear
from world_shard.sim.vehicles.rig import Blame
from world_shard.sim.vehicles.seats import sit

GUN = "Type=MachineGun1;Acceleration=3;Power=4;Delay=0"
AIRBURST = "Type=Rocket;Acceleration=2;TimeFuse=10;Explosion=4;ExplosionBlock=0"
"""It bursts 20 blocks ahead, 1.45 above the ground."""


def damage(size, blocks, share=1.0):
    exposure = (1 - blocks / (2 * size)) * share
    return int(4 * 2 * size * (exposure**2 + exposure) + 1)


def shell(stand, ahead=20, aside=0, then_ticks=40):
    stand.look_at(X + aside, GROUND, Z + ahead)
    stand.fire(then_ticks)


def test_an_explosion_harms_and_pushes_by_distance_and_cover():
    stand = Stand(f"{AIRBURST};DamageFactor=vehicle,2")
    near, far, outside = (stand.put(20, aside, up=1.1) for aside in (-3, -6, -8.1))
    hidden, half_hidden = stand.put(25, up=1.1), stand.put(20, 5, up=1.1)
    stand.wall(23, half=1)
    stand.game.lay({(int(X) + 3, GROUND + y, int(Z) + 20 + z): cell("stone") for y in (0, 1, 2) for z in (0, 1)})
    stand.world.rigs.motion["z"][half_hidden.row] -= 0.8
    stand.fire(10)
    assert [lost(each) for each in (near, far, outside, hidden)] == [2 * damage(4, 3), 2 * damage(4, 6), 0, 0]
    assert lost(half_hidden) == 2 * damage(4, math.hypot(5, 0.8), 0.5)
    vx, vy, _ = stand.world.rigs.velocity(near)
    assert (vx, vy) == pytest.approx([5 / 8 * part / math.hypot(3, 1.15) for part in (-3 * 0.4, 1.15 * 0.1)])


def test_a_rig_takes_one_explosion_in_a_tick_and_a_wreck_sets_off_its_own():
    stand = Stand(GUN)
    rig, neighbour, blame = stand.put(20), stand.put(20, 3), Blame(stand.ada.key[0], "ada")
    for _ in range(2):
        explode(stand.world, (X - 2, GROUND + 0.35, Z + 20), Warhead(2, 0), blame)
    stand.game.tick()
    assert lost(rig) == damage(2, 2)
    gap = math.dist(*map(stand.world.rigs.position, (rig, neighbour)))
    wear(stand.world, rig, rig.health)
    stand.game.tick(4)
    assert lost(neighbour) == pytest.approx(damage(2, gap), abs=1)
    assert stand.edits
    assert stand.bursts[-1].size == 2


@pytest.mark.parametrize(
    ("rules", "are_allies", "factor"),
    [
        ({}, False, 1),
        ({"vehicle_damage": 2.0}, False, 2),
        ({"pvp": False}, False, 0),
        ({"friendly_fire": False}, True, 0),
        ({"friendly_fire": True}, True, 1),
    ],
)
def test_the_rules_decide_who_is_harmed_and_pushed(rules, are_allies, factor):
    stand = Stand(f"{AIRBURST};Explosion=2;Power=3;DamageFactor=player,0.5", preset="pvp", rules=rules)
    ben = stand.game.join("ben", at=(X + 1, GROUND, Z + 20))
    rig = stand.put(20, -2, up=1.1, owner=ben)
    if are_allies:
        ally(stand.ada, ben)
    stand.fire(10)
    assert health(ben) == just_hurt_by(factor * 5 * 0.5 * damage(2, math.hypot(1, 1.45)))
    assert lost(rig) == factor * damage(2, 2)
    assert (ben.position[0] > X + 1.25, any(stand.world.rigs.velocity(rig))) == (bool(factor),) * 2


def test_bullets_kill_a_player_in_the_shooters_name_unless_harm_is_off():
    for preset, deaths in ("pvp", [("player", "ada")]), ("sandbox", []):
        stand = Stand(GUN, preset=preset, rules={"pvp": True}, radius=2)
        ben = stand.game.join("ben", at=(X, GROUND, Z + 9))
        stand.fire(2)
        assert health(ben) == just_hurt_by(20 if deaths else 0)
        stand.hold(5)
        stand.look(ticks=30)
        assert [(died.cause, died.by) for died in ben.told(Died)] == deaths


@pytest.mark.parametrize("share", [0.25, 0])
def test_a_hit_on_the_crew_costs_them_their_share_and_their_rig_double(share):
    stand = Stand(GUN, {"vehicles/open": f"MaxHp=99;AddSeat=0,0.4,0;DamageFactor={share}"}, preset="pvp", radius=2)
    ben = stand.game.join("ben")
    rig = stand.put(9, model="open", owner=ben, crew=[ben])
    stand.fire(2)
    assert (health(ben), lost(rig)) == (just_hurt_by(5 * 4 * share), 8)


def test_ones_own_explosion_spares_crew_mates_but_not_oneself():
    stand = Stand(f"{AIRBURST};TimeFuse=2", preset="pvp", radius=2, mount=f"{MOUNT};AddSeat=0,0,2;DamageFactor=0.5")
    ben = stand.game.join("ben")
    sit(stand.world, stand.world.player_at(ben.handle), stand.rig, 1)
    stand.fire(2)
    assert (health(ben), lost(stand.rig)) == (100, damage(4, math.hypot(4, 1.1)))
    assert health(stand.ada) == just_hurt_by(5 * 0.5 * lost(stand.rig))


def test_a_cabin_shelters_and_a_ship_is_not_holed():
    stand = Stand(GUN, preset="pvp")
    ben = stand.game.join("ben", at=())
    x, y, z = ben.position
    assert stand.world.ships.cabin_at((x, y, z))
    explode(stand.world, (x, y + 1, z), Warhead(9, 9, is_flaming=True), Blame(stand.ada.key[0], "ada"))
    stand.game.tick(20)
    assert (health(ben), ben.position, stand.edits) == (100, (x, y, z), {})


def test_machines_are_hit_provoked_and_destroyed(monkeypatch):
    monkeypatch.setattr(spawning, "_TRIES_PER_ROUND", 0)
    stand = Stand(f"{GUN};Power=25", preset="coop", rules={"machines": "normal"}, radius=2)
    entities = stand.world.entities
    slot = spawning.add_creature(stand.world, MACHINE, stand.world.wildlife.breed_of["machine.heavy"], (X, 64.0, Z + 4))
    stand.fire(1)
    assert (entities.records["health"][slot], entities.minds["target"][slot]) == (60 - 25, stand.ada.handle)
    stand.hold(2)
    stand.look(ticks=4)
    assert not stand.ada.seen("machine")


def test_fae_breaks_nothing_and_sets_alight():
    stand = Stand(f"{AIRBURST};ExplosionBlock=4;FAE=true;DamageFactor=player,0.1", preset="pvp")
    ben, rig = stand.game.join("ben", at=(X + 4, GROUND, Z + 20)), stand.put(20, -4, up=1.1)
    stand.fire(10)
    assert stand.bursts[0].effect == "fuel"
    assert 140 <= rig.burning_ticks <= 15 * 20 / 2
    after_blast = health(ben)
    stand.game.wait(4)
    assert health(ben) <= after_blast - 10
    assert lost(rig) > damage(4, 4)
    stand.game.wait(5)
    assert not (stand.edits)
    assert not (stand.world.arms.burning)


def test_a_crater_is_as_deep_as_its_rays_get_and_drops_nothing():
    stand = Stand("Type=Rocket;Acceleration=3;Explosion=1;ExplosionBlock=4")
    shell(stand)
    # Dirt costs a ray 0.465 a step, so the strongest makes 11 steps of 0.3 and the weakest 6. Stone costs 2.145.
    gaps = {spot: math.dist([axis + 0.5 for axis in spot], (X, GROUND, Z + 20)) for spot in stand.edits}
    assert max(gaps.values()) < 4.6
    assert min(y for _, y, _ in gaps) == GROUND - 3
    assert {(40 + dx, GROUND - 1, 60 + dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1)} < gaps.keys()
    assert {(change.after, change.player) for change in stand.edits.values()} == {(AIR, stand.ada.key[0])}
    assert (stand.ada.sees((40, GROUND - 2, 60)), stand.ada.inventory) == (AIR, {})


def test_explosions_spare_claims_containers_landmarks_water_and_bedrock_even_after_the_shooter_has_left():
    stand = Stand("Type=Rocket;Acceleration=1;Explosion=1;ExplosionBlock=8;Flaming=true")
    ben = stand.game.join("ben", at=(X + 9, GROUND, Z + 20), carrying={"base_core": 1, "crate": 1, "beacon": 1})
    assert ben.place("base_core", (50, GROUND, 60)) is None
    ben.put(X, GROUND, Z + 23)
    kept = {(38, GROUND, 61): "crate", (39, GROUND, 62): "beacon"}
    assert [ben.place(block, spot) for spot, block in kept.items()] == [None, None]
    stand.game.lay({(39, GROUND - 1, 59): cell("bedrock"), (38, GROUND - 1, 58): cell("water")})
    shell(stand, then_ticks=2)
    stand.ada.leave()
    stand.game.tick(40)
    mine = {spot: change for spot, change in stand.edits.items() if change.player == stand.ada.key[0]}
    assert len(mine) > 50
    assert max(x for x, _, z in mine if abs(z - 60) <= 8) == 50 - 8 - 1
    assert not mine.keys() & {*kept, (39, GROUND - 1, 59), (38, GROUND - 1, 58)}


def test_a_wreck_spares_its_owners_base_and_their_own_rocket_does_not():
    stand = Stand("Type=Rocket;Acceleration=3;Explosion=2", carrying={"base_core": 1})
    assert stand.ada.place("base_core", (43, GROUND, 45)) is None
    rig, before = stand.put(9), stand.edits
    wear(stand.world, rig, rig.health)
    stand.game.tick(10)
    assert (stand.bursts[0].size, stand.edits) == (2, before)
    shell(stand, -1, 7)
    assert stand.edits[47, GROUND - 1, 39].after == AIR


def test_a_drones_operator_cannot_be_hit_and_does_not_fire_from_a_cabin():
    files = {"helicopters/d": "UAV=true;Gravity=0;Height=0.2;Width=0.2;MaxHp=99;AddWeapon=w,0,0,0"}
    stand = Stand(GUN, files, preset="pvp", radius=2)
    ben = stand.game.join("ben", at=())
    cabin = ben.position
    ben.put(X + 9, GROUND, Z)
    drone, player = stand.put(9, model="d", owner=ben), stand.world.player_at(ben.handle)
    sit(stand.world, player, drone, 0, home=(X + 9, GROUND, Z))
    stand.fire(6)
    steer(ben, fire=True)
    assert (health(ben), lost(drone), stand.shots[-1].by) == (100, 0, drone.slot)
    fired = len(stand.shots)
    sit(stand.world, player, drone, 0, home=cabin)
    steer(ben, 5, fire=True)
    assert len(stand.shots) == fired


def test_flaming_leaves_fires_that_burn_out_and_the_rule_keeps_all_blocks():
    stand = Stand("Type=Rocket;Acceleration=3;Explosion=3;Flaming=true")
    shell(stand, then_ticks=15)
    assert Counter(change.after for change in stand.edits.values())[cell("fire")] > 5
    stand.game.wait(5)
    assert {change.after for change in stand.edits.values()} == {AIR}
    before = stand.edits
    stand.game.decree(blast_damage=False)
    shell(stand, -20)
    assert (len(stand.bursts), stand.edits) == (2, before)


def test_a_huge_crater_is_dug_a_little_in_each_tick():
    stand, most = Stand(GUN), 0
    explode(stand.world, (X, GROUND + 0.1, Z + 30), Warhead(1, 50), Blame(stand.ada.key[0], "ada"))
    for _ in range(60):
        before = len(stand.game.store.history)
        stand.game.tick()
        most = max(most, len(stand.game.store.history) - before)
    assert most == craters.CELLS_PER_TICK
    assert len(stand.edits) > 10 * most
    assert stand.world.arms.work is None


async def test_postgres_lists_a_crater_under_its_shooter_and_rolls_it_back(database):  # noqa: F811
    stand = Stand("Type=Rocket;Acceleration=3;Explosion=3;Flaming=true")
    shell(stand, then_ticks=15)
    site, changes = Site(database), [change for _, change in stand.game.store.history]
    assert await sign_up(database, "ada") == [stand.ada.key[0]]
    await site.claim()
    assert await site.commit(Batch(changes)) is Committed.APPLIED
    standing = {spot: change.after for spot, change in stand.edits.items() if change.after != generated(spot)}
    assert await site.deltas() == standing
    assert len(standing) > 20
    assert {entry.player for entry in await block_history(database, Selection(), 999)} == {"ada"}
    done = await Operator(database).roll_back(players=(stand.ada.key[0],))
    assert (done.restored, done.skipped, await site.deltas()) == (len(standing), 0, {})
