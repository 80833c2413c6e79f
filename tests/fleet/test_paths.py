"""Paths that the client finds, walked past the real movement checks."""

from itertools import product

import pytest

from loadtest.client.paths import Goal, Ground, find_path
from shared.cells import DOOR_FACINGS, SHAPES
from tests.sim.flat import GROUND, PAD, cell
from tests.sim.game import Game

START, BEYOND = (40, GROUND, 40), Goal(46, GROUND, 40, 0)
RING = [(x, z) for x, z in product(range(37, 44), repeat=2) if max(abs(x - 40), abs(z - 40)) == 3]
GATE = [(43, GROUND, 40), (43, GROUND + 1, 40)]


def fenced_in(block, heights):
    game = Game("coop")
    ada = game.join("ada", radius=2)
    game.lay({(x, GROUND + up, z): cell(block) for (x, z), up in product(RING, heights)})
    return game, ada


def walk(person, start, goal):
    person.game.settle()
    path = find_path(Ground(person.session), start, goal)
    for x, y, z in path:
        person.move(x + 0.5, y, z + 0.5, ticks=5)
    assert (person.session.snaps, person.session.survival.vitals.health) == ({}, 100)
    return path


@pytest.mark.parametrize(
    ("block", "heights", "is_passed"),
    [
        ("stone", [0], True),
        ("stone", [0, 1], False),
        ("stone", [1], False),
        ("stone", [2], True),
        ("air", [-1], True),
        ("air", [-1, -2], False),
    ],
    ids=["step", "wall", "low beam", "high beam", "ditch", "moat"],
)
def test_a_body_is_two_high_and_climbs_one(block, heights, is_passed):
    _, ada = fenced_in(block, heights)
    assert (walk(ada, START, BEYOND)[-1] == (46, GROUND, 40)) == is_passed


def test_a_door_is_a_way_out_and_fire_is_none():
    game, ada = fenced_in("stone", [0, 1])
    game.lay({GATE[0]: cell("fire"), GATE[1]: cell("air")})
    assert walk(ada, START, BEYOND) == [START]
    game.lay(dict.fromkeys(GATE, cell("sliding_door", SHAPES.index("panel"), DOOR_FACINGS[1])))
    assert GATE[0] in walk(ada, START, BEYOND)


@pytest.mark.parametrize(("depth", "is_reached"), [(3, True), (6, False)])
def test_no_drop_is_taken_that_would_hurt(depth, is_reached):
    game = Game("coop")
    ada = game.join("ada", radius=2)
    game.lay({(42, GROUND - down, 40): cell("air") for down in range(1, depth + 1)})
    assert (walk(ada, START, Goal(42, GROUND - depth, 40, 0))[-1][1] < GROUND) == is_reached


def test_a_ship_is_left_by_its_door():
    game = Game("coop")
    ada = game.join("ada", at=(None, None, None), radius=2)
    x, y, z = map(int, ada.position)
    path = walk(ada, (x, y, z), Goal(PAD.x, None, PAD.z - 10, 0))
    assert path[-1] == (PAD.x, GROUND, PAD.z - 10)
    assert cell("sliding_door").block in [found.block for found in map(ada.session.ships.cell, path) if found]
