"""Settlements, generated loot and factories."""

import pytest

from shared.protocol.intents import Craft, Loot, Mission, Talk, Use
from shared.protocol.reasons import Reason
from tests.sim.flat import CONTENT, GROUND, SPECIAL
from tests.sim.game import Game
from worldgen.sites import Marker, Site

BOARD, CHEST, TERMINAL = (42, GROUND - 1, 42), (100, GROUND - 1, 40), (200, GROUND - 1, 40)
PEOPLE = Marker("vendor", 43, GROUND, 40, "miners"), Marker("resident", 40, GROUND, 44)
SITES = (
    Site("settlement", "Oru", (36, GROUND - 3, 36), (16, 10, 16), PEOPLE),
    Site("chest", "", CHEST, (1, 1, 1), (Marker("loot", *CHEST, "chest"),)),
    Site("factory", "", (195, GROUND - 3, 35), (10, 8, 10), (Marker("terminal", *TERMINAL),)),
)


@pytest.fixture
def game(monkeypatch):
    (terminal,) = (block.key for block in CONTENT.blocks.values() if block.station == "factory")
    for spot, key in {BOARD: "mission_board", CHEST: "chest", TERMINAL: terminal}.items():
        monkeypatch.setitem(SPECIAL, spot, key)
    return Game("coop", sites=SITES)


def above(spot):
    return spot[0] + 1.5, GROUND, spot[2] + 0.5


def test_talk_trade_and_missions_raise_a_standing_that_is_stored(game):
    ada = game.join("ada", carrying={"iron_ingot": 60, "cable": 5, "drill_1": 1})
    game.wait(1)

    def greeting():
        (vendor,) = (entity for entity, other in ada.session.others.rest.items() if other.kind == "vendor")
        assert ada.do(Talk, ada.session.visit, vendor) is None
        return ada.session.survival.greeting.standing, ada.session.survival.greeting.rank

    assert greeting() == greeting() == (1, "stranger")
    assert [ada.do(Craft, "barter_titanium_ore") for _ in range(3)] == [None] * 3
    assert ada.do(Craft, "barter_planks") == Reason.NEEDS_VENDOR
    assert [ada.do(Mission, "cable_run", step, BOARD) for step in ("accept", "finish")] == [None, None]
    assert greeting() == (10, "known")
    assert ada.mine(BOARD, "drill_1", for_s=2) == Reason.PROTECTED
    game.crash_and_restart_world()
    game.wait(2)
    assert greeting()[0] >= 10


def test_settlers_stay_near_their_markers_and_leave_with_the_last_visitor(game):
    ada, places = game.join("ada"), set()
    for _ in range(30):
        game.wait(1)
        places |= {other.position for other in ada.session.others.rest.values() if other.kind == "settler"}
    assert len(places) > 3
    assert max(abs(complex(x - 40.5, z - 44.5)) for x, _, z in places) <= 1.7
    ada.put(400.5, GROUND, 40.5)
    game.wait(1)
    assert not game.world.wildlife.settlers


def test_loot_is_rolled_once_for_all_and_never_refills(game):
    ada, ben = (game.join(name, above(CHEST), {"drill_1": 1}) for name in ("ada", "ben"))
    assert ada.do(Loot, *CHEST) is None
    assert set(ada.inventory) & set(CONTENT.loot["chest"].items)
    game.crash_and_restart_world()
    game.settle()
    assert [ben.do(Loot, *CHEST), ben.mine(CHEST, "drill_1", for_s=1)] == [Reason.NOTHING_THERE, None]
    assert ben.inventory == {"drill_1": 1, "scrap": 2}


def test_anybody_uses_a_factory_and_one_claims_it_for_good_with_a_code(game):
    offered = game.world.sites.factories[TERMINAL]
    other = next(key for key, recipe in CONTENT.recipes.items() if recipe.station == "factory" and key not in offered)
    inputs = {min(CONTENT.choices[part.item]): part.count for part in CONTENT.recipes[offered[0]].inputs}
    ada, ben = game.join("ada", above(TERMINAL), inputs), game.join("ben", above(TERMINAL), {"access_code": 2})
    assert [ada.do(Craft, key, 1, TERMINAL) for key in (other, offered[0])] == [Reason.NEEDS_STATION, None]
    floor = 202, GROUND - 1, 42
    assert [ben.mine(floor, for_s=0.5), ada.do(Use, *TERMINAL)] == [Reason.PROTECTED, Reason.NEEDS_ACCESS_CODE]
    assert [ben.do(Use, *TERMINAL), ben.do(Use, *TERMINAL)] == [None, Reason.NO_NEED]
    game.crash_and_restart_world()
    game.settle()
    assert [ada.mine(floor, for_s=0.5), ben.mine(floor, for_s=0.5)] == [Reason.PROTECTED, None]
    assert ben.inventory["access_code"] == 1
