"""The installed region editor."""

from collections import Counter
from itertools import product

import pytest

from shared.protocol.intents import Command, Loot, Stow
from shared.protocol.reasons import Reason
from shared.records import Batch
from shared.store.history import block_history
from shared.store.selection import Selection
from shared.store.worlds import Committed
from tests.plugins.plugged import lines, restart, run
from tests.sim.flat import GROUND, TORUS, WORLDS, cell
from tests.store.building import Operator, Site, sign_up
from tests.store.conftest import database  # noqa: F401


@pytest.fixture
def ada(game):
    ada = game.join("ada", carrying={"crate": 1, "wall": 9})
    assert run(ada, "/fill wall") == Reason.NEEDS_PERMISSION
    game.store.grants = {ada.key[0]: frozenset({"regions.edit"})}
    game.decree()
    return ada


def mark(person, *corners):
    for number, spot in enumerate(corners, 1):
        assert run(person, "/corner {} {}, {} {}".format(number, *spot)).startswith("Corner")


def finish(person, line=None):
    if line:
        run(person, line)
    person.game.until(lambda: lines(person)[-1].startswith("Done"))
    return lines(person)[-1]


def deltas(game):
    return {spot: found for (world, spot), found in game.store.cells.items() if world == WORLDS[0]}


def test_a_large_fill_across_the_seam_is_spread_over_ticks_survives_a_crash_and_is_undone(game, ada):
    mark(ada, (9, GROUND + 9, 19), (-10, GROUND - 10, 0))
    ada.submit(Command, "/fill brick")
    counts = []
    while len(game.store.history) < 2_000:
        game.tick()
        counts.append(len(game.store.history))
    assert max(after - before for before, after in zip([0, *counts], counts, strict=False)) == 256
    game.is_storing = False
    game.tick(3)
    game.is_storing = True
    restart(game)
    assert finish(ada) == "Done: fill of 8000 cells, 0 left alone."
    box = product(range(-10, 10), range(GROUND - 10, GROUND + 10), range(20))
    assert deltas(game) == {TORUS.wrap_spot(*spot): cell("brick") for spot in box}
    assert Counter(change.player for _, change in game.store.history) == {ada.key[0]: 8_000}
    assert (finish(ada, "/undo"), deltas(game)) == ("Done: undo of 8000 cells, 0 left alone.", {})
    assert run(ada, "/undo") == "There is nothing to undo."


def test_a_container_is_neither_copied_nor_overwritten(game, ada):
    ada.place("crate", crate := (42, GROUND, 42))
    ada.do(Stow, *crate, ada.slot_of("wall"))
    game.lay({(43, GROUND, 42): (stairs := cell("wall", 6, 2, 0xFF0000))})
    mark(ada, crate, (43, GROUND, 42))
    assert finish(ada, "/copy") == "Done: copy of 1 cells, 1 left alone."
    finish(ada, f"/paste 42 {GROUND} 44")
    assert [ada.sees((x, GROUND, 44)) for x in (42, 43)] == [cell("air"), stairs]
    assert finish(ada, f"/paste 41 {GROUND} 42") == "Done: paste of 0 cells, 1 left alone."
    assert finish(ada, "/fill air") == "Done: fill of 1 cells, 1 left alone."
    assert (ada.do(Loot, *crate), ada.inventory) == (None, {"wall": 9})


def test_plots_and_later_edits_are_left_alone(game, ada):
    run(game.join("ben", at=(50.5, GROUND, 40.5)), "/plot claim")
    mark(ada, (45, GROUND, 42), (49, GROUND, 42))
    assert finish(ada, "/fill brick") == "Done: fill of 3 cells, 2 left alone."
    game.lay({(46, GROUND, 42): cell("wall")})
    assert finish(ada, "/undo") == "Done: undo of 2 cells, 1 left alone."
    assert deltas(game) == {(46, GROUND, 42): cell("wall")}


async def test_postgres_lists_a_fill_under_its_player_and_rolls_it_back(game, ada, database):  # noqa: F811
    mark(ada, (45, GROUND, 42), (47, GROUND, 42))
    finish(ada, "/fill brick")
    site = Site(database)
    assert await sign_up(database, "ada") == [ada.key[0]]
    await site.claim()
    assert await site.commit(Batch([change for _, change in game.store.history])) is Committed.APPLIED
    entries = await block_history(database, Selection(), 9)
    assert sorted((entry.x, entry.player) for entry in entries) == [(x, "ada") for x in (45, 46, 47)]
    done = await Operator(database).roll_back(players=(ada.key[0],))
    assert (done.restored, await site.deltas()) == (3, {})


def test_bad_lines_are_explained_and_work_can_be_cancelled(game, ada):
    causes = {
        "/fill wall": "Mark a region",
        "/paste": "/copy first",
        "/corner 3": "/corner 1 or",
        "/corner 1 2 3": "three whole numbers",
        "/corner 1 0 5000 0": "y lies between",
        "/cancel": "Nothing",
        "/fill crate": "Name a block",
    }
    assert [line for line, cause in causes.items() if cause not in run(ada, line)] == []
    mark(ada, (0, 100, 0), (32, 131, 31))
    assert "at most 32768" in run(ada, "/copy")
    mark(ada, (1, 100, 0))
    run(ada, "/fill wall")
    assert "% done" in run(ada, "/undo")
    run(ada, "/cancel")
    assert 0 < len(deltas(game)) < 32_768
    finish(ada, "/undo")
    run(ada, "/forget")
    assert (deltas(game), [text for text in game.store.notes.values() if text]) == ({}, ["[]"])
