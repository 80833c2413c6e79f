"""Liquids, fire, regrowth and the sky."""

from itertools import product

import pytest

from shared.protocol import state
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND, SPECIAL, cell, generated
from tests.sim.game import Game
from world_shard.sim.elements import fluids
from worldgen.nature import Plant

AIR, WATER, SPRING = cell("air"), cell("water"), (40, GROUND, 44)


def wet(person):
    spots = ((x, y, z) for x, y, z in product(range(28, 53), range(GROUND - 3, GROUND + 2), range(32, 57)))
    return {spot: found.facing for spot in spots if (found := person.sees(spot)).block == WATER.block}


def test_a_stream_thins_with_each_cell_goes_on_after_a_crash_and_recedes_once_cut_off(game):
    ada = game.join("ada", carrying={"drill_3": 1}, radius=2)
    game.lay({SPRING: WATER})
    game.wait(0.5)
    assert 1 < len(wet(ada)) < 100
    game.crash_and_restart_world()
    game.wait(4)
    ways = product(range(-7, 8), repeat=2)
    assert wet(ada) == {(40 + i, GROUND, 44 + k): abs(i) + abs(k) for i, k in ways if abs(i) + abs(k) <= 7}
    assert not any(game.world.timers.running.values())
    assert ada.mine(SPRING, "drill_3", for_s=1) is None
    game.wait(6)
    assert (wet(ada), game.store.load_deltas(game.shard("alpha").claim, [(2, 2), (2, 3)])) == ({}, {})


def test_water_falls_into_a_hole_that_is_dug_and_stays_out_of_anothers_base(game):
    ben = game.join("ben", at=(54.5, GROUND, 44.5), carrying={"base_core": 1})
    ben.place("base_core", (52, GROUND, 44))
    ada = game.join("ada", radius=2)
    game.lay({SPRING: WATER})
    game.wait(3)
    assert ada.mine(hole := (38, GROUND - 1, 42), for_s=0.5) is None
    game.wait(1)
    assert hole in wet(ada)
    assert max(x for x, _, _ in wet(ada)) == 43


def test_a_flood_changes_a_bounded_number_of_cells_in_a_tick(game):
    ada = game.join("ada", radius=3)
    game.lay({(x, GROUND + 3, z): WATER for x in range(20, 60, 3) for z in range(20, 60, 3)})
    counts = []
    for _ in range(40):
        ada.heard.clear()
        game.tick()
        counts.append(len(ada.told(state.Edit)))
    assert max(counts) == fluids.CELLS_PER_TICK


def test_lava_lights_a_fence_which_burns_to_ash_through_a_crash_but_not_past_water(game):
    ada, fence = game.join("ada", radius=2), [(x, GROUND, 44) for x in range(34, 54)]
    walls = {(x, GROUND, z): cell("stone") for x in (31, 32, 33) for z in (43, 45)} | {(31, GROUND, 44): cell("stone")}
    pond = {(51 + i, GROUND, 45 + k): cell("stone") for i, k in ((-1, 0), (1, 0), (0, 1))} | {(51, GROUND, 45): WATER}
    game.lay(walls | pond | dict.fromkeys(fence, cell("planks")) | {(32, GROUND, 44): cell("lava")})
    game.wait(0.7)
    assert cell("fire") in map(ada.sees, fence)
    game.crash_and_restart_world()
    game.wait(12)
    assert [ada.sees(spot) for spot in fence[6:10]] == [cell("ash")] * 4  # lava and water have flowed over the ends
    assert ada.sees(fence[-1]) == cell("planks")


@pytest.mark.parametrize(("is_toxic", "fruit"), [(False, "berry"), (True, "bitter_berry")])
def test_a_wild_plant_bears_fruit_and_grows_back_through_a_crash(monkeypatch, is_toxic, fruit):
    bush = 42, GROUND - 1, 40
    monkeypatch.setitem(SPECIAL, bush, "berry_bush")
    game = Game("coop", flora={"berry_bush": Plant("Tam", is_toxic)})
    ada = game.join("ada")
    assert [ada.mine(bush, for_s=0.3), ada.place("berry_bush", bush), ada.mine(bush, for_s=0.3)] == [None] * 3
    assert ada.inventory == {"berry_bush": 1, fruit: 1}
    game.wait(15)
    game.crash_and_restart_world()
    game.wait(10)
    assert ada.mine(bush) == Reason.NOTHING_THERE
    game.wait(5)
    assert ada.sees(bush) == generated(bush) == cell("berry_bush")
    assert (ada.mine(bush, for_s=0.3), ada.inventory[fruit]) == (None, 2)


def test_the_day_and_the_weather_go_on_through_a_crash_and_there_is_none_without_air():
    def skies(crashes, **nature):
        game, seen = Game(**nature), []
        ada = game.join("ada")
        for step in range(40):
            game.now_s = 2_000 + 25 * step
            if crashes and step % 4 == 0:
                game.crash_and_restart_world()
            game.settle()
            seen.append(ada.session.survival.sky)
        return seen

    steady, crashing = skies(False, storm_chance=0.5), skies(True, storm_chance=0.5)
    assert [sky.weather for sky in steady] == [sky.weather for sky in crashing]
    assert {sky.weather for sky in steady} == {0, 1, 2, 3}
    assert [sky.time for sky in crashing] == pytest.approx([sky.time for sky in steady], abs=0.002)
    assert (steady[1].time - steady[0].time) % 1 == pytest.approx(25 / 600)
    assert {sky.weather for sky in skies(False, atmosphere="none")} == {-1}
