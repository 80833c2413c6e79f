"""Putting rigs down, crewing and tending them, and what outlasts a crash or a reload."""

import pytest

from shared.cells import Stack
from shared.protocol import intents, rigs, state
from shared.protocol.limits import RIGS_PER_PLAYER
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND, PAD, WORLDS, cell
from tests.sim.game import Game
from tests.sim.rigs import flip, height_of, load_packs, put_rig, steer, tend, typed
from world_shard.sim.vehicles.damage import wear

HELI = "MaxHp=100;Speed=0.7;MaxFuel=1000;InventorySize=9;AddSeat=0,1,0;AddSeat=1,1,2;AddTexture=red;AddWeapon=gun,0,0,1"
PACK = {
    "weapons/gun": "Type=MachineGun1;MaxAmmo=100;Round=20;SuppliedNum=30;Item=2,iron_ingot",
    "helicopters/heli": HELI,
    "planes/jet": "Speed=1;AddSeat=0,1,0;AddPartCanopy=0,0,0,1,0,0;AddPartLG=0,0,0,1,0,0",
    "tanks/bus": "AddSeat=0,1,0;AddSeat=0,1,1;AddSeat=0,1,2;ExclusionSeat=2,3",
    "tanks/tanker": "AddSeat=0,1,0;FuelSupplyRange=6;AmmoSupplyRange=6;RepairOtherVehicles=6,7",
    "helicopters/bee": "SmallUAV=true;Speed=0.8;MaxHp=10;MaxRotationPitch=20",
    "helicopters/kite": "UAV=true",
}
SPOT = 44, GROUND, 40


def new_game(**given):
    return load_packs(Game(**given), PACK)


def only_rig(game):
    (rig,) = game.world.rigs.rigs
    return rig


def test_a_player_puts_down_fuels_boards_flies_lands_and_packs():
    game = new_game()
    ada, ben = game.join("ada", carrying={"rig:heli": 1, "fuel_can": 5}), game.join("ben", at=(50.5, GROUND, 40.5))
    assert ada.do(rigs.Deploy, ada.slot_of("rig:heli"), SPOT, 90.0) is None
    (entity,), rig = ben.seen("rig"), only_rig(game)
    assert ada.aim(rigs.Board, entity) is None
    steer(ada, 40, ahead=1)
    assert (height_of(game, rig), ada.session.rigs.instruments.trouble) == (pytest.approx(0), Reason.NO_FUEL)

    assert tend(ada, rig, "refuel") is None
    assert ada.inventory == {"fuel_can": 3}
    steer(ada, 160, ahead=1)
    assert height_of(game, rig) > 15
    assert ada.position[1] == pytest.approx(game.world.rigs.position(rig)[1] + 1)
    assert ben.session.rigs.pose_of(entity).at == pytest.approx(game.world.rigs.position(rig), abs=0.7)
    assert ben.session.rigs.pose_of(entity).yaw == 90
    assert ben.session.rigs.states[entity].crew == (ada.entity, None)
    assert ada.session.rigs.motion.count >= ada.steers - 1

    game.until(lambda: height_of(game, rig) < 0.01)
    assert tend(ada, rig, "pack") == Reason.NOT_EMPTY
    assert ada.do(rigs.Alight) is None
    assert ada.session.position == ada.position
    assert ada.position[1] == GROUND
    assert tend(ada, rig, "pack") is None
    assert ada.inventory == {"fuel_can": 3, "rig:heli": 1}
    assert not ben.seen("rig")
    game.crash_and_restart_world()
    assert not game.world.rigs.rigs


def test_one_who_boards_again_is_told_the_instruments_though_they_have_not_changed():
    game = new_game()
    ada = game.join("ada")
    rig = put_rig(ada, "bus", crew=[ada])
    steer(ada, 20)
    told = ada.session.rigs.instruments
    assert told.entity == rig.slot
    assert ada.do(rigs.Alight) is None
    ada.session.rigs.instruments = None  # as the browser does once the rig is out of sight

    assert ada.aim(rigs.Board, rig.slot) is None
    steer(ada, 20)
    assert ada.session.rigs.instruments == told


def test_a_crash_in_flight_brings_back_the_rig_its_crew_and_its_cargo_once():
    game = new_game()
    ada, ben = game.join("ada", carrying={"stone": 30}), game.join("ben")
    rig = put_rig(ada, "heli", crew=[ada, ben])
    assert ada.aim(rigs.Haul, rig.slot, "stow", ada.slot_of("stone"), 20) is None
    steer(ada, 250, ahead=1)
    flown = height_of(game, rig)
    game.is_storing = False
    ada.submit(rigs.Haul, ada.session.visit, rig.slot, "loot", None, 5)
    game.tick(2)
    game.is_storing = True
    game.crash_and_restart_world()
    game.is_loading = False
    game.wait(3)
    game.is_loading, rig = True, only_rig(game)
    assert flown - 31 < height_of(game, rig) <= flown
    assert flown > 50
    game.until(lambda: ada.session.in_world and ben.session.in_world)
    game.settle()
    assert [(each.session.rigs.seat.entity, each.session.rigs.seat.seat) for each in (ada, ben)] == [
        (rig.slot, 0),
        (rig.slot, 1),
    ]
    assert (ada.inventory, tuple(filter(None, rig.cargo))) == ({"stone": 10}, (Stack("stone", 20),))
    assert height_of(game, rig) > 20


def test_one_whose_seat_was_taken_comes_back_on_the_ground():
    game = new_game(preset="coop")
    ada, ben = game.join("ada"), game.join("ben")
    rig = put_rig(ada, "heli", (44, GROUND + 60, 40), crew=[ada, ben], holds_height=True)
    rig.is_locked = False
    game.tick(2)
    ada.leave()
    game.tick(2)
    assert ben.aim(rigs.Board, rig.slot, 0) is None
    ada.connect()
    game.until(lambda: ada.session.in_world)
    game.settle()
    assert (ada.position[1], ada.session.rigs.seat.entity) == (GROUND, None)


def test_moves_from_a_seat_count_for_nothing_and_travel_frees_it():
    game = new_game()
    rig = put_rig(ada := game.join("ada"), "heli", crew=[ada])
    game.tick()
    ada.move(45.5, GROUND + 1, 41.5)
    assert ada.position[::2] == (44.5, 40.5)
    assert not ada.session.snaps
    assert ada.go(intents.Travel, WORLDS[1]) is None
    assert not rig.booked
    assert not game.store.players[ada.key[0]].progress.is_carried


def test_a_rig_is_its_owners_until_it_is_unlocked():
    game = new_game()
    ada, ben = game.join("ada"), game.join("ben", carrying={"stone": 1})
    rig, far = put_rig(ada, "bus"), put_rig(ben, "bus", (60, GROUND, 40))
    assert ben.aim(rigs.Board, rig.slot) == ben.aim(rigs.Haul, rig.slot, "loot") == Reason.NOT_YOURS
    assert ben.aim(rigs.Board, far.slot) == Reason.OUT_OF_REACH
    assert tend(ada, rig, "unlock") is None
    assert tend(ben, rig, "pack") == tend(ben, rig, "lock") == Reason.NOT_YOURS
    assert ben.aim(rigs.Board, rig.slot, 1) is None
    assert ada.aim(rigs.Board, rig.slot, 1) == ada.aim(rigs.Board, rig.slot, 2) == Reason.NO_FREE_SEAT
    assert ben.aim(rigs.Board, rig.slot, 2) is None


def test_where_a_rig_cannot_be_put_down_the_item_is_kept():
    game = new_game()
    ada = game.join("ada", carrying={"rig:heli": 1, "rig:gone": 1, "stone": 1})
    ben = game.join("ben", at=(PAD.x, GROUND, PAD.z), carrying={"rig:heli": 1})
    assert ada.do(rigs.Deploy, 0, (44, GROUND - 6, 40)) == Reason.OCCUPIED
    assert ada.do(rigs.Deploy, 0, (64, GROUND, 40)) == Reason.OUT_OF_REACH
    assert (ada.do(rigs.Deploy, 1, SPOT), ada.do(rigs.Deploy, 2, SPOT)) == (Reason.RIG_INERT, Reason.NOT_IN_INVENTORY)
    assert ben.do(rigs.Deploy, 0, (PAD.x + 2, GROUND, PAD.z)) == Reason.PROTECTED
    for n in range(RIGS_PER_PLAYER):
        put_rig(ada, "bus", (100 + 5 * n, GROUND, 40))
    assert ada.do(rigs.Deploy, 0, SPOT) == Reason.TOO_MANY_RIGS
    assert ada.inventory["rig:heli"] == ben.inventory["rig:heli"] == 1


def test_a_reload_in_flight_keeps_crew_cargo_and_rounds():
    game = new_game()
    ada, ben = game.join("ada"), game.join("ben")
    rig = put_rig(ada, "heli", crew=[ada, ben])
    rig.cargo, rig.rounds["gun/0"] = (None, Stack("stone", 5), Stack("dirt", 6)), 37
    steer(ada, 100, ahead=1)
    changed = "MaxHp=60;InventorySize=1;AddSeat=0,3,0;AddWeapon=other,0,0,0;AddWeapon=gun,0,0,1"
    load_packs(game, typed(PACK | {"helicopters/heli": changed, "weapons/other": "Type=Dummy"}, 2))
    steer(ada, 12, ahead=1)
    assert ada.session.rigs.packs == rigs.Packs(2, "index-2")
    assert ada.position[1] == pytest.approx(game.world.rigs.position(rig)[1] + 3)
    assert height_of(game, rig) > 10
    assert ada.session.rigs.states[rig.slot].crew == (ada.entity, ben.entity)
    assert (ada.session.rigs.instruments.health, ada.session.rigs.instruments.rounds) == (60, (0, 37))
    assert ada.aim(rigs.Haul, rig.slot, "loot") is None
    assert ada.inventory == {"stone": 5, "dirt": 6}


@pytest.mark.parametrize("how", ["removed", "disabled"])
def test_without_its_definition_a_rig_is_inert_and_is_kept(how):
    game = new_game()
    rig = put_rig(ada := game.join("ada"), "heli", (44, GROUND + 30, 40), crew=[ada])
    rig.cargo = (Stack("stone", 5),)
    game.decree(disabled_vehicles="jet, Heli") if how == "disabled" else load_packs(game, {})
    steer(ada, 150, ahead=1)
    assert ada.session.rigs.states[rig.slot].is_inert
    assert ada.session.rigs.instruments.trouble == Reason.RIG_INERT
    assert ada.do(rigs.Alight) is None
    assert ada.aim(rigs.Board, rig.slot) == Reason.RIG_INERT
    game.crash_and_restart_world()
    game.until(lambda: ada.session.in_world)
    game.decree(disabled_vehicles="")
    load_packs(game, PACK)
    rig = only_rig(game)
    assert (rig.health, rig.cargo, rig.rounds) == (100, (Stack("stone", 5),), {"gun/0": 100})
    game.settle()
    assert ada.aim(rigs.Board, rig.slot) is None


def test_an_aircraft_refuses_to_start_without_air_but_a_tank_does_not():
    game = new_game(atmosphere="none")
    ada, ben = game.join("ada"), game.join("ben")
    heli, _ = put_rig(ada, "heli", crew=[ada]), put_rig(ben, "bus", (60, GROUND, 40), crew=[ben])
    steer(ada, 80, ahead=1)
    steer(ben, 40, ahead=1)
    assert ada.session.rigs.instruments.trouble == Reason.NEEDS_AIR
    assert height_of(game, heli) == pytest.approx(0)
    assert ben.position[2] > 42


def test_the_canopy_must_be_shut_and_the_gear_stays_down_on_the_ground():
    game = new_game()
    rig = put_rig(ada := game.join("ada"), "jet", crew=[ada])
    game.settle()
    flip(ada, "canopy")
    flip(ada, "gear")
    flip(ada, "vtol")
    assert list(ada.session.notices) == [state.Notice("flip", Reason.NOT_HERE), state.Notice("flip", Reason.NOT_FITTED)]
    steer(ada, 25, ahead=1)
    assert (ada.session.rigs.instruments.trouble, game.world.rigs.motion["throttle"][0]) == (Reason.CANOPY_OPEN, 0)
    steer(ada, 220, ahead=1)
    flip(ada, "gear")
    game.tick(2)
    assert ada.session.rigs.states[rig.slot].switches == ("gear",)
    assert height_of(game, rig) > 5


def test_rounds_and_repairs_are_paid_for():
    game = new_game()
    ada = game.join("ada", carrying={"iron_ingot": 5, "iron_plate": 9})
    rig = put_rig(ada, "heli")
    rig.rounds.clear()
    wear(game.world, rig, 25)
    game.settle()
    assert tend(ada, rig, "rearm") is None
    assert tend(ada, rig, "rearm") == Reason.NOT_IN_INVENTORY
    assert (tend(ada, rig, "repair"), tend(ada, rig, "pack")) == (Reason.UNDER_FIRE, Reason.NEEDS_SERVICE)
    game.wait(5)
    assert tend(ada, rig, "repair") is None
    assert tend(ada, rig, "paint") is None
    assert (rig.rounds, rig.health, ada.inventory) == ({"gun/0": 60}, 100, {"iron_ingot": 1, "iron_plate": 6})
    assert ada.session.rigs.states[rig.slot].paint == 1


def test_a_supplier_serves_those_in_range_at_the_formats_rates():
    game = new_game()
    ada = game.join("ada", radius=3)
    near, far = (put_rig(ada, "heli", (x, GROUND, 40), fuel=0) for x in (47.9, 31.9))
    game.settle()
    for rig in (near, far):
        rig.rounds.clear()
        wear(game.world, rig, 90)
    put_rig(ada, "tanker", (40, GROUND, 40))
    game.tick(80)
    fuel = game.world.rigs.motion["fuel"]
    assert (fuel[near.row], near.rounds, near.health) == (8 * 30, {"gun/0": 2 * 10}, 10 + 4 * 7)
    assert (fuel[far.row], far.rounds, far.health) == (0, {}, 10)


def test_a_rig_mends_itself_from_half_its_health_after_half_a_minute():
    game = new_game()
    ada = game.join("ada")
    light, heavy = put_rig(ada, "heli"), put_rig(ada, "heli", (36, GROUND, 40))
    wear(game.world, light, 50)
    wear(game.world, heavy, 51)
    game.tick(599)
    assert light.health == 50
    game.tick(121)
    assert (light.health, heavy.health) == (53, 49)


def test_a_drone_is_flown_from_a_station_as_far_as_its_link_reaches():
    game = new_game()
    ada = game.join("ada", carrying={"drone_controller": 1, "stone": 1})
    bee, kite = put_rig(ada, "bee", (60, GROUND, 40), -90.0), put_rig(ada, "kite", (60, GROUND, 60))
    game.lay({(41, GROUND, 41): cell("drone_station")})
    assert ada.aim(rigs.Board, kite.slot) == ada.aim(rigs.Board, kite.slot, 0, SPOT) == Reason.NEEDS_DRONE_STATION
    assert ada.aim(rigs.Board, kite.slot, 0, (41, GROUND, 41)) is None
    assert ada.session.rigs.seat.is_remote
    assert ada.place("stone", (62, GROUND, 60)) == Reason.OUT_OF_REACH
    assert ada.do(rigs.Alight) is None
    assert ada.position == (40.5, GROUND, 40.5)

    assert ada.aim(rigs.Board, bee.slot) is None
    steer(ada, 80, ahead=1)
    while ada.session.rigs.seat.entity is not None and ada.steers < 1_500:
        steer(ada, ahead=1, stick_y=-2.0)
    assert ada.position == (40.5, GROUND, 40.5)
    assert not bee.health
    assert 123 < game.world.rigs.position(bee)[0] - 40.5 < 133
