"""The server undoes moves that nobody could make, and no others."""

import math
import random

import pytest

from shared.geometry import MIN_Y
from shared.protocol import limits
from shared.protocol.intents import Mine, Move, Place
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND, TORUS, cell
from tests.sim.game import Game

START = (40.5, GROUND, 40.5)


def build(game, *spots):
    game.store.cells |= {("alpha", spot): cell("stone") for spot in spots}


def test_a_jump_across_the_map_is_snapped_back_once(game):
    ada = game.join("ada", radius=4)
    for x in (90.5, 90.6, 90.7):  # the last two were sent before the snap could arrive
        ada.send_raw(Move(ada.visit, x, GROUND, 40.5))
    game.tick(2)
    assert (ada.session.snaps, ada.session.position, ada.position) == ({Reason.TOO_FAST: 1}, START, START)
    ada.move(41.5, GROUND, 40.5)
    assert ada.position == (41.5, GROUND, 40.5)


@pytest.mark.parametrize(("preset", "speed"), [("coop", limits.WALK_SPEED), ("sandbox", limits.FLY_SPEED)])
def test_a_runner_gains_little_by_asking_for_twice_the_speed(preset, speed):
    game = Game(preset)
    ada = game.join("ada", radius=3)
    for _ in range(400):
        ada.move(ada.session.position[0] + 2 * speed * limits.TICK_S, GROUND, 40.5)
    assert ada.session.snaps[Reason.TOO_FAST]
    assert 20 * speed * 0.9 < ada.position[0] - START[0] <= (20 * 1.1 + 2) * speed


def test_walls_and_the_ground_cannot_be_passed(game):
    build(game, *((42, y, z) for y in range(GROUND, GROUND + 4) for z in range(34, 47)))
    ada = game.join("ada")
    for target in ((43.5, GROUND, 40.5), (42.5, GROUND, 40.5), (40.5, GROUND - 2, 40.5)):
        ada.move(*target, ticks=2)
    assert (ada.session.snaps, ada.position) == ({Reason.BLOCKED: 3}, START)


def test_nobody_leaves_the_world_by_the_bottom(game):
    ada = game.join("ada", at=(40.5, MIN_Y, 40.5))
    ada.move(40.5, MIN_Y - 1, 40.5, ticks=2)
    assert ada.session.snaps == {Reason.OUT_OF_BOUNDS: 1}


def test_only_the_sandbox_lets_one_fly(game, coop):
    for each in (game, coop):
        ada = each.join("ada")
        for _ in range(40):
            ada.move(40.5, ada.session.position[1] + 0.25, 40.5)
    assert (game.people[0].session.snaps, game.people[0].position[1]) == ({}, GROUND + 10)
    assert set(coop.people[0].session.snaps) == {Reason.CANNOT_FLY}
    assert coop.people[0].position[1] < GROUND + 2


def test_hovering_at_the_height_of_a_jump_ends(coop):
    build(coop, (40, GROUND + 9, 40))
    ada = coop.join("ada", at=(40.5, GROUND + 10, 40.5))
    ada.move(40.6, GROUND + 10, 40.5)
    for _ in range(100):
        ada.move(ada.session.position[0] + 0.1, GROUND + 10, 40.5)
    assert ada.session.snaps[Reason.CANNOT_FLY]


def test_one_can_step_into_a_hole_in_the_tick_that_digs_it(coop):
    ada = coop.join("ada")
    ada.submit(Mine, 40, GROUND - 1, 40, 0)
    ada.move(40.5, GROUND - 1, 40.5, ticks=3)
    assert (ada.session.snaps, ada.position[1]) == ({}, GROUND - 1)


def test_one_who_was_built_in_can_walk_out(game):
    ada, ben = game.join("ada"), game.join("ben", at=(43.5, GROUND, 40.5), carrying={"stone": 2})
    assert [ben.do(Place, 40, y, 40, 0) for y in (GROUND, GROUND + 1)] == [None, None]
    ada.move(39.5, GROUND, 40.5, ticks=2)
    assert (ada.session.snaps, ada.position[0]) == ({}, 39.5)


def test_both_seams_are_crossed_like_any_ground(coop):
    edge = TORUS.depth / 2
    ada = coop.join("ada", at=(1.0, GROUND, edge - 1), radius=2)
    for _ in range(12):
        x, y, z = ada.session.position
        ada.move(x - 0.2, y, z + 0.2)
    assert ada.session.snaps == {}
    assert ada.position == pytest.approx((TORUS.width - 1.4, GROUND, 1.4 - edge))


def test_after_a_crash_a_player_stays_where_they_had_walked_to(coop):
    ada = coop.join("ada", radius=2)
    coop.is_storing = False
    for _ in range(80):
        ada.move(ada.session.position[0] + 0.3, GROUND, 40.5)
    coop.crash_and_restart_world()
    coop.is_storing = True
    coop.wait(1)
    assert (ada.session.snaps, ada.position[0]) == ({}, pytest.approx(64.5))


class Body:
    """A box under gravity, as a client simulates it."""

    def __init__(self, solid):
        self.solid, self.at, self.rise = solid, list(START), 0.0

    def _try(self, axis, step):
        x, y, z = moved = [value + step * (n == axis) for n, value in enumerate(self.at)]
        corners = [(x + dx, y + dy, z + dz) for dx in (-0.3, 0.3) for dy in (0, 0.9, 1.8) for dz in (-0.3, 0.3)]
        if y < GROUND or any(tuple(map(math.floor, corner)) in self.solid for corner in corners):
            return False
        self.at = moved
        return True

    def advance(self, heading, jump, elapsed_s):
        self._try(0, limits.WALK_SPEED * math.sin(heading) * elapsed_s)
        self._try(2, limits.WALK_SPEED * math.cos(heading) * elapsed_s)
        self.rise -= limits.GRAVITY * elapsed_s
        if not self._try(1, self.rise * elapsed_s):
            self.rise = limits.JUMP_SPEED if jump and self.rise < 0 else 0.0


@pytest.mark.parametrize("seed", range(6))
def test_an_honest_player_on_rough_ground_and_a_bad_line_is_never_snapped(coop, seed):
    dice = random.Random(seed)
    heights = {(x, z): dice.choice([0, 0, 1, 1, 2, 3]) for x in range(10, 70) for z in range(10, 70)} | {(40, 40): 0}
    solid = {(x, GROUND + y, z) for (x, z), height in heights.items() for y in range(height)}
    build(coop, *solid)
    ada, body, heading, delayed, lag_ticks = coop.join("ada", radius=3), Body(solid), 0.0, [], 0
    for n in range(600):
        heading += dice.gauss(0, 0.4)
        for _ in range(4):
            body.advance(heading, dice.random() < 0.5, limits.TICK_S / 4)
        if n % 2:
            delayed.append(tuple(body.at))
        lag_ticks = max(lag_ticks - 1, 0) or (dice.randrange(30) if dice.random() < 0.02 else 0)
        while delayed and not lag_ticks:
            ada.session.move(delayed.pop(0), 0.0)
        coop.tick()
    assert ada.session.snaps == {}
    assert math.dist(ada.position, START) > 1


def test_a_last_step_into_terrain_that_is_loading_is_taken_once_that_is_there(game):
    ada = game.join("ada", at=(47.9, GROUND, 40.5), wait=False)
    game.tick(2)
    game.is_loading = False
    game.until(lambda: ada.session.in_world)
    ada.move(48.2, GROUND, 40.5, ticks=3)
    assert ada.position[0] == 47.9
    game.is_loading = True
    game.tick(3)
    assert (ada.position[0], ada.session.snaps) == (48.2, {})
