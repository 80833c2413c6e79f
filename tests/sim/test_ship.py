"""The parked ship, and the missions that are taken aboard."""

import pytest

from shared.cells import Stack
from shared.protocol import state
from shared.protocol.intents import CallShip, Craft, Loot, Mission, Recall, Stow, Use
from shared.protocol.reasons import Reason
from shared.protocol.social import ReadBoard
from shared.records import Vessel
from tests.sim.flat import CONTENT, GROUND, PAD, cell
from tests.sim.game import Game

BERTH = PAD.x, GROUND, PAD.z
OUTSIDE = PAD.x + 0.5, GROUND, PAD.z + 12.5


def part(game, key):
    (x, y, z), *_ = (
        at for at, found in game.world.rules.shipyard.model(Vessel()).cells.items() if found.block == cell(key).block
    )
    return BERTH[0] + x, BERTH[1] + y, BERTH[2] + z


def is_aboard(person):
    return person.session.ships.is_in_cabin(person.position)


def test_a_newcomer_wakes_aboard_and_with_no_free_pad_arrives_on_foot_and_calls_the_ship(coop):
    ada, ben = coop.join("ada", at=()), coop.join("ben", at=())
    assert (ada.session.survival.ship.at, is_aboard(ada)) == (BERTH, True)
    assert ada.session.yaw == 180
    assert part(coop, "console")[2] < ada.position[2]
    assert (ben.session.survival.ship.at, is_aboard(ben)) == (None, False)
    assert [ben.do(Recall), ben.do(CallShip), ben.do(CallShip)] == [Reason.SHIP_IN_ORBIT, None, Reason.COOLING_DOWN]
    assert [other.name for other in ada.session.others.rest.values()] == ["ada", "ben"]
    assert (ben.do(Recall), is_aboard(ben), ben.do(Recall)) == (None, True, Reason.NO_NEED)


def test_a_ship_leaves_with_its_owner_who_comes_back_elsewhere_if_the_pad_is_taken(coop):
    ada, watcher = coop.join("ada", at=()), coop.join("watcher", at=OUTSIDE)
    ada.leave()
    coop.wait(0.5)
    assert not watcher.session.ships
    assert is_aboard(coop.join("ben", at=()))
    ada.connect()
    coop.settle()
    assert ada.session.survival.ship.at not in (None, BERTH)


def test_the_cabin_refills_what_the_outside_uses_and_its_walls_hold():
    game = Game("coop", atmosphere="toxic")
    ada = game.join("ada", at=())
    x, y, z = cabin = ada.position
    ada.move(x - 4, y, z)
    assert ada.told(state.Snap)[-1].reason == Reason.BLOCKED
    ada.put(*OUTSIDE)
    game.wait(20)
    assert (ada.vitals.oxygen, ada.vitals.breathing) == (pytest.approx(90, abs=1), False)
    ada.put(*cabin)
    game.wait(2)
    assert (ada.vitals.oxygen, ada.vitals.hunger, ada.vitals.breathing) == (100, 100, True)
    game.world.entities.records["health"][ada.entity] = 5
    assert ada.do(Use, *part(game, "medbay")) is None
    game.tick(10)
    assert ada.vitals.health == 100


def test_the_hold_is_its_owners_alone_and_pays_for_crafting_aboard(coop):
    ada = coop.join("ada", at=(), carrying={"iron_ore": 8, "drill_1": 1})
    hold = part(coop, "hold")
    assert ada.do(Stow, *hold, 0, 7) is None
    assert ada.mine(hold, "drill_1", for_s=1) == Reason.FIXED_PART
    ben = coop.join("ben", at=(PAD.x + 0.5, GROUND + 1, PAD.z + 0.5), carrying={"iron_ore": 2})
    assert [ben.do(Loot, *hold), ben.do(Craft, "iron_ingot")] == [Reason.PROTECTED, Reason.NEEDS_STATION]
    assert ada.do(Craft, "iron_ingot", 3) is None
    coop.crash_and_restart_world()
    coop.settle()
    assert [stack for stack in ada.session.survival.ship.hold if stack] == [Stack("iron_ore", 2)]
    assert ada.inventory == {"iron_ingot": 3, "drill_1": 1}
    assert ada.do(Craft, "barter_titanium_ore") == Reason.NEEDS_VENDOR


def test_a_mining_mission_counts_wild_ore_after_it_is_accepted_and_pays_once(coop):
    ada = coop.join("ada", at=(), carrying={"drill_3": 1, "iron_ore": 20})
    cabin = ada.position
    assert [ada.do(Mission, key, "accept") for key in ("deep_glitter", "first_iron", "first_iron")] == [
        Reason.MISSION_CLOSED,
        None,
        Reason.MISSION_CLOSED,
    ]
    assert ada.do(Mission, "first_iron", "finish") == Reason.MISSION_UNFINISHED
    coop.lay({(placed := (PAD.x, GROUND, PAD.z + 14)): cell("iron_ore")})
    ada.put(*OUTSIDE)
    assert ada.mine(placed, "drill_3", for_s=1) is None
    assert ada.session.survival.missions.active == (("first_iron", (0,)),)
    for n in range(CONTENT.missions["first_iron"].objectives[0].count):
        ada.put(17 * n + 0.5, 52, 0.5)
        assert ada.mine((17 * n, 50, 0), "drill_3", for_s=0.5) is None
    assert ada.do(Mission, "first_iron", "finish") == Reason.NEEDS_BOARD
    ada.put(*cabin)
    steps = "finish", "finish", "accept"
    assert [ada.do(Mission, "first_iron", step) for step in steps] == [None, *[Reason.MISSION_CLOSED] * 2]
    assert ada.inventory["iron_plate"] == 5


def test_a_delivery_takes_its_goods_each_time(coop):
    ada = coop.join("ada", at=(), carrying={"cable": 12})
    outcomes = [(ada.do(Mission, "cable_run", "accept"), ada.do(Mission, "cable_run", "finish"))[1] for _ in range(3)]
    assert (outcomes, ada.inventory) == ([None, None, Reason.MISSION_UNFINISHED], {"cable": 2, "data_fragment": 2})


def test_a_ships_console_has_no_contracts(coop):
    assert coop.join("ada", at=()).do(ReadBoard, part(coop, "console")) == Reason.NEEDS_BOARD
