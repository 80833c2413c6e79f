"""Alliances, and what allies share."""

import pytest

from shared.protocol.intents import Attack, Beam, Travel
from shared.protocol.reasons import Reason
from shared.protocol.social import Ally, Ties
from tests.sim.flat import GROUND, WORLDS
from tests.sim.game import Game

CORE, INSIDE = (40, GROUND, 43), (42, GROUND - 1, 40)


def ally(one, other):
    assert [one.do(Ally, other.name, "ask"), other.do(Ally, one.name.upper(), "ask")] == [None, None]
    one.game.wait(0.6)


def subjects(person):
    return [mail.subject for mail in person.session.dealings.mail]


def marks(person):
    return sorted(mark.kind for mark in person.session.belongings.landmarks.values())


@pytest.fixture
def neighbours(game):
    ada = game.join("ada", carrying={"base_core": 1, "beam_pad": 2, "drill_3": 1})
    assert ada.place("base_core", CORE) is None
    return ada, game.join("ben", carrying={"drill_3": 1})


def test_an_alliance_needs_both_and_is_not_passed_on(game, neighbours):
    (ada, ben), cy = neighbours, game.join("cy")
    assert ben.do(Ally, "ada", "ask") is None
    assert (ben.session.dealings.ties, ada.session.dealings.ties) == (Ties((), ("ada",), ()), Ties((), (), ("ben",)))
    assert ben.mine(INSIDE, for_s=1) == Reason.PROTECTED
    assert ada.do(Ally, "ben", "ask") is None
    ally(ben, cy)
    assert (subjects(ada), ben.session.dealings.ties.allies) == (["ally_asked", "allied"], ("ada", "cy"))
    assert [cy.mine(INSIDE, for_s=1), ben.mine(INSIDE, for_s=1)] == [Reason.PROTECTED, None]
    assert ben.mine(CORE, "drill_3", for_s=3) == Reason.PROTECTED


def test_it_holds_through_a_crash_while_the_owner_is_away_and_ends_on_another_world_within_a_second(game, neighbours):
    ada, ben = neighbours
    ally(ada, ben)
    ada.do(Travel, WORLDS[1])
    game.crash_and_restart_world()
    game.wait(1)
    assert (marks(ben), ben.mine(INSIDE, for_s=1)) == (["base"], None)
    ada.submit(Ally, "ben", "end")
    game.wait(0.8)
    assert (marks(ben), ben.session.dealings.ties, subjects(ben)[-1]) == ([], Ties((), (), ()), "ally_ended")
    assert ben.mine((41, GROUND - 1, 40), for_s=1) == Reason.PROTECTED


def test_allies_see_and_use_each_other_s_beam_pads(neighbours):
    (ada, ben), here, there = neighbours, (43, GROUND, 40), (37, GROUND, 40)
    assert ada.place("beam_pad", here) is None
    assert (marks(ben), ben.do(Beam, here, here)) == ([], Reason.PROTECTED)
    ally(ada, ben)
    assert ada.place("beam_pad", there) is None
    assert (marks(ben), ben.do(Beam, here, there)) == (["base", "beam", "beam"], None)
    assert ben.position == (37.5, GROUND + 1, 40.5)


def test_only_one_who_is_online_can_be_asked(game, neighbours):
    ada, ben = neighbours
    ben.leave()
    game.wait(1)
    answers = [ada.do(Ally, name, "ask") for name in ("ben", "zed", "Ada", "<b>")]
    game.wait(0.6)
    assert (answers, subjects(ada)) == ([None, None, Reason.BAD_NAME, Reason.BAD_NAME], ["offline", "nobody"])


def test_allies_hurt_each_other_only_under_friendly_fire():
    game = Game("pvp")
    ada, ben = game.join("ada"), game.join("ben", at=(42.5, GROUND, 40.5))
    ally(ada, ben)
    assert ada.do(Attack, ada.session.visit, ben.entity) == Reason.INVULNERABLE
    game.decree(friendly_fire=True)
    assert ada.do(Attack, ada.session.visit, ben.entity) is None
