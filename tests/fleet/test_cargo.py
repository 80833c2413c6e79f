"""What a trader's ledger makes of salvage, and of a death."""

from collections import Counter

from loadtest.fleet.cargo import CargoLedger
from loadtest.fleet.figures import Stock
from shared.protocol.space import Launch, Tow
from tests.fleet.ledgers import keep_ledger
from tests.sim.game import Game
from tests.sim.pilots import shoot_apart
from tests.sim.test_space_combat import by_a_rock


def with_ledger(game, name="ada", **carrying):
    person = game.join(name, at=(), carrying=carrying)
    return keep_ledger(person, CargoLedger(person.session, Counter()))


def lost_and_duplicated(ledger, shown):
    return Stock(ledger.items, shown, +ledger.may_gain, ledger.may_lose).verdict("ada")[:2]


def with_a_broken_rock(game):
    ada, ledger = with_ledger(game)
    assert ada.go(Launch) is None
    rock, place, drops = by_a_rock(ada)
    shoot_apart(ada, rock)
    return ada, ledger, place, drops


def doubled(drops):
    return {item: 2 * amount for item, amount in drops.items()}


def test_salvage_that_is_towed_is_owed_exactly():
    ada, ledger, _, drops = with_a_broken_rock(Game("coop"))
    assert ada.aim(Tow, *ada.seen("salvage")) is None
    assert (ledger.world, lost_and_duplicated(ledger, ada.hold)) == (ada.world, (0, 0))
    assert [lost_and_duplicated(ledger, shown) for shown in ({}, doubled(drops))] == [(7, 0), (0, 7)]


def test_salvage_that_is_left_may_be_drawn_in_once():
    _, ledger, _, drops = with_a_broken_rock(Game("coop"))
    assert [lost_and_duplicated(ledger, shown) for shown in ({}, drops, doubled(drops))] == [(0, 0), (0, 0), (0, 7)]


def test_salvage_from_before_the_run_is_no_duplicate():
    _, _, (x, y, z), drops = with_a_broken_rock(game := Game("coop"))
    ben, ledger = with_ledger(game, "ben")
    assert ben.go(Launch) is None
    ben.put(x, y + 43, z)
    assert lost_and_duplicated(ledger, drops) == (0, 7)
    ben.put(x, y + 10, z)
    game.wait(1)
    assert (ben.hold, lost_and_duplicated(ledger, drops)) == (drops, (0, 0))


def test_what_a_death_leaves_in_a_capsule_is_in_doubt_and_no_more():
    ada, ledger = with_ledger(game := Game("pvp"), stone=3, drill_1=1)
    ada.put(40.5, ada.position[1], 40.5)
    game.world.dying[game.world.player_at(ada.handle)] = "fall", ""
    game.wait(1)
    assert (ada.inventory, lost_and_duplicated(ledger, ada.inventory)) == ({"drill_1": 1}, (0, 0))
    assert lost_and_duplicated(ledger, {}) == (1, 0)
