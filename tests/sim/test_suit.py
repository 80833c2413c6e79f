import pytest

from shared.protocol import state
from shared.protocol.intents import Discard, Loot, Switch, Use
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND, cell
from tests.sim.game import Game

X, Z = 40.5, 40.5


def fall(person, height):
    person.put(X, GROUND + height, Z)
    for y in range(GROUND + height, GROUND - 1, -1):
        person.move(X, y, Z)
    person.game.tick(11)


@pytest.mark.parametrize(
    ("rule", "air", "gear", "left"),
    [
        ("normal", "toxic", {}, 90),
        ("slow", "toxic", {}, 95),
        ("fast", "none", {}, 80),
        ("off", "toxic", {}, 100),
        ("normal", "breathable", {}, 100),
        ("normal", "toxic", {"extractor_2": 1}, 96),
        ("normal", "none", {"extractor_2": 1}, 90),
        ("normal", "toxic", {"tank_1": 1, "tank_2": 1}, 190),
    ],
)
def test_twenty_seconds_outside_cost_air_and_food(rule, air, gear, left):
    game = Game("coop", rules={"oxygen": rule}, atmosphere=air)
    ada = game.join("ada", carrying=gear)
    game.wait(20)
    assert (ada.vitals.oxygen, ada.vitals.hunger) == pytest.approx((left, 90), abs=1)


def test_vitals_are_kept_through_a_crash_and_a_logout():
    game = Game("coop", atmosphere="toxic")
    ada = game.join("ada", carrying={"dirt": 1})
    game.wait(20)
    ada.do(Discard, 0, 1)
    game.crash_and_restart_world()
    game.settle()
    assert ada.vitals.oxygen == pytest.approx(90, abs=1)
    ada.leave()
    game.wait(30)
    ada.connect()
    game.settle()
    assert ada.vitals.oxygen == pytest.approx(89, abs=1)


def test_the_suit_feeds_its_wearer_but_never_poison_and_food_is_not_wasted(coop):
    ada = coop.join("ada", carrying={"bitter_berry": 2, "ration": 1, "berry": 1})
    coop.world.entities.suits["hunger"][ada.entity] = 15.5
    coop.wait(2.5)
    assert (ada.inventory, ada.vitals.hunger) == ({"bitter_berry": 2, "ration": 1}, pytest.approx(32.5, abs=1))
    assert ada.activate("bitter_berry") is None
    coop.tick(10)
    assert ada.vitals.health == pytest.approx(82, abs=2)
    coop.decree(hunger=False)
    coop.wait(7)
    assert (ada.activate("ration"), ada.inventory["ration"]) == (Reason.NO_NEED, 1)


@pytest.mark.parametrize(
    ("height", "gear", "harm"),
    [(4, {}, 0), (10, {}, 27), (10, {"vest": 1, "helmet": 1}, 16), (22, {}, 70)],
)
def test_the_server_works_out_what_a_fall_costs(coop, height, gear, harm):
    fall(ada := coop.join("ada", carrying=gear), height)
    assert 100 - ada.vitals.health == pytest.approx(harm, abs=2)


def test_water_breaks_a_fall_and_lava_burns(coop):
    ada = coop.join("ada")
    coop.lay({(40, GROUND, 40): cell("water")})
    fall(ada, 22)
    assert ada.vitals.health == 100
    coop.lay({(40, GROUND, 40): cell("lava")})
    coop.wait(8)
    assert [death.cause for death in ada.session.survival.deaths] == ["heat"]


def test_the_dead_leave_all_but_tools_in_a_capsule_that_anybody_loots_once():
    game = Game("dangerous", rules={"oxygen": "fast"}, atmosphere="none")
    ada, ben = game.join("ada", carrying={"drill_1": 1, "gold_ore": 30}), game.join("ben", at=(43.5, GROUND, Z))
    game.world.entities.suits["oxygen"][ada.entity] = 0
    game.wait(21)
    (death,) = ada.session.survival.deaths
    assert (death.cause, death.capsule, ada.inventory) == ("air", (40, GROUND, 40), {"drill_1": 1})
    assert (ada.vitals.health, ada.position[0]) == (100, pytest.approx(300, abs=12))
    game.crash_and_restart_world()
    game.settle()
    assert [ben.do(Loot, *death.capsule), ben.do(Loot, *death.capsule)] == [None, Reason.NOTHING_THERE]
    assert (ben.inventory, ben.sees(death.capsule)) == ({"gold_ore": 30}, cell("air"))


def test_a_death_that_was_never_stored_loses_nothing():
    game = Game("dangerous")
    ada = game.join("ada", carrying={"gold_ore": 30})
    game.is_storing = False
    game.world.entities.records["health"][ada.entity] = 0
    game.wait(1)
    assert game.world.player_at(ada.handle).inventory[0] is None
    game.is_storing = True
    game.crash_and_restart_world()
    game.settle()
    assert (ada.inventory, ada.sees((40, GROUND, 40))) == ({"gold_ore": 30}, cell("air"))


def test_in_coop_the_dead_keep_everything_and_wake_at_their_bunk(coop):
    ada = coop.join("ada", carrying={"bunk": 1, "gold_ore": 3})
    assert [ada.place("bunk", bunk := (44, GROUND, 40)), ada.do(Use, *bunk)] == [None, None]
    fall(ada, 40)
    assert ada.session.survival.deaths[0].cause == "fall"
    assert (ada.inventory, ada.position) == ({"gold_ore": 3}, (44.5, GROUND + 1, 40.5))


@pytest.mark.parametrize("gear", [{"jetpack": 1}, {}])
def test_only_a_jetpack_lifts_and_it_uses_energy(coop, gear):
    ada = coop.join("ada", carrying=gear)
    ada.session.send(Switch(ada.session.visit, jetpack=True))
    coop.tick()
    for step in range(40):
        ada.move(X, GROUND + step * 0.3, Z)
    coop.tick(10)
    assert bool(ada.told(state.Snap)) != bool(gear)
    assert ada.vitals.energy == pytest.approx(78 if gear else 100, abs=4)
