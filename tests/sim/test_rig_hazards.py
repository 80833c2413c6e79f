"""What befalls rigs, what they carry, and how their crews get out. Figures are from the format's formulas."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.cells import AIR, Stack
from shared.protocol import rigs
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND, cell
from tests.sim.game import Game
from tests.sim.rigs import flip, height_of, load_packs, put_rig, steer, tend
from world_shard.sim.suit.harm import hurt
from world_shard.sim.vehicles.damage import wear

TROOPS = "AddSeat=0,1,0;AddSeat=0,1,1;AddSeat=0,1,2;AddSeat=0,1,3"
PACK = {
    "planes/jet": "MaxHp=500;Speed=1.8;MotionFactor=1;MaxFuel=2000;InventorySize=2;EnableEjectionSeat=true;"
    "AddSeat=0,1,0",
    "planes/hauler": f"Speed=1;EnableParachuting=true;{TROOPS};"
    "AddRack=container/tank,0,2,0,0,-1,-8,4;ExclusionSeat=4,5",
    "planes/deck": "Speed=1;AddSeat=0,1,0;AddRack=none,0,3,0,0,0,0,20",
    "helicopters/lifter": f"Speed=0.5;{TROOPS};AddRepellingHook=1,0,0,5;RideRack=deck,1",
    "tanks/tank": "MaxHp=200;Speed=0.6;WeightType=tank;AddSeat=0,1,0",
    "tanks/car": "MaxHp=200;Speed=0.6;WeightType=car;AddSeat=0,1,0",
    "vehicles/container": "CanRide=false;InventorySize=54;AddSeat=0,0,0",
}


def new_game(**given):
    return load_packs(Game(**given), PACK)


def fence(key, z):
    return {(x, GROUND + y, z): cell(key) for x in range(41, 49) for y in range(6)}


@pytest.mark.parametrize(("speed", "lost"), [(1.2, 0), (1.5, int(60 * 1.5**2))])
def test_a_wall_costs_sixty_times_the_square_of_the_speed(speed, lost):
    game = new_game()
    ada = game.join("ada")
    game.lay(fence("stone", 46))
    rig = put_rig(ada, "jet", (44.5, GROUND + 2, 40.5), vz=speed)
    game.tick(6)
    assert (rig.health, game.world.rigs.position(rig)[2]) == (500 - lost, 45)


def test_a_tank_pays_for_a_drop_and_the_rule_scales_it():
    game = new_game()
    ada = game.join("ada")
    first = put_rig(ada, "tank", (44.5, GROUND + 14, 40.5))
    game.wait(3)
    game.decree(vehicle_damage=0.5)
    second = put_rig(ada, "tank", (36.5, GROUND + 14, 40.5))
    game.wait(3)
    assert (first.health, second.health) == (pytest.approx(200 - 50, abs=1), pytest.approx(200 - 25, abs=1))


def test_hulls_that_meet_part_again_and_both_pay():
    game = new_game()
    ada = game.join("ada")
    one, other = (put_rig(ada, "jet", (44.5, GROUND + 20, 40 + way * 4), vz=-way * 0.5) for way in (1, -1))
    game.tick(10)
    assert one.health == other.health == 500 - 60
    assert game.world.rigs.position(one)[2] - game.world.rigs.position(other)[2] >= 2 - 1e-9


@pytest.mark.parametrize("pvp", [False, True])
def test_a_tank_runs_over_players_only_where_they_may_fight(pvp):
    game = new_game(preset="coop", rules={"pvp": pvp, "oxygen": "off", "hunger": False})
    ada, ben = game.join("ada"), game.join("ben", at=(44.5, GROUND, 60.5))
    put_rig(ada, "tank", crew=[ada], throttle=0.6)
    game.wait(3)
    assert ada.position[2] > 62
    assert (ben.vitals.health < 50) == pvp


@pytest.mark.parametrize(
    ("model", "key", "gives_way"),
    [("tank", "glass", True), ("tank", "stone", False), ("car", "leaves", True), ("car", "planks", False)],
)
def test_what_tanks_and_cars_break_through(model, key, gives_way):
    game = new_game()
    ada = game.join("ada")
    game.lay(fence(key, 46))
    put_rig(ada, model, crew=[ada], throttle=0.1)
    game.wait(4)
    assert (ada.position[2] > 47) == (ada.sees((44, GROUND, 46)) == AIR) == gives_way
    assert game.store.history[-1][1].player == (ada.key[0] if gives_way else 0)


def test_water_drowns_what_does_not_float_and_lava_burns_through_armour():
    game = new_game()
    ada = game.join("ada")
    for x, key in ((44, "water"), (36, "lava")):
        game.lay(
            {(x + dx, GROUND - dy, 40 + dz): cell(key) for dx in (-1, 0, 1) for dy in (1, 2, 3) for dz in (-1, 0, 1)}
        )
    wet, hot = (put_rig(ada, "tank", (x + 0.5, GROUND - 3, 40.5)) for x in (44, 36))
    game.tick(60)
    assert wet.health == 200 - 2 * 20
    assert hot.health <= 200 - 2 * 20 - 6 * 4 * 2


def test_a_hit_on_the_crew_goes_mostly_to_the_rig():
    game = new_game(preset="coop", rules={"oxygen": "off", "hunger": False})
    rig = put_rig(ada := game.join("ada"), "jet", crew=[ada])
    hurt(game.world, game.world.player_at(ada.handle), 50, "animal")
    assert (rig.health, game.world.entities.records["health"][ada.entity]) == (500 - 2 * 10, pytest.approx(90))


def test_a_wreck_ejects_its_pilot_and_lasts_until_its_cargo_is_out():
    game = new_game(preset="coop", rules={"oxygen": "off", "hunger": False, "blast_damage": False})
    ada, ben = game.join("ada"), game.join("ben", at=(44.5, GROUND, 65.5), radius=3)
    rig = put_rig(ada, "jet", (44.5, GROUND + 30, 40.5), crew=[ada])
    rig.cargo = Stack("parachute", 1), Stack("stone", 7)
    wear(game.world, rig, 500)
    game.tick(4)
    assert ben.session.rigs.descents[ada.entity].how == "ejected"
    game.until(lambda: ada.session.rigs.descents[ada.entity].how == "parachute")
    game.wait(3)
    top, health = ada.position[1], ada.vitals.health
    game.tick(10)
    assert top - ada.position[1] == pytest.approx(3, abs=0.01)
    assert top > GROUND + 30
    game.until(lambda: not ada.session.rigs.descents)
    game.wait(25)
    assert (ada.position[1], ada.vitals.health, rig.is_crashed) == (GROUND, health, True)

    game.crash_and_restart_world()
    game.until(lambda: ben.handle)
    ben.put(42, GROUND, 40)
    (entity,) = ben.seen("rig")
    assert ben.aim(rigs.Board, entity) == Reason.RIG_WRECKED
    assert ben.aim(rigs.Haul, entity, "loot") is None
    game.wait(1)
    assert (ben.inventory, ben.seen("rig")) == ({"stone": 7}, {})


def test_ejecting_takes_a_parachute():
    game = new_game()
    put_rig(ada := game.join("ada"), "jet", crew=[ada])
    assert (ada.do(rigs.Alight, "eject"), ada.do(rigs.Alight, "rope")) == (Reason.NO_PARACHUTE, Reason.NOT_FITTED)


@pytest.mark.parametrize(("model", "how"), [("hauler", "parachute"), ("lifter", "rope")])
def test_troops_are_dropped_one_after_another(model, how):
    game = new_game()
    people = [game.join(name) for name in ("ada", "ben", "cy", "di")]
    rig = put_rig(people[0], model, (44.5, GROUND + 20, 40.5), crew=people, throttle=0.85, holds_height=True)
    rig.is_locked = False
    assert tend(people[1], rig, "drop") == Reason.NOT_PILOT
    assert tend(people[0], rig, "drop") is None
    game.until(lambda: len(game.world.rigs.descents) == 2)
    first, second = game.world.rigs.descents.values()
    assert (first.how, first.ticks - second.ticks) == (how, 5 if how == "rope" else 12)
    game.until(lambda: not game.world.rigs.descents)
    assert [each.position[1] == GROUND for each in people] == [False, False, True, True]


def test_a_rack_carries_a_container_through_a_crash_and_drops_it_by_parachute():
    game = new_game()
    ada, ben = game.join("ada"), game.join("ben")
    hauler = put_rig(ada, "hauler", crew=[ada, None, None, ben])
    put_rig(ada, "lifter", (47, GROUND, 33))
    put_rig(ada, "container", (42.5, GROUND, 32.5)).cargo = (Stack("stone", 3),)
    game.settle()
    assert tend(ada, hauler, "load") == Reason.NOTHING_THERE  # that seat and the rack exclude each other
    assert ben.do(rigs.Alight) is None
    assert tend(ada, hauler, "load") is None
    steer(ada, 380, ahead=1)
    game.crash_and_restart_world()
    game.until(lambda: ada.session.rigs.seat.entity is not None and ada.session.in_world and game.world.players)
    game.tick(5)
    pool = game.world.rigs
    hauler, _, box = pool.rigs
    assert pool.position(box) == pytest.approx(game.world.torus.wrap_point(*pool.point(hauler, (0.0, 2.0, 0.0))))
    assert height_of(game, hauler) > 21
    assert tend(ada, hauler, "release") is None
    game.wait(1)
    assert (box.switches, pool.velocity(box)[1]) == ({"parachute"}, pytest.approx(-0.26))
    game.until(lambda: height_of(game, box) < 0.01)
    assert (box.switches, box.health, box.cargo, hauler.health) == (set(), 50, (Stack("stone", 3),), 50)


def test_a_rider_leaves_a_moving_deck_by_its_throttle():
    game = new_game()
    ada, ben = game.join("ada"), game.join("ben")
    deck, rider = put_rig(ada, "deck", crew=[ada]), put_rig(ada, "lifter", (36, GROUND, 40), crew=[ben])
    game.settle()
    assert tend(ada, deck, "load") is None
    steer(ben, 60, ahead=1)
    assert rider.carrier is deck
    steer(ada, 60, ahead=1)
    steer(ben, 60, ahead=1)
    assert rider.carrier is None


def test_a_chain_lifts_a_load():
    game = new_game()
    ada, ben = game.join("ada", carrying={"chain": 1}), game.join("ben")
    lifter, tank = put_rig(ada, "lifter", crew=[ada]), put_rig(ada, "tank", (48.5, GROUND, 40.5))
    lifter.is_locked = False
    game.settle()
    assert (tend(ben, lifter, "hook"), tend(ada, lifter, "hook")) == (Reason.NOT_IN_INVENTORY, None)
    steer(ada, 160, ahead=1)
    flip(ada, "hover")
    assert height_of(game, tank) > 10
    assert math.dist(*map(game.world.rigs.position, (lifter, tank))) == pytest.approx(12, abs=0.01)
    assert tend(ada, lifter, "unhook") is None
    game.until(lambda: height_of(game, tank) < 0.01)


STEPS = "open", "refuel", "rearm", "repair", "paint", "unlock", "pack", "load", "release", "hook", "unhook", "drop"
DEEDS = st.tuples(
    st.sampled_from(
        ["board", "alight", "tend", "tend", "stow", "stow", "loot", "deploy", "steer", "wreck", "crash", "reload"]
    ),
    st.integers(0, 1),
    st.integers(0, 11),
    st.booleans(),
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(DEEDS, min_size=15, max_size=40))
def test_no_run_of_deeds_crashes_and_reloads_makes_or_loses_cargo(deeds):
    game = new_game(rules={"blast_damage": False})
    people = [game.join(name, carrying={"stone": 50, "chain": 1, "rig:container": 1}) for name in ("ada", "ben")]
    for n, model in enumerate(("jet", "hauler", "container")):
        put_rig(people[n % 2], model, (44.5 - 4 * n, GROUND, 42.5 - 2 * n)).is_locked = False
    for deed, who, n, is_stored in deeds:
        person, pool, game.is_storing = people[who], game.world.rigs, is_stored
        rig = pool.rigs[n % len(pool.rigs)] if pool.rigs else None
        aim = person.session.visit, rig.slot if rig else 0
        if deed in ("board", "tend", "stow", "loot"):
            fields = {"board": (), "tend": (STEPS[n],), "stow": ("stow", 0, n + 1), "loot": ("loot", None, n + 1)}[deed]
            person.submit({"board": rigs.Board, "tend": rigs.Tend}.get(deed, rigs.Haul), *aim, *fields)
        elif deed == "alight":
            person.submit(rigs.Alight, ("step", "eject", "jump")[n % 3])
        elif deed == "deploy":
            person.submit(rigs.Deploy, 2, (38 + n // 2, GROUND, 45))
        elif deed == "steer":
            steer(person, 5 * n, ahead=1, right=n % 3 - 1)
        elif deed == "wreck" and rig:
            wear(game.world, rig, rig.health)
        elif deed == "crash":
            game.crash_and_restart_world()
        elif deed == "reload":
            load_packs(game, dict(list(PACK.items())[n % 4 :]))
        game.tick(4)
    game.is_storing = True
    game.until(lambda: all(person.session.in_world and person.handle for person in people))
    game.until(lambda: not any(person.session.numbered for person in people))
    game.crash_and_restart_world()
    stored = [stack for row in game.store.players.values() for stack in row.holdings.inventory]
    stored += [stack for rig in game.world.rigs.rigs for stack in rig.cargo]
    assert sum(stack.amount for stack in stored if stack and stack.item == "stone") == 100
