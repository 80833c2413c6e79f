import random
from collections import Counter

import pytest

from shared.cells import Stack
from shared.protocol.intents import Loot, Mine, Open, Place, Restyle, Stow
from shared.protocol.reasons import Reason
from tests.sim.flat import CONTENT, GROUND, cell
from tests.sim.game import Game
from world_shard.sim import container_cache

CRATE = 42, GROUND, 40
CLUTTER = dict.fromkeys([key for key, item in CONTENT.items.items() if item.category == "material"][:23], 99)


def contents(person):
    return [stack for stack in person.session.belongings.contents if stack]


def with_a_crate(game, **carrying):
    ada = game.join("ada", carrying={"crate": 1, **carrying})
    assert ada.place("crate", CRATE) is None
    return ada


def test_two_players_taking_one_stack_get_it_once_and_both_see_it_go(game):
    ada, ben = with_a_crate(game, gold_ore=30), game.join("ben")
    assert [ben.do(Open, *CRATE), ada.do(Stow, *CRATE, 1)] == [None, None]
    assert contents(ben) == [Stack("gold_ore", 30)]
    for person in (ben, ada):
        person.submit(Loot, *CRATE, 0)
    game.settle()
    assert {ada.answers[-1], ben.answers[-1]} == {None, Reason.NOTHING_THERE}
    assert Counter(ada.inventory) + Counter(ben.inventory) == {"gold_ore": 30}
    assert contents(ada) == contents(ben) == []


def test_stowing_all_leaves_tools_and_blocks_and_a_variant_stays_one(game):
    ada = with_a_crate(game, drill_1=1, wall=9, iron_ore=5, wire=2)
    ada.do(Restyle, 2, 9, 1, 0xFF)
    assert [ada.do(Stow, *CRATE), ada.do(Stow, *CRATE), ada.do(Stow, *CRATE, 2, 4)] == [
        None,
        Reason.NOT_IN_INVENTORY,
        None,
    ]
    assert contents(ada) == [Stack("iron_ore", 5), Stack("wire", 2), Stack("wall", 4, 1, 0xFF)]
    assert ada.inventory == {"drill_1": 1, "wall": 5}


def test_what_does_not_fit_stays_where_it_was(game):
    ada = with_a_crate(game, **CLUTTER)
    assert [ada.do(Stow, *CRATE), ada.do(Stow, *CRATE)] == [None, Reason.CONTAINER_FULL]
    assert (len(contents(ada)), len(ada.inventory)) == (18, 5)
    first = contents(ada)[0].item
    ben = game.join("ben", carrying={**CLUTTER, first: 90, "drill_3": 1})
    assert [ben.do(Loot, *CRATE), ben.do(Loot, *CRATE)] == [None, Reason.INVENTORY_FULL]
    assert (contents(ben)[0].amount, ben.inventory[first]) == (90, 99)
    assert ben.mine(CRATE, "drill_3") == Reason.INVENTORY_FULL


def test_mining_a_crate_after_a_restart_returns_its_contents_once(game):
    ada = with_a_crate(game, drill_3=1, iron_ore=5)
    ada.do(Stow, *CRATE)
    game.crash_and_restart_world()
    game.wait(1)
    assert ada.mine(CRATE, "drill_3") is None
    assert ada.inventory == {"crate": 1, "drill_3": 1, "iron_ore": 5}
    assert ada.do(Open, *CRATE) == Reason.NOTHING_THERE
    ada.place("crate", CRATE)
    assert (ada.do(Open, *CRATE), contents(ada)) == (None, [])


def test_a_container_is_used_from_nearer_than_a_block_is_placed(game):
    ada = game.join("ada", carrying={"crate": 1})
    assert [ada.place("crate", (48, GROUND, 40)), ada.do(Open, 48, GROUND, 40)] == [None, Reason.OUT_OF_REACH]


def test_a_fresh_connection_reaches_no_further_into_a_container(game):
    with_a_crate(game)
    ben = game.join("ben", at=(70.5, GROUND, 40.5))
    game.wait(11)
    ben.connect()
    game.wait(0.5)
    assert ben.do(Loot, *CRATE) == Reason.OUT_OF_REACH


def test_nobody_is_shown_what_is_not_stored(game):
    ada, ben = with_a_crate(game, iron_ore=5), game.join("ben")
    ben.do(Open, *CRATE)
    game.is_storing = False
    ada.submit(Stow, *CRATE)
    game.tick(10)
    assert contents(ben) == []


@pytest.mark.parametrize("seed", range(10))
def test_items_are_conserved_through_races_crashes_and_a_tiny_cache(seed, monkeypatch):
    monkeypatch.setattr(container_cache, "KEPT", 1)
    game, dice, kit = Game(), random.Random(seed), {"crate": 2, "drill_3": 1, "iron_ore": 60, "wire": 40}
    people, spots = [game.join(name, carrying=kit) for name in "abc"], [(42, GROUND, z) for z in (39, 40, 41)]
    for _ in range(400):
        person, spot, amount = dice.choice(people), dice.choice(spots), dice.choice((None, 1, 7))
        if len(person.session.numbered) < 20:
            slot, crate = dice.choice((None, *range(2, 6))), person.slot_of("crate")
            acts = [(Stow, slot, amount), (Loot, dice.choice((None, 0, 1)), amount)] * 3
            kind, *fields = dice.choice([*acts, (Place, crate), (Mine, person.slot_of("drill_3"))])
            if kind is not Place or "crate" in person.inventory:
                person.submit(kind, *spot, *fields)
        if dice.random() < 0.1:
            game.is_storing = not game.is_storing
        if dice.random() < 0.02:
            game.crash_and_restart_world()
        game.tick(dice.choice((0, 1, 1, 2)))
    game.is_storing = True
    game.settle()
    totals = Counter(crate=list(game.store.cells.values()).count(cell("crate")))
    for slots in [*game.store.containers.values(), *(row.holdings.inventory for row in game.store.players.values())]:
        for stack in filter(None, slots):
            totals[stack.item] += stack.amount
    totals.update(stored.block == cell("crate").block or "stray" for stored in game.store.cells.values())
    assert {item: totals[item] for item in [*kit, "stray"]} == {item: 3 * n for item, n in kit.items()} | {"stray": 0}
    assert sum(answer is None for person in people for answer in person.answers) > 40
