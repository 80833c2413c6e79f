"""A rig takes nobody through a wall, and is not left in a state that it cannot get out of."""

import pytest

from shared.cells import Stack
from shared.protocol import ground, intents, rigs
from shared.protocol.reasons import Reason
from shared.records import Landmark
from tests.sim.flat import GROUND, cell
from tests.sim.game import Game
from tests.sim.rigs import load_packs, put_rig, steer, tend
from world_shard.sim.arms.explosions import explode
from world_shard.sim.arms.ordnance import Warhead
from world_shard.sim.interest import PASS_TICKS
from world_shard.sim.life import behaviour
from world_shard.sim.suit.harm import hurt, kill
from world_shard.sim.vehicles.carrying import MOST_RACKS
from world_shard.sim.vehicles.damage import wear
from world_shard.sim.vehicles.rig import Blame

PACK = {
    "tanks/car": "AddSeat=0,1,0;AddSeat=1,1,0",
    "tanks/wide": "Width=6;AddSeat=0,1,0",
    "tanks/truck": "AddSeat=0,1,0;AddRack=tank,0,1,6,0,0,8,20",
    "planes/long": "EnableEjectionSeat=true;InventorySize=1;EnableParachuting=true;MobDropOption=0,0,6;"
    "AddSeat=0,1,6;AddSeat=0,1,0;AddSeat=0,1,0;Gravity=0.007",
    "helicopters/bee": "SmallUAV=true",
}
WALL_Z = 43
CALM = {"oxygen": "off", "hunger": False, "blast_damage": False}


def new_game(**given):
    return load_packs(Game(**given), PACK)


def build_wall(game, z=WALL_Z):
    game.lay({(x, GROUND + y, z): cell("stone") for x in range(33, 56) for y in range(16)})


@pytest.mark.parametrize("how", ["step out", "release", "wreck"])
def test_what_rides_on_a_rack_behind_a_wall_comes_off_before_it(how):
    game = new_game(rules=CALM)
    ada = game.join("ada")
    truck, car = put_rig(ada, "truck"), put_rig(ada, "car", (38.5, GROUND, 40.5), crew=[ada])
    assert tend(ada, truck, "load") is None
    build_wall(game)
    assert ada.position[2] > WALL_Z + 1
    if how == "wreck":
        game.decree(vehicle_damage=0.0)
        wear(game.world, truck, truck.health)
        game.tick(2)
    else:
        assert (ada.do(rigs.Alight) if how == "step out" else tend(ada, car, "release")) is None
    assert ada.position[2] < WALL_Z


def test_a_load_is_not_released_into_a_wall():
    game = new_game()
    ada = game.join("ada")
    truck, wide = put_rig(ada, "truck", crew=[ada]), put_rig(ada, "wide", (36.5, GROUND, 40.5))
    assert tend(ada, truck, "load") is None
    build_wall(game, 42)
    assert (tend(ada, truck, "release"), wide.carrier) == (Reason.OCCUPIED, truck)


@pytest.mark.parametrize(("others", "refusal"), [(MOST_RACKS - 1, None), (MOST_RACKS, Reason.NOTHING_THERE)])
def test_racks_beyond_the_limit_are_not_used(others, refusal):
    racks = "AddRack=none,0,1,0,0,0,0;" * others
    game = load_packs(Game(), PACK | {"tanks/truck": racks + PACK["tanks/truck"]})
    truck = put_rig(ada := game.join("ada"), "truck")
    put_rig(ada, "car", (38.5, GROUND, 40.5))
    assert tend(ada, truck, "load") == refusal


@pytest.mark.parametrize(("how", "seat"), [("eject", 0), ("jump", 2)])
def test_no_descent_begins_behind_a_wall(how, seat):
    game = new_game()
    ada = game.join("ada")
    build_wall(game)
    put_rig(ada, "long", (44.5, GROUND + 8, 40.5), crew=[None] * seat + [ada]).cargo = (Stack("parachute", 1),)
    game.tick(2)
    assert ada.do(rigs.Alight, how) is None
    assert ada.position[2] < WALL_Z


def test_a_rig_in_a_strangers_base_is_not_boarded_or_loaded_through_its_wall():
    game = new_game()
    ada, ben = game.join("ada"), game.join("ben", at=(44.5, GROUND, 41.5))
    game.world.set_landmark((44, GROUND, 50), Landmark("base", 0, ada.key[0], "ada", ""))
    inside, truck = put_rig(ada, "car", (44.5, GROUND, 45.5)), put_rig(ben, "truck", (40.5, GROUND, 38.5))
    inside.is_locked = False
    build_wall(game)
    assert (ben.aim(rigs.Board, inside.slot), tend(ben, truck, "load")) == (Reason.PROTECTED, Reason.NOTHING_THERE)
    ben.put(41.5, GROUND, 45.5)
    assert ben.aim(rigs.Board, inside.slot) is None


def test_a_rig_that_a_creature_finishes_off_becomes_a_wreck(monkeypatch):
    game = new_game(preset="coop", rules=CALM)
    rig = put_rig(ada := game.join("ada"), "car", crew=[ada])
    game.until(lambda: game.world.tick % PASS_TICKS == 0)
    rig.health = 1
    with monkeypatch.context() as patch:
        patch.setattr(
            behaviour, "move_creatures", lambda world, *_: hurt(world, world.players[ada.entity], 9, "animal")
        )
        game.tick()
    game.tick()
    assert (rig.health, game.world.tally["rigs_wrecked"]) == (0, 1)


def test_an_explosion_pushes_a_parked_rig_at_once():
    game = new_game(rules=CALM)
    rig = put_rig(ada := game.join("ada"), "car")
    game.wait(2)
    explode(game.world, (42.5, GROUND + 0.5, 40.5), Warhead(2, 0), Blame(ada.key[0], "ada"))
    game.wait(4)
    assert game.world.rigs.position(rig)[0] > 44.6
    assert game.world.rigs.velocity(rig) == pytest.approx((0, 0, 0), abs=0.01)


def test_locking_a_standing_rig_puts_strangers_out_even_if_they_are_away():
    game = new_game()
    ada, ben, cy = map(game.join, ("ada", "ben", "cy"))
    rig = put_rig(ada, "car", crew=[ben, cy])
    rig.is_locked = False
    ben.leave()
    game.settle()
    assert tend(ada, rig, "lock") is None
    ben.connect()
    game.until(lambda: ben.handle and ben.session.in_world)
    assert not rig.seated


def test_a_rescue_takes_a_player_out_of_their_seat():
    game = new_game()
    rig = put_rig(ada := game.join("ada"), "car", crew=[ada])
    game.settle()
    row = game.store.players[ada.key[0]]
    game.store.players[ada.key[0]] = row._replace(place=row.place._replace(x=100.5, y=None))
    game.crash_and_restart_world()
    game.until(lambda: ada.handle and ada.session.in_world)
    game.settle()
    assert (ada.position[0], game.world.rigs.by_id[rig.id].booked) == (100.5, {})


def test_the_operator_of_a_drone_strikes_nobody_and_dies_where_they_stand():
    game = new_game(preset="coop", rules=CALM | {"pvp": True, "keep_inventory": False})
    ada, ben = game.join("ada", carrying={"drone_controller": 1, "stone": 5}), game.join("ben", (41.5, GROUND, 40.5))
    assert ada.aim(rigs.Board, put_rig(ada, "bee", (70.5, GROUND, 40.5)).slot) is None
    steer(ada, 2)
    assert ada.aim(intents.Attack, ben.entity, 0) == Reason.NOT_HERE
    kill(game.world, game.world.player_at(ada.handle), "hunger")
    game.until(lambda: ada.told(ground.Died))
    assert ada.told(ground.Died)[0].capsule[0] < 45


def test_a_rig_without_an_owner_is_anybodys():
    game = new_game()
    rig = put_rig(ada := game.join("ada"), "car")
    rig.owner = Blame(0, "")
    assert (tend(ada, rig, "pack"), ada.inventory) == (None, {"rig:car": 1})
