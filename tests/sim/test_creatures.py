"""Animals, machines, weapons and taming."""

import math
from collections import Counter

import pytest

from shared.protocol.intents import Attack, ScanCreature, Switch, Tame
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND, cell
from tests.sim.game import Game
from world_shard.sim.entities import ANIMAL, MACHINE
from world_shard.sim.life import spawning
from worldgen.species import Species

ANSWERS = {"hungry": "feed", "nervous": "calm", "curious": "approach", "angry": "back_off"}
GRAZER = Species(
    "grazer", "Tam", "land", "always", "passive", 1, 18, (0, 0), 0, (("meat", 2),), 3, 5, "sweet_bait", 3, 1
)


@pytest.fixture
def meet(monkeypatch):
    """Gives a game, its player, and one creature that stands east of them."""

    def meet(key="grazer", blocks=4, carrying=None, preset="coop", **traits):
        monkeypatch.setattr(spawning, "_TRIES_PER_ROUND", 0)
        game = Game(preset, rules={"animals": "normal", "machines": "normal"}, species=[GRAZER._replace(**traits)])
        ada = game.join("ada", carrying=carrying, radius=3)
        kind, breed = ANIMAL if key == "grazer" else MACHINE, game.world.wildlife.breed_of[key]
        slot = spawning.add_creature(game.world, kind, breed, (40.5 + blocks, float(GROUND), 40.5))
        game.tick(2)
        return game, ada, slot

    return meet


def on(person, kind, entity, *fields):
    return person.do(kind, person.session.visit, entity, *fields)


def gap(person, entity):
    return math.dist(person.position, person.session.others.rest[entity].position)


def kinds(person):
    return Counter(other.kind for other in person.session.others.rest.values())


def test_creatures_come_out_round_players_up_to_a_cap_and_go_when_the_rule_is_off():
    game = Game("creative", rules={"animals": "normal", "machines": "extreme"}, species=[GRAZER] * 3)
    ada = game.join("ada", radius=4)
    game.wait(30)
    assert kinds(ada) == {"animal": 5}
    game.decree(creative=False)
    for n in range(3):
        game.join(f"p{n}")
    game.wait(30)
    assert kinds(ada) == {"animal": 10, "machine": 16}
    game.decree(animals="off", machines="off")
    game.wait(1)
    assert not kinds(ada)


def test_a_crowd_is_not_overrun_though_its_caps_are_higher():
    game = Game("sandbox", rules={"animals": "extreme", "machines": "extreme"}, species=[GRAZER] * 6)
    ada, *_ = [game.join(f"p{n}", radius=4) for n in range(8)]
    game.wait(30)
    assert kinds(ada) == {"animal": 12, "machine": 16}


def test_a_machine_hunts_and_is_shot_down_for_its_drops_at_the_weapons_pace(meet):
    game, ada, walker = meet("machine.walker", 20, {"gun_1": 1})
    assert on(ada, Attack, walker, 0) == Reason.OUT_OF_REACH
    game.wait(8)
    assert gap(ada, walker) < 3
    assert ada.vitals.health < 100
    assert [on(ada, Attack, walker, 0), on(ada, Attack, walker, 0)] == [None, Reason.COOLING_DOWN]
    for _ in range(2):
        game.wait(1)
        assert on(ada, Attack, walker, 0) is None
    assert (ada.inventory, kinds(ada)) == ({"gun_1": 1, "carbon": 2}, {})


def test_a_wall_stops_bites_and_shots_and_a_cloak_hides(meet):
    game, ada, walker = meet("machine.walker", 20, {"gun_2": 1, "cloak": 1})
    ada.session.send(Switch(ada.session.visit, cloak=True))
    game.wait(5)
    assert (gap(ada, walker) > 6, ada.vitals.energy) == (True, pytest.approx(85, abs=2))
    ring = [(x, z) for x in (39, 40, 41) for z in (39, 40, 41) if (x, z) != (40, 40)]
    game.lay({(x, GROUND + up, z): cell("stone") for x, z in ring for up in range(3)})
    ada.session.send(Switch(ada.session.visit))
    game.world.entities.move(walker, (42.5, GROUND, 40.5), game.world.tick)
    game.wait(2)
    assert (on(ada, Attack, walker, 0), ada.vitals.health) == (Reason.OUT_OF_SIGHT, 100)


@pytest.mark.parametrize(
    ("temper", "active", "bites"),
    [("aggressive", "always", True), ("aggressive", "night", False), ("passive", "always", False)],
)
def test_only_a_hunter_that_is_awake_bites(meet, temper, active, bites):
    game, ada, _ = meet(temper=temper, active=active)
    game.wait(3)
    assert (ada.vitals.health < 100) == bites


def test_a_skittish_animal_flees_unless_it_is_frozen(meet):
    game, ada, animal = meet(temper="skittish", carrying={"freezer": 1})
    ada.activate("freezer")
    game.wait(4)
    assert gap(ada, animal) < 6
    game.wait(5)
    assert gap(ada, animal) > 8


def test_scanning_a_species_pays_once(meet):
    _, ada, animal = meet(carrying={"scanner_1": 1})
    assert [on(ada, ScanCreature, animal, 0) for _ in range(2)] == [None, Reason.ALREADY_KNOWN]
    assert ada.session.belongings.progress.knowledge == 3


def test_drops_that_do_not_fit_are_left_in_a_capsule(meet):
    full = {"gun_2": 1} | {key: 1 for key in list(Game().cosmos.rules.items)[:30] if key != "meat"}
    game, ada, animal = meet(carrying=dict(list(full.items())[:24]))
    assert on(ada, Attack, animal, 0) is None
    (spot,) = game.world.landmarks.by_spot
    assert [stack[:2] for stack in game.world.containers.get(spot)] == [("meat", 2)]


def test_a_tamed_animal_follows_keeps_machines_off_and_is_there_after_a_crash(meet):
    game, ada, animal = meet(carrying={"translator": 1, "sweet_bait": 5})
    assert on(ada, Tame, animal, "greet") is None
    for _ in range(GRAZER.needed):
        assert on(ada, Tame, animal, ANSWERS[ada.session.survival.mood.mood], "sweet_bait") is None
    assert (ada.session.survival.mood.mood, ada.session.belongings.progress.knowledge) == ("tamed", 3)
    game.crash_and_restart_world()
    game.settle()
    ((companion, seen),) = ada.session.others.rest.items()
    assert (seen.kind, seen.name) == ("companion", "ada")
    for step in range(60):
        ada.move(40.5 + step / 4, GROUND, 40.5)
    spawning.add_creature(game.world, MACHINE, game.world.wildlife.breed_of["machine.heavy"], (58.5, GROUND, 40.5))
    game.wait(4)
    assert (gap(ada, companion) < 4.5, ada.vitals.health) == (True, 100)
    assert on(ada, Attack, companion) == Reason.INVULNERABLE
    assert on(ada, Tame, companion, "release") is None
    assert kinds(ada) == {"animal": 1, "machine": 1}


def test_wrong_answers_end_a_taming_and_none_begins_without_a_translator(meet):
    game, ada, animal = meet(carrying={"translator": 1}, temper="territorial", blocks=5)
    assert on(game.join("ben"), Tame, animal, "greet") == Reason.NEEDS_TRANSLATOR
    on(ada, Tame, animal, "greet")
    for _ in range(GRAZER.forgives + 1):
        on(ada, Tame, animal, "calm" if ada.session.survival.mood.mood == "angry" else "back_off")
    assert (ada.session.survival.mood.mood, on(ada, Tame, animal, "greet")) == ("enraged", Reason.COOLING_DOWN)


def test_players_hurt_each_other_only_while_the_rule_says_so():
    game = Game("pvp")
    ada, ben = game.join("ada", carrying={"blade_3": 1}), game.join("ben", (43.5, GROUND, 40.5), {"gold_ore": 3})
    for _ in range(2):
        assert on(ada, Attack, ben.entity, 0) is None
        game.wait(0.8)
    assert ben.session.survival.deaths[0].by == "ada"
    ben.put(43.5, GROUND, 42.5)
    game.decree(pvp=False)
    assert (on(ada, Attack, ben.entity, 0), ben.inventory) == (Reason.INVULNERABLE, {})
