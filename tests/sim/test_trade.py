"""Trade between two players."""

import random
from collections import Counter

import pytest

from shared.cells import Stack
from shared.protocol.intents import Discard, Restyle, Travel
from shared.protocol.reasons import Reason
from shared.protocol.social import AskTrade, ConfirmTrade, EndTrade, Offer
from tests.sim.flat import GROUND, WORLDS
from tests.sim.game import Game


def ask(one, other):
    return one.do(AskTrade, one.session.visit, other.entity)


def offer(person, knowledge=0, **amounts):
    return person.do(Offer, tuple(Stack(*each) for each in amounts.items()), knowledge)


def trade_of(person):
    return person.session.dealings.trade


def confirm(person):
    return person.do(ConfirmTrade, trade_of(person).revision)


@pytest.fixture
def pair(game):
    ada, ben = game.join("ada", carrying={"cable": 10, "stone": 5}), game.join("ben", carrying={"glass": 4})
    assert [ask(ada, ben), ask(ben, ada)] == [None, None]
    return ada, ben


def test_both_must_ask_from_near_by_and_a_third_must_wait(game):
    ada, ben, cy = (game.join(name, at=(x, GROUND, 40.5)) for name, x in (("ada", 40.5), ("ben", 45.5), ("cy", 50.2)))
    assert [ask(ada, cy), offer(ada), ask(ada, ben), ask(ada, ben)] == [
        *(Reason.OUT_OF_REACH, Reason.NOT_TRADING, None, Reason.COOLING_DOWN)
    ]
    assert (ben.session.dealings.trade_asked.name, trade_of(ada)) == ("ada", None)
    assert [ask(ben, ada), ask(cy, ben)] == [None, Reason.ALREADY_TRADING]
    assert (trade_of(ada).partner, trade_of(ben).partner) == ("ben", "ada")


def test_the_swap_is_one_commit_and_keeps_variants(game, pair):
    ada, ben = pair
    ada.do(Restyle, ada.slot_of("stone"), 2, 1, 0xFF0000)
    assert [ada.do(Offer, (Stack("cable", 3), Stack("stone", 2, 1, 0xFF0000))), offer(ben, glass=4)] == [None, None]
    assert (confirm(ada), trade_of(ben).partner_confirmed, ben.inventory) == (None, True, {"glass": 4})
    assert confirm(ben) is None
    game.crash_and_restart_world()
    game.wait(1)
    assert (ada.inventory, ben.inventory) == ({"cable": 7, "stone": 3, "glass": 4}, {"cable": 3, "stone": 2})
    assert Stack("stone", 2, 1, 0xFF0000) in ben.session.inventory


def test_an_offer_that_changes_while_it_is_accepted_is_not_accepted(game, pair):
    ada, ben = pair
    assert [offer(ada, cable=10), offer(ben, glass=4)] == [None, None]
    seen = trade_of(ben).revision
    ada.submit(Offer, (Stack("cable", 1),))
    ada.submit(ConfirmTrade, seen + 1)
    ben.submit(ConfirmTrade, seen)
    game.settle()
    assert (ada.refusals, ben.refusals, trade_of(ben).gets) == ([], [Reason.OFFER_CHANGED], (Stack("cable", 1),))
    assert (ben.inventory, trade_of(ada).confirmed, trade_of(ben).confirmed) == ({"glass": 4}, True, False)
    offer(ben, glass=1)
    assert not trade_of(ada).confirmed


def test_an_item_that_is_listed_twice_counts_twice(pair):
    ada, ben = pair
    assert ada.do(Offer, (Stack("cable", 6),) * 2) == Reason.NOT_IN_INVENTORY
    assert [ada.do(Offer, (Stack("cable", 5),) * 2), confirm(ada), confirm(ben)] == [None] * 3
    assert (ada.inventory, ben.inventory) == ({"stone": 5}, {"glass": 4, "cable": 10})


def test_stock_is_checked_again_at_the_swap(pair):
    ada, ben = pair
    assert [offer(ada, cable=10), offer(ben, glass=4), confirm(ada), ada.do(Discard, 0, 1)] == [None] * 4
    assert [confirm(ben), confirm(ada)] == [Reason.PARTNER_CANNOT, Reason.NOT_IN_INVENTORY]
    assert (ada.inventory["cable"], ben.inventory) == (9, {"glass": 4})


def test_what_is_given_makes_room_for_what_is_got(game, pair):
    ada, ben = pair
    player = game.world.player_at(ben.handle)
    player.inventory = tuple(stack or Stack("dirt", 99) for stack in player.inventory)
    assert [offer(ada, cable=1), offer(ben, glass=3), confirm(ben)] == [None, None, Reason.INVENTORY_FULL]
    assert [offer(ben, glass=4), confirm(ben), confirm(ada), ada.inventory["glass"]] == [None, None, None, 4]


def test_knowledge_is_taught_at_no_loss_and_lifts_nobody_above_the_teacher(game, pair):
    ada, ben = pair
    for person, knowledge in ((ada, 10), (ben, 4)):
        player = game.world.player_at(person.handle)
        player.progress = player.progress._replace(knowledge=knowledge)
    assert [offer(ada, 7), offer(ben, 1)] == [Reason.NOTHING_TO_TEACH] * 2
    assert [offer(ada, 6), confirm(ada), confirm(ben)] == [None] * 3
    assert [game.world.player_at(person.handle).progress.knowledge for person in pair] == [10, 10]
    assert game.store.players[ben.key[0]].progress.knowledge == 10


@pytest.mark.parametrize(
    "part",
    [
        lambda ada: ada.do(EndTrade),
        lambda ada: ada.put(60.5, GROUND, 40.5),
        lambda ada: ada.leave(),
        lambda ada: ada.do(Travel, WORLDS[1]),
        lambda ada: ada.game.crash_and_restart_world(),
    ],
)
def test_a_confirmed_offer_ends_with_the_trade(game, pair, part):
    ada, ben = pair
    assert [offer(ada, cable=10), confirm(ada)] == [None, None]
    revision = trade_of(ben).revision
    part(ada)
    game.wait(1)
    assert (trade_of(ben), ben.do(ConfirmTrade, revision), ben.inventory) == (None, Reason.NOT_TRADING, {"glass": 4})


@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_offers_crashes_and_slow_commits_makes_or_loses_an_item(seed):
    game, dice = Game(), random.Random(seed)
    people = [game.join(f"p{n}", carrying={"cable": 30, "glass": 30}) for n in range(3)]
    for _ in range(1_200):
        person = dice.choice(people)
        if person.handle and not person.session.numbered:
            if (trade := trade_of(person)) is None:
                person.submit(AskTrade, person.session.visit, dice.choice(people).entity)
            elif not trade.gives or dice.random() < 0.1:
                stacks = (Stack(dice.choice(["cable", "glass"]), dice.randint(1, 20)) for _ in range(2))
                person.submit(*dice.choice([(Offer, tuple(stacks))] * 9 + [(EndTrade,)]))
            else:
                person.submit(ConfirmTrade, trade.revision)
        if (chance := dice.random()) < 0.006:
            game.crash_and_restart_world()
        elif chance < 0.1:
            game.is_storing = dice.random() < 0.8
        game.tick()
        stored = Counter()
        for row in game.store.players.values():
            for stack in filter(None, row.holdings.inventory):
                stored[stack.item] += stack.amount
        assert stored == {"cable": 90, "glass": 90}
    assert any(change.intent == ConfirmTrade.NAME for change in game.store.items)
