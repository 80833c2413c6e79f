"""Entering and leaving a world."""

from shared.protocol.intents import Place
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND
from tests.sim.game import Game
from world_shard.sim.arrivals import ADMISSIONS_PER_TICK


def test_a_player_comes_back_where_they_left(game):
    ada = game.join("ada")
    ada.move(43.25, GROUND + 2, 41.5)
    ada.leave()
    game.settle()
    assert not game.world.players
    game.crash_and_restart_world()
    assert game.join("ada").session.position == (43.25, GROUND + 2, 41.5)


def test_places_are_saved_every_five_seconds(game):
    ada = game.join("ada")
    ada.move(43.25, GROUND, 41.5)
    game.wait(5.1)
    assert game.store.players[1].place[1:4] == (43.25, GROUND, 41.5)


def test_one_who_stands_still_is_noted_as_seen_each_minute(game):
    player = game.join("ada").key[0]
    game.wait(130)
    assert game.store.load_players(game.shard(game.world.facts.id).claim, [player])[player].age_s <= 60


def test_a_new_login_replaces_the_old_one_and_sees_its_unsaved_work(game):
    old = game.join("ada", carrying={"stone": 2})
    game.is_storing = False
    old.submit(Place, 42, GROUND, 40, 0)
    game.tick(2)
    new = game.join("ada", wait=False)
    game.tick(10)
    assert (old.dismissal, new.session.in_world) == (Reason.REPLACED, False)

    game.is_storing = True
    game.until(lambda: new.session.in_world)
    assert (new.inventory, len(game.world.players)) == ({"stone": 1}, 1)
    assert new.place("stone", (43, GROUND, 40)) is None  # its numbers start from 1 again


def test_an_entry_that_comes_late_does_not_oust_a_newer_one(game):
    old = game.join("ada")
    new = game.join("ada")
    old.dismissal = None
    old.enter("alpha")
    game.tick(5)
    assert (old.dismissal, new.dismissal) == (Reason.REPLACED, None)


def test_an_entry_at_the_wrong_world_is_sent_on(game):
    ada = game.join("ada")
    ada.leave()
    game.settle()
    ada.dismissal = None
    ada.enter("beta")
    game.settle()
    game.until(lambda: ada.handle)
    assert (ada.world, game.shards["beta"].world.players) == ("alpha", {})


def test_the_players_of_a_lost_gateway_are_let_go_and_can_resume(game):
    ada = game.join("ada", carrying={"stone": 2})
    ada.submit(Place, 42, GROUND, 40, 0)
    ada.flush()
    game.shards["alpha"].inbox.lost_gateways.append(1)
    game.tick(3)
    assert (game.world.players, ada.answers) == ({}, [])
    ada.connect()
    game.settle()
    assert (ada.answers, ada.inventory) == ([None], {"stone": 1})


def test_a_full_world_says_so():
    game = Game(max_players=1)
    game.join("ada")
    ben = game.join("ben", wait=False)
    game.tick(5)
    assert ben.dismissal == Reason.WORLD_FULL


def test_a_flood_of_entries_is_paced(game):
    crowd = [game.join(f"p{n}", wait=False) for n in range(70)]
    game.until(lambda: game.world.players)
    assert len(game.world.players) == ADMISSIONS_PER_TICK
    game.until(lambda: all(person.session.in_world for person in crowd))
