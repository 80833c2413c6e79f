"""Missions that players post, those of the galaxy, the boards' contracts, and the mail that pays them."""

import random
from collections import Counter

import pytest

from shared.cells import Stack
from shared.letters import Goal
from shared.protocol.intents import Discard, Travel
from shared.protocol.limits import POSTINGS_PER_PLAYER
from shared.protocol.reasons import Reason
from shared.protocol.social import EndJob, Post, ReadBoard, TakeContract, TakeJob, Withdraw
from tests.sim.flat import CONTENT, GROUND, WORLDS, cell
from tests.sim.game import Game
from world_shard.sim.elements.stirring import alter
from world_shard.sim.social import mail

BOARD = 42, GROUND, 40
ORE, GOLD = Goal("deliver", "iron_ore", 120), Stack("gold_ingot", 5)


def with_boards(game, *people):
    """The second goes to another world."""
    for person, world in zip(people, WORLDS[:2], strict=False):
        if world != person.world:
            person.do(Travel, world, (40, 40))
            game.until(lambda person=person: person.session.journey is None)
            game.settle()
        alter(game.shard(world).world, BOARD, cell("mission_board"), 0)
    game.settle()
    return people


def post(person, *goals, title="Ore wanted", rewards=(GOLD,), at=BOARD):
    return person.do(Post, title, "", goals or (ORE,), rewards, at)


def mail_of(person):
    person.game.wait(0.8)
    return [(mail.subject, sum(stack[1] for stack in mail.stacks)) for mail in person.session.dealings.mail]


def miner(game, name):
    person = game.join(name, carrying={"iron_ore": 99})
    game.store.errands.send(person.key[0], "reward", "", stacks=[Stack("iron_ore", 21)])
    game.wait(0.8)
    person.session.dealings.mail.clear()
    return person


@pytest.fixture
def posted(game):
    ada, ben = with_boards(game, game.join("ada", carrying={"gold_ingot": 7}), miner(game, "ben"))
    assert (post(ada), ada.inventory, ben.do(TakeJob, 1, BOARD)) == (None, {"gold_ingot": 2}, None)
    return ada, ben


def test_the_reward_goes_to_the_finisher_and_the_goods_to_a_poster_who_is_away(game, posted):
    ada, ben = posted
    assert [ada.do(TakeJob, 1, BOARD), ben.do(TakeJob, 1, BOARD)] == [Reason.OWN_MISSION, Reason.MISSION_CLOSED]
    ada.leave()
    assert [ben.do(EndJob, "posted.1", "finish"), ben.do(EndJob, "posted.1", "finish", BOARD)] == [
        Reason.NEEDS_BOARD,
        None,
    ]
    assert (mail_of(ben), ben.inventory, ben.session.dealings.jobs) == ([("reward", 5)], {"gold_ingot": 5}, {})
    ada.connect()
    assert (mail_of(ada), ada.inventory) == ([("posted", 0), ("fulfilled", 120)], {"gold_ingot": 2, "iron_ore": 120})
    assert (game.store.errands.mail, ben.do(TakeJob, 1, BOARD)) == ({}, Reason.MISSION_CLOSED)


def test_of_two_on_different_worlds_who_finish_at_once_one_wins_and_the_other_keeps_the_goods(game, posted):
    (ada, ben), cy, dee = posted, miner(game, "cy"), game.join("dee")
    assert [cy.do(TakeJob, 1, BOARD), dee.do(TakeJob, 1, BOARD)] == [None, None]
    for person in (ben, cy):
        person.submit(EndJob, "posted.1", "finish", BOARD)
    game.wait(2)
    assert (ben.world != cy.world, ben.refusals, cy.refusals) == (True, [], [])
    assert (cy.inventory, ben.inventory, ada.inventory["iron_ore"]) == ({"gold_ingot": 5}, {"iron_ore": 120}, 120)
    assert (mail_of(ben)[-1], mail_of(dee), dee.session.dealings.jobs) == (("too_late", 120), [("closed", 0)], {})


def test_only_its_poster_can_withdraw_it(posted):
    ada, ben = posted
    assert (ben.do(Withdraw, 1), mail_of(ben)) == (None, [])
    assert [ada.do(Withdraw, 1), ada.do(Withdraw, 1)] == [None, None]
    assert (mail_of(ben), ben.session.dealings.jobs, ada.inventory) == ([("closed", 0)], {}, {"gold_ingot": 7})


def test_mail_waits_for_room_and_is_delivered_once_through_a_crash(game, posted):
    ada, _ = posted
    player = game.world.player_at(ada.handle)
    player.inventory = (Stack("dirt", 99),) * len(player.inventory)
    assert (ada.do(Withdraw, 1), mail_of(ada)) == (None, [("posted", 0)])
    assert [reply.key for reply in ada.session.survival.replies] == ["reply.mail_waits"]
    game.is_storing = False
    ada.submit(Discard, 0, 99)
    game.wait(2)
    game.crash_and_restart_world()
    game.is_storing = True
    game.wait(2)
    assert (ada.inventory["gold_ingot"], game.store.errands.mail) == (5, {})


def test_one_posting_too_many_comes_back(game):
    (ada,) = with_boards(game, game.join("ada", carrying={"gold_ingot": 60}))
    assert [post(ada) for _ in range(POSTINGS_PER_PLAYER + 1)] == [None] * 11
    assert (mail_of(ada)[-1], ada.inventory) == (("too_many_postings", 5), {"gold_ingot": 10})


@pytest.mark.parametrize(
    ("goals", "fields", "reason"),
    [
        ([], {"title": " "}, Reason.BAD_BRIEF),
        ([], {"title": "x" * 81}, Reason.BAD_BRIEF),
        ([], {"title": "a\0b"}, Reason.BAD_BRIEF),
        ([], {"rewards": (GOLD, GOLD)}, Reason.NOT_IN_INVENTORY),
        ([], {"at": None}, Reason.NEEDS_BOARD),
        ([ORE, ORE], {}, Reason.BAD_OBJECTIVE),
        ([Goal("deliver", "rocks", 1)], {}, Reason.BAD_OBJECTIVE),
        ([Goal("collect", "stone", 1_000)], {}, Reason.BAD_OBJECTIVE),
        ([Goal("mine", "cable", 1)], {}, Reason.BAD_OBJECTIVE),
        ([Goal("travel", "nowhere", 1)], {}, Reason.BAD_OBJECTIVE),
    ],
)
def test_a_bad_posting_costs_nothing(game, goals, fields, reason):
    (ada,) = with_boards(game, game.join("ada", carrying={"gold_ingot": 7}))
    assert (post(ada, *goals, **fields), ada.inventory, game.store.errands.postings) == (reason, {"gold_ingot": 7}, {})


def test_the_galaxy_s_own_is_done_once_by_each_and_counts_mining_and_travel_from_its_taking(game):
    ada, ben = with_boards(game, game.join("ada", carrying={"dirt": 9}), game.join("ben"))
    game.store.errands.add_posting(None, "Survey", "", [Goal("mine", "dirt", 1), Goal("travel", WORLDS[1], 1)], [GOLD])
    for person in (ada, ben):
        assert person.do(TakeJob, 1, BOARD) is None
        assert person.do(EndJob, "posted.1", "finish", BOARD) == Reason.MISSION_UNFINISHED
        assert person.mine((39, GROUND - 1, 39), for_s=1) is None
    assert [person.session.dealings.jobs["posted.1"].counted for person in (ada, ben)] == [(1, 0), (1, 1)]
    ada.do(Travel, WORLDS[1], (40, 40))
    game.wait(2)
    for person in (ada, ben):
        assert (person.do(EndJob, "posted.1", "finish", BOARD), person.inventory["gold_ingot"]) == (None, 5)
        assert person.do(TakeJob, 1, BOARD) == Reason.MISSION_CLOSED


def offers_for(person):
    assert person.do(ReadBoard, BOARD) is None
    return person.session.dealings.contracts.offers


def test_a_board_always_has_three_contracts_for_each_player_which_are_handed_in_there(game):
    ada, ben = with_boards(game, game.join("ada"), game.join("ben"))
    first = (key, wants, count, pays, paid), *_ = offers_for(ada)
    game.crash_and_restart_world()
    assert (len(first), offers_for(ada)) == (3, first)
    assert [ada.do(TakeContract, BOARD, key), ada.do(TakeContract, BOARD, key)] == [None, Reason.MISSION_CLOSED]
    assert (offers_for(ada)[1:], offers_for(ada)[0][0] != key) == (first[1:], True)
    assert ada.do(EndJob, key, "finish") == Reason.MISSION_UNFINISHED
    game.store.errands.send(ada.key[0], "reward", "", stacks=[Stack(wants, count)])
    ada.do(Travel, ben.world, (40, 40))
    game.wait(2)
    assert ada.do(EndJob, key, "finish", BOARD) == Reason.NEEDS_BOARD
    ada.do(Travel, WORLDS[0], (40, 40))
    game.wait(2)
    assert (ada.do(EndJob, key, "finish"), ada.inventory) == (None, {pays: paid})


def test_every_contract_asks_for_3_to_13_and_pays_1_to_4():
    for kind in CONTENT.contracts.values():
        least, most = kind.pay_count
        assert 3 <= least * kind.rate <= most * kind.rate + kind.spread <= 13, kind.key
        assert most <= 4


@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_postings_travel_and_crashes_makes_or_loses_an_item(seed):
    game, dice = Game(), random.Random(seed)
    people = [game.join(f"p{n}", carrying={"cable": 30, "glass": 30}) for n in range(4)]
    with_boards(game, *people[:2])
    rows = game.store.errands
    for _ in range(1_500):
        person, some = dice.choice(people), dice.choice([*rows.postings, 0])
        if person.handle and not person.session.numbered:
            wanted, paid = dice.sample(["cable", "glass"], 2)
            acts = [(Post, "t", "", (Goal("deliver", wanted, 4),), (Stack(paid, 3),), BOARD), (Withdraw, some)]
            acts += [(TakeJob, some, BOARD)] * 3 + [
                (EndJob, key, "finish", BOARD) for key in person.session.dealings.jobs
            ]
            person.submit(*dice.choice(acts if dice.random() < 0.9 else [(Travel, dice.choice(WORLDS[:2]), (40, 40))]))
        if (chance := dice.random()) < 0.01:
            game.crash_and_restart_world(dice.choice(WORLDS[:2]))
        elif chance < 0.1:
            game.is_storing, game.is_loading = dice.random() < 0.8, dice.random() < 0.7
        game.tick()
        stacks = [stack for row in game.store.players.values() for stack in row.holdings.inventory]
        stacks += [stack for posting in rows.postings.values() for stack in posting.rewards]
        stored = Counter()
        for stack in filter(None, [*stacks, *(letter.stack for letter in rows.mail.values())]):
            stored[stack.item] += stack.amount
        assert stored == {"cable": 120, "glass": 120}
    assert any(change.intent == EndJob.NAME for change in game.store.items)


def test_mail_for_a_crowd_is_spread_over_ticks(game, monkeypatch):
    monkeypatch.setattr(mail, "SERVED_PER_TICK", 1)
    people, served = [game.join(name) for name in ("ada", "ben", "cy")], []
    for person in people:
        game.store.errands.send(person.key[0], "reward", "Wanted", None, [GOLD])
    for _ in range(mail.ENQUIRY_TICKS + 5):
        waiting = len(game.store.errands.mail)
        game.tick()
        served.append(waiting - len(game.store.errands.mail))
    assert (max(served), [person.inventory for person in people]) == (1, [{"gold_ingot": 5}] * 3)
