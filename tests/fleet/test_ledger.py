"""What the audit makes of things that happen to a bot, and to its edits, without its asking."""

import pytest

from loadtest.fleet.figures import Stock
from loadtest.fleet.ledger import Ledger
from loadtest.fleet.weathering import is_kept
from shared.cells import AIR, Cell
from shared.geometry import cell_index
from shared.protocol.intents import Attack, Craft
from tests.fleet.ledgers import keep_ledger
from tests.sim.flat import GROUND, cell
from tests.sim.game import Game
from world_shard.sim.entities import MACHINE
from world_shard.sim.life import spawning

SPOT = 42, GROUND, 40


def with_ledger(game, **carrying):
    ada = game.join("ada", carrying=carrying, radius=2)
    return keep_ledger(ada, Ledger(ada.session))


def lost_and_duplicated(ledger, shown):
    return Stock(ledger.items, shown, ledger.may_gain, ledger.may_lose).verdict("ada")[:2]


def test_a_recipe_is_paid_in_the_items_that_the_server_takes():
    ada, ledger = with_ledger(Game("coop"), stone=3, granite=2)
    assert ada.do(Craft, "cobbles", 3) is None
    assert +ledger.items == ada.inventory == {"stone": 2, "cobbles": 3}


@pytest.mark.parametrize("is_heard", [True, False])
def test_a_meal_from_the_suit_is_no_loss(is_heard):
    ada, ledger = with_ledger(game := Game("coop"), ration=2, berry=3)
    game.world.entities.suits["hunger"][ada.session.entity] = 17
    game.wait(1)
    if not is_heard:
        ada.handle = 0
    game.wait(5)
    ada.connect()
    game.settle()
    assert (ada.inventory, ledger.items["berry"]) == ({"ration": 2, "berry": 2}, 2 if is_heard else 3)
    assert lost_and_duplicated(ledger, ada.inventory) == (0, 0)
    assert lost_and_duplicated(ledger, {"ration": 2})[0] > 0


def test_only_the_blow_that_kills_earns_the_drops(monkeypatch):
    monkeypatch.setattr(spawning, "_TRIES_PER_ROUND", 0)
    ada, ledger = with_ledger(game := Game("coop", rules={"machines": "normal"}), gun_1=1)
    walker = spawning.add_creature(game.world, MACHINE, game.world.wildlife.breed_of["machine.walker"], SPOT)
    for _ in range(3):
        game.wait(1)
        assert ada.do(Attack, ada.session.visit, walker, 0) is None
        assert lost_and_duplicated(ledger, ada.inventory) == (0, 0)
    assert lost_and_duplicated(ledger, {"gun_1": 1, "carbon": 4}) == (0, 2)


@pytest.mark.parametrize(
    ("left", "shown", "beside", "kept"),
    [
        (AIR, Cell(cell("water").block, facing=3), AIR, True),
        (AIR, cell("water"), AIR, False),
        (AIR, cell("cragberry"), AIR, True),
        (AIR, cell("capsule"), AIR, True),
        (AIR, cell("stone"), AIR, False),
        (cell("stone"), Cell(cell("water").block, facing=3), AIR, False),
        (cell("stone"), AIR, cell("ash"), False),
        (cell("planks"), cell("ash"), AIR, True),
        (cell("planks"), AIR, cell("ash"), True),
        (cell("planks"), AIR, AIR, False),
    ],
)
def test_nature_explains_some_changes_to_an_edit_and_not_others(left, shown, beside, kept):
    session = Game().join("ada").session
    column = session.terrain.columns[2, 2]
    column.edits[GROUND >> 4] = {cell_index(*SPOT): shown, cell_index(43, GROUND, 40): beside}
    assert is_kept(left, column, SPOT, session.catalogue) == kept
