"""Held output, numbered intents, and travel."""

from shared.cells import AIR
from shared.protocol import limits, state
from shared.protocol.intents import Mine, MoveStack, Place, Travel, Unsupported
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND, PAD, cell
from world_shard.sim import ordering

SPOT, OTHER = (42, GROUND, 40), (43, GROUND, 40)


def test_nobody_hears_of_an_edit_before_it_is_stored(game):
    ada = game.join("ada", carrying={"stone": 1})
    game.is_storing = False
    ada.submit(Place, *SPOT, 0)
    game.tick(5)
    latecomer = game.join("ben", wait=False)
    game.tick(20)
    assert (ada.answers, ada.inventory, ada.sees(SPOT), latecomer.sees(SPOT)) == ([], {"stone": 1}, AIR, AIR)

    game.is_storing = True
    game.settle()
    assert (ada.answers, ada.inventory) == ([None], {})
    assert ada.sees(SPOT) == latecomer.sees(SPOT) == cell("stone")
    assert [type(message) for message in ada.heard if type(message) in (state.Edit, state.Answer)][-1] is state.Answer


def test_a_crash_before_the_commit_is_mended_by_the_resend(game):
    ada = game.join("ada", carrying={"stone": 2})
    game.is_storing = False
    ada.submit(Place, *SPOT, 0)
    game.tick(3)
    game.crash_and_restart_world()
    game.is_storing = True
    game.settle()
    assert (ada.answers, ada.inventory, len(game.store.history)) == ([None], {"stone": 1}, 1)


def test_a_crash_after_the_commit_gives_the_same_answers_again(game):
    ada = game.join("ada", carrying={"stone": 3})
    for spot in (SPOT, SPOT, OTHER):
        ada.submit(Place, *spot, 0)
    ada.submit(Travel, "beta", None)
    ada.submit(Place, 44, GROUND, 40, 0)
    game.tick()
    assert (ada.answers, len(game.store.history)) == ([], 2)
    game.crash_and_restart_world()
    game.settle()
    assert ada.answers == [None, Reason.OCCUPIED, None, None, Reason.WRONG_WORLD]
    assert (ada.session.world, ada.inventory) == ("beta", {"stone": 1})
    assert [world for world, _ in game.store.history] == ["alpha", "alpha"]


def test_work_at_an_honest_pace_during_a_freeze_is_all_accepted_afterwards(game):
    ada = game.join("ada", carrying={"stone": 99, "drill_3": 1})
    ada.handle = 0  # nothing gets through
    for n in range(40):
        ada.submit(Place, 36 + n % 8, GROUND + n // 8, 43, 0)
        if n % 8 == 0:
            ada.submit(Mine, 38 + n // 8, GROUND - 4, 40, 1)
        game.wait(0.1)
    game.crash_and_restart_world()
    game.settle()
    assert ada.answers == [None] * 45


def test_what_was_built_along_the_way_during_a_freeze_is_within_reach_of_the_resend(game):
    ada = game.join("ada", carrying={"stone": 2})
    ada.handle = 0  # nothing gets through
    game.wait(3)
    ada.submit(Place, 56, GROUND, 40, 0)
    game.crash_and_restart_world()
    game.settle()
    game.wait(3)
    ada.place("stone", (56, GROUND + 1, 40))
    assert ada.answers == [None, Reason.OUT_OF_REACH]


def test_mining_goes_on_through_a_resume_and_gains_no_time_by_it(game):
    ada = game.join("ada", carrying={"drill_1": 1})
    for x, seconds, refusal in ((40, 1.8, None), (41, 0.1, Reason.TOO_FAST)):
        ada.start_mining((x, GROUND - 4, 40))
        game.wait(seconds)
        ada.leave()
        ada.connect()
        assert ada.do(Mine, x, GROUND - 4, 40, 0) == refusal


def test_a_repeated_intent_is_applied_once(game):
    ada = game.join("ada", carrying={"stone": 2})
    for pause in (0, 1, 5, 5):
        ada.send_raw(MoveStack(1, "alpha", 0, 1, 1))
        game.tick(pause)
    assert [stack.amount for stack in ada.session.inventory[:2]] == [1, 1]
    assert set(ada.told(state.Answer)) == {state.Answer(1, None)}


def test_a_gap_asks_once_for_a_resend_and_nothing_jumps_it(game):
    ada = game.join("ada", carrying={"stone": 2})
    for seq in (2, 3):
        ada.send_raw(Place(seq, "alpha", *SPOT, 0))
    game.tick(5)
    assert (ada.told(state.Resend), game.store.history) == ([state.Resend(1, Reason.GAP, 0.0)], [])


def test_a_client_that_runs_too_far_ahead_is_dismissed(game):
    ada = game.join("ada")
    ada.send_raw(MoveStack(limits.MAX_UNANSWERED + 1, "alpha", 0, 1, 1))
    game.tick()
    assert ada.dismissal == Reason.BAD_SEQUENCE


def test_an_intent_of_a_later_release_is_refused_in_its_turn(game):
    ada = game.join("ada", carrying={"stone": 1})
    assert (ada.do(Unsupported), ada.place("stone", SPOT)) == (Reason.UNSUPPORTED, None)


def test_an_intent_that_was_in_flight_at_two_crashes_is_refused(game):
    ada = game.join("ada", carrying={"stone": 2})
    ada.submit(Place, *SPOT, 0)
    del game.shards["alpha"]
    ada.enter("alpha", doubt_seq=1)
    game.settle()
    ada.place("stone", SPOT)
    assert ada.answers == [Reason.CRASHED, None]


def test_while_storage_is_away_held_answers_are_bounded_and_players_move(game, monkeypatch):
    monkeypatch.setattr(ordering, "MAX_HELD", 5)
    ada, ben = game.join("ada", carrying={"stone": 30}), game.join("ben")
    game.is_storing = False
    for _ in range(30):
        ada.submit(MoveStack, 0, 1, 1)
        game.tick()
    ada.move(42.5, GROUND, 40.5, ticks=4)
    assert len(game.world.unsaved.held) == 5
    assert ada.told(state.Resend)[0].reason == Reason.STORAGE_BEHIND
    assert ben.session.others.named("ada").position == (42.5, GROUND, 40.5)

    game.is_storing = True
    game.settle()
    assert (ada.answers, ada.session.inventory[1].amount) == ([None] * 30, 30)


def test_a_traveller_is_in_exactly_one_world_and_lands_on_its_pad(game):
    ada, ben = game.join("ada", carrying={"stone": 7}), game.join("ben")
    game.is_storing = False
    ada.submit(Travel, "beta", None)
    game.tick(3)
    ada.move(41.5, GROUND, 40.5, ticks=3)
    assert (ada.position, "beta" in game.shards) == ((40.5, GROUND, 40.5), False)

    game.is_storing = True
    game.until(lambda: ada.session.world == "beta")
    game.settle()
    assert (list(game.world.players_by_id), ben.session.others, ada.inventory) == ([2], {}, {"stone": 7})
    assert max(abs(ada.position[0] - PAD.x), abs(ada.position[2] - PAD.z)) < 4
    assert ada.position[1] == GROUND


def test_one_lands_on_top_of_what_was_built_there(game):
    ada = game.join("ada", carrying={"stone": 1})
    ada.place("stone", (42, GROUND + 5, 40))
    ada.do(Travel, "alpha", (42, 40))
    assert ada.position == ada.session.position == (42.5, GROUND + 6, 40.5)


def test_travel_is_paced_and_follows_the_preset(game, coop):
    ada = game.join("ada")
    assert ada.do(Travel, "nowhere", None) == Reason.UNKNOWN_WORLD
    started_s = game.now_s
    for world in ("beta", "gamma", "alpha"):
        ada.submit(Travel, world, None)
        game.until(lambda: ada.session.journey is None)
    assert game.now_s - started_s >= 2 * limits.TRAVEL_INTERVAL_S
    assert coop.join("ben").do(Travel, "beta", None) == Reason.TRAVEL_FORBIDDEN
