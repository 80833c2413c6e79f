import pytest

from shared.protocol.intents import Craft, Disassemble, Discard, Research, Restyle, Scan, Travel
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND

BENCH, SOIL = (42, GROUND, 40), (40, GROUND - 1, 41)


def at_a_workshop(game, **carrying):
    ada = game.join("ada", carrying={"workshop": 1, **carrying})
    assert ada.place("workshop", BENCH) is None
    return ada


def test_a_group_is_paid_with_any_of_its_items_but_never_with_a_dyed_one(game):
    ada = game.join("ada", carrying={"stone": 9, "slate": 5, "iron_ore": 4})
    assert ada.do(Restyle, 0, 7, 0, 0xFF0000) is None
    assert ada.do(Craft, "workshop") == Reason.NOT_IN_INVENTORY
    assert ada.inventory == {"stone": 9, "slate": 5, "iron_ore": 4}
    assert ada.do(Restyle, 3, 1) is None
    assert ada.do(Craft, "workshop") is None
    assert ada.inventory == {"stone": 6, "workshop": 1}


@pytest.mark.parametrize(
    ("recipe", "times", "at", "reason"),
    [
        ("cake", 1, BENCH, Reason.UNKNOWN_RECIPE),
        ("iron_ingot", 1, None, Reason.NEEDS_STATION),
        ("iron_ingot", 1, SOIL, Reason.NEEDS_STATION),
        ("refined_iron", 1, BENCH, Reason.NEEDS_STATION),
        ("iron_ingot", 4, BENCH, Reason.NOT_IN_INVENTORY),
        ("motor", 1, BENCH, Reason.NEEDS_BLUEPRINT),
    ],
)
def test_a_refused_recipe_costs_nothing(game, recipe, times, at, reason):
    ada = at_a_workshop(game, iron_ore=7)
    assert (ada.do(Craft, recipe, times, at), ada.inventory) == (reason, {"iron_ore": 7})


def test_a_station_serves_within_its_range_and_across_a_seam(game):
    ada = game.join("ada", at=(0.5, GROUND, 40.5), carrying={"workshop": 2, "iron_ore": 7})
    near, far = (-3, GROUND, 40), (6, GROUND, 40)
    assert [ada.place("workshop", spot) for spot in (near, far)] == [None, None]
    assert [ada.do(Craft, "iron_ingot", 3, spot) for spot in (far, near)] == [Reason.NEEDS_STATION, None]
    assert ada.inventory == {"iron_ore": 1, "iron_ingot": 3}


def test_what_would_overflow_is_not_made(game):
    ada = at_a_workshop(game, iron_plate=99, cable=99)
    assert ada.do(Craft, "drill_1", 23, BENCH) == Reason.INVENTORY_FULL
    assert ada.do(Craft, "drill_1", 22, BENCH) is None
    assert ada.inventory == {"drill_1": 22, "iron_plate": 55, "cable": 77}


def test_disassembly_returns_half_rounded_down_and_never_just_destroys(game):
    ada = at_a_workshop(game, drill_2=1, wall=15, dust=9, planks=8)
    assert ada.do(Disassemble, 1, 1, SOIL) == Reason.NEEDS_STATION
    refusals = [ada.do(Disassemble, slot, amount, BENCH) for slot, amount in ((2, 7), (3, 9), (4, 8), (2, 16))]
    assert refusals == [*[Reason.NOT_REVERSIBLE] * 3, Reason.NOT_IN_INVENTORY]
    assert [ada.do(Disassemble, slot, amount, BENCH) for slot, amount in ((1, 1), (2, 15))] == [None, None]
    assert ada.inventory == {"steel": 2, "crystal": 1, "iron_plate": 1, "dust": 9, "planks": 8}


def test_only_a_first_scan_pays_and_only_with_a_scanner_in_reach(game):
    ada = game.join("ada", carrying={"scanner_1": 1, "scanner_2": 1, "drill_1": 1})
    for spot, slot, reason in (
        (SOIL, 2, Reason.WRONG_TOOL),
        ((60, GROUND - 1, 40), 0, Reason.OUT_OF_REACH),
        (BENCH, 0, Reason.NOTHING_THERE),
        (SOIL, 0, None),
        (SOIL, 1, Reason.ALREADY_KNOWN),
        ((40, GROUND - 5, 40), 1, None),
    ):
        assert ada.do(Scan, *spot, slot) == reason
    progress = ada.session.belongings.progress
    assert (progress.knowledge, progress.scanned) == (3, ("block.dirt", "block.stone"))


def test_research_needs_knowledge_without_spending_it_and_outlasts_a_crash_and_a_journey(game):
    ada = at_a_workshop(game, scanner_2=1, data_fragment=5, iron_plate=6, crate=1)
    assert ada.do(Research, "storage") == Reason.NEEDS_KNOWLEDGE
    ada.do(Scan, *SOIL, 1)
    assert [ada.do(Research, key) for key in ("steelwork", "signals", "magic")] == [
        Reason.NEEDS_BLUEPRINT,
        Reason.NOT_IN_INVENTORY,
        Reason.UNKNOWN_RECIPE,
    ]
    game.is_storing = False
    ada.submit(Research, "storage")
    game.tick(5)
    assert ada.session.belongings.progress.blueprints == ()
    game.is_storing = True
    game.crash_and_restart_world()
    game.settle()
    assert (ada.answers[-1], ada.do(Research, "storage")) == (None, Reason.ALREADY_KNOWN)
    assert ada.do(Craft, "locker", 1, BENCH) is None
    ada.do(Travel, "beta")
    game.until(lambda: ada.session.world == "beta")
    progress = ada.session.belongings.progress
    assert (progress.knowledge, progress.blueprints) == (2, ("storage",))
    assert ada.inventory == {"scanner_2": 1, "data_fragment": 4, "locker": 1}


def test_discarding(game):
    ada = game.join("ada", carrying={"dirt": 5})
    assert [ada.do(Discard, 0, 3), ada.do(Discard, 0, 3)] == [None, Reason.NOT_IN_INVENTORY]
    assert ada.inventory == {"dirt": 2}
