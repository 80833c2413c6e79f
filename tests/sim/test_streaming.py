"""What a client holds of the terrain, against the generator and the store."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.cells import AIR
from shared.geometry import column_of, disc
from shared.protocol import codec, limits, state
from shared.protocol.blobs import split_hashes
from shared.protocol.intents import Mine, Place, Pull, Report
from tests.sim.flat import GROUND, ORE_Y, TORUS, cell, generated
from tests.sim.game import Game
from world_shard.sim.packing_kernels import put_bytes_length, put_start

MODES = ("inline", "announced", "pulled", "mixed")


def window_of(person):
    cx, cz = column_of(person.position[0], person.position[2])
    return {TORUS.wrap_column(cx + dx, cz + dz) for dx, dz in disc(person.session.hello.radius)}


def check_holdings(game, person):
    window = window_of(person)
    assert set(person.session.terrain.columns) == window
    ores = [(16 * cx + (cx & 15), ORE_Y, 16 * cz + (cz & 15)) for cx, cz in window]
    edited = [change.spot for _, change in game.store.history if (change.spot[0] >> 4, change.spot[2] >> 4) in window]
    for spot in ores + edited:
        assert person.sees(spot) == game.store.cells.get(("alpha", spot), generated(spot))


@pytest.mark.parametrize("mode", MODES)
def test_a_wanderer_holds_exactly_their_window_through_edits_evictions_and_crashes(mode):
    game, dice = Game(cached_chunks=0), random.Random(mode)
    start = (3.5, GROUND + 3, TORUS.depth / 2 - 3.5)
    ada = game.join("ada", at=start, radius=3, terrain=mode)
    ben = game.join("ben", at=start, carrying={"glass": 99}, radius=2)
    for turn in range(30):
        step_x, step_z = dice.uniform(-0.4, 0.4), dice.uniform(-0.4, 0.4)
        for _ in range(40):
            x, y, z = ada.session.position
            ada.move(x + step_x, y, z + step_z)
            if dice.random() < 0.1:
                spot = dice.randrange(-2, 8), GROUND + dice.randrange(-2, 2), int(start[2]) + dice.randrange(-4, 6)
                ben.submit(dice.choice((Mine, Place)), *spot, 0)
        if turn % 10 == 5:
            game.crash_and_restart_world()
            game.wait(0.5)
        game.settle()
        check_holdings(game, ada)
    assert ada.session.snaps == {}
    assert len(game.store.history) > 20


def test_each_mode_sends_what_it_says(game):
    def sent(mode):
        person = game.join(mode, radius=6, terrain=mode, prefetch=False)
        return len(person.told(state.Column)), len({(told.cx, told.cz) for told in person.told(state.Sections)})

    whole, near = len(disc(6)), len(disc(limits.ANNOUNCED_RADIUS))
    assert [sent(mode) for mode in MODES] == [(whole, whole), (whole, whole), (whole, 0), (whole, near)]


def test_the_spawn_area_comes_first(game):
    columns = game.join("ada", at=(168.0, GROUND, 8.0), radius=6).told(state.Column)
    distances = [(column.cx - 10) ** 2 + column.cz**2 for column in columns]
    assert distances == sorted(distances)


def test_a_blob_is_sent_once_and_not_at_all_to_a_warm_cache(game):
    ada = game.join("ada", radius=4)
    assert set(Counter(blob.hash for blob in ada.told(state.Blob)).values()) == {1}
    ben = game.join("ben", radius=4, wait=False)
    ben.session.cache = ada.session.cache
    game.wait(1)
    assert (ben.session.terrain.share_filled, ben.told(state.Blob)) == (1, [])


def test_a_blob_is_given_only_for_a_hash_that_is_announced_and_unreported(game):
    ada = game.join("ada")
    known, ada.heard[:] = ada.told(state.Blob)[0].hash, []
    ada.send_raw(Report(ada.visit, b"", known + b"12345678"))
    game.tick(3)
    assert ada.told(state.Blob) == []


def test_an_announced_blob_outlives_an_edit(game):
    ada, spot = game.join("ada"), (41, GROUND - 1, 40)
    ben = game.join("ben", wait=False)
    ben.flush = lambda: None  # slow to report
    game.wait(0.5)
    assert ada.mine(spot) is None
    del ben.flush
    game.settle()
    assert (ben.sees(spot), ben.sees((42, GROUND - 1, 40))) == (AIR, cell("dirt"))


def test_a_client_that_never_reports_is_held_to_a_bound(game):
    ada = game.join("ada", at=(40.5, 40.0, 40.5), radius=10, terrain="pulled", prefetch=False)
    ada.flush = lambda: None
    keys = list(ada.session.terrain.columns)
    ada.send_raw(Pull(ada.visit, tuple((*key, -32, 3) for key in keys)))
    game.wait(2)
    first = sum(len(split_hashes(told.hashes)) for told in ada.told(state.Sections))
    for step in range(200):
        ada.send_raw(Pull(ada.visit, tuple((*key, -32, 3) for key in ada.session.terrain.columns)))
        game.world.entities.records[0]["x"] = 40.5 + step
        game.tick()
    announced = sum(len(split_hashes(told.hashes)) for told in ada.told(state.Sections))
    assert first < announced <= limits.MAX_UNREPORTED


def test_a_pull_reaches_neither_outside_the_window_nor_far_below_the_player(game):
    ada = game.join("ada", terrain="pulled", prefetch=False)
    ada.send_raw(Pull(ada.visit, ((2, 2, -1_000, 1_000), (20, 2, 0, 3))))
    game.settle()
    assert {(told.cx, told.cz) for told in ada.told(state.Sections)} == {(2, 2)}
    assert min(told.first for told in ada.told(state.Sections)) == 3 - limits.PULL_DEPTH
    assert (20, 2) not in game.world.terrain.columns


def test_an_edit_waits_for_its_chunk_and_pins_it_until_stored():
    game, spot = Game(cached_chunks=0), (48, GROUND, 40)
    ada = game.join("ada", at=(47.5, GROUND, 40.5), carrying={"stone": 1}, wait=False)
    game.tick(2)  # in which the column under her is loaded
    game.is_loading = False
    game.until(lambda: ada.session.in_world)
    ada.submit(Place, *spot, 0)
    game.wait(1)
    assert ada.answers == []

    game.is_loading, game.is_storing = True, False
    game.tick(5)
    ada.leave()
    game.wait(2)
    assert list(game.world.terrain.columns) == [(3, 2)]
    game.is_storing = True
    game.wait(2)
    assert (game.world.terrain.columns, game.world.terrain.chunk_count) == ({}, 0)
    assert game.store.cells == {("alpha", spot): cell("stone")}


@given(st.integers(-32_768, 65_535), st.integers(-32_768, 65_535), st.integers(-32, 63), st.integers(0, 96))
@settings(deadline=None)
def test_kernels_pack_messages_as_the_codec_does(cx, cz, first, count):
    data = np.zeros(32, np.uint8)
    end = put_bytes_length(data, put_start(data, 0, state.Sections.TAG, 4, cx, cz, first), 8 * count)
    assert data[:end].tobytes() + bytes(8 * count) == codec.encode(state.Sections(cx, cz, first, bytes(8 * count)))


def test_a_chunk_that_is_edited_in_every_tick_is_announced(game):
    ada, spot = game.join("ada"), (41, GROUND - 1, 40)
    ben = game.join("ben", wait=False)
    for n in range(12):
        terrain = game.world.terrain
        terrain.settle([terrain.edit(spot, cell(("glass", "stone")[n % 2]), None)])
        game.tick()
    assert ben.sees((42, GROUND - 1, 40)) == ada.sees((42, GROUND - 1, 40)) == cell("dirt")


def test_blobs_are_let_go_once_no_column_has_them_and_no_client_may_ask():
    game = Game(cached_chunks=0)
    ada = game.join("ada", wait=False)
    ada.flush = lambda: None  # never reports
    game.wait(1)
    game.world.entities.records[0]["x"] += 300
    game.wait(2)
    shelf = game.world.terrain.shelf
    assert shelf.retired
    assert all(shelf.messages[number] for number in shelf.retired)
    ada.leave()
    game.wait(3)
    assert (shelf.retired, set(shelf.messages)) == ([], {b""})
