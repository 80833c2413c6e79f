"""What hooks can do, and what becomes of those that fail."""

import sys
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from structlog.testing import capture_logs

from shared.cells import AIR
from shared.geometry import Torus
from shared.protocol.intents import Command
from shared.protocol.reasons import Reason
from tests.plugins.plugged import lines, restart, run, without_plugins
from tests.sim.flat import GROUND, WORLDS, cell
from world_shard.hosting import supervision, watchdog
from world_shard.hosting.lockers import MOST_BYTES, Draft, Locker
from world_shard.hosting.traces import Trace
from world_shard.plugins import EVERYBODY, Cell, LimitError, Refusal
from world_shard.sim.wards import Ward, Wards

SPOT = (42, GROUND, 42)


def write_everything(world, player):
    world.state.put("count", world.state.get("count", 0) + 1)
    for each in world.players():
        assert world.give(each, "wall", 2)
    assert world.set_cell(SPOT, Cell("brick"), by=player.id)
    world.protect("box", SPOT, SPOT, [player.id])
    world.tell(player, "done")


def stat(game, name):
    return game.world.plugins.stats()[f"plugin_{name}.demo"]


def test_a_command_is_answered_once_stored_and_applies_once_across_crashes(plugin, start):
    plugin.command("all", lambda world, player, _: write_everything(world, player), permission=EVERYBODY)
    game = start()
    ada, ben = game.join("ada"), game.join("ben")
    game.is_storing = False
    ada.submit(Command, "/ALL now")
    game.tick(5)
    assert (lines(ada), ada.inventory, ada.sees(SPOT)) == ([], {}, AIR)
    game.is_storing = True
    game.crash_and_restart_world()
    game.until(lambda: game.store.cheats)
    assert ada.answers == []
    restart(game)

    assert (ada.answers, ada.inventory, ben.inventory, ben.sees(SPOT)) == ([None], *[{"wall": 2}] * 2, cell("brick"))
    assert game.store.notes[WORLDS[0], "plugin/demo/state/count"] == "1"
    assert sorted(game.store.items) == [(1, "wall", 2, "command"), (2, "wall", 2, "plugin:demo")]
    assert [(change.spot, change.player) for _, change in game.store.history] == [(SPOT, 1)]
    assert game.store.cheats == [("/all", "ada: /all now", ["ada"])]
    assert ben.mine(SPOT, for_s=1) == Reason.PROTECTED


@pytest.mark.parametrize("error", [KeyError(), SystemExit(), Refusal("no\0way")])
def test_a_hook_that_raises_leaves_nothing(plugin, start, error):
    def command(world, player, words):
        write_everything(world, player)
        raise error

    plugin.command("all", command, permission=EVERYBODY)
    game = start()
    ada = game.join("ada")
    is_refusal = isinstance(error, Refusal)
    assert run(ada, "/all") == ("no way" if is_refusal else Reason.PLUGIN_FAILED)
    assert ada.refusals == [Reason.PLUGIN_REFUSED if is_refusal else Reason.PLUGIN_FAILED]
    assert not any((ada.inventory, game.store.history, game.store.notes, game.world.wards.by_column))
    assert stat(game, "failures") == (not is_refusal)


def test_permissions_decide_who_runs_a_command_and_who_finds_it_in_the_help(plugin, start):
    for name, permission in ("open", EVERYBODY), ("named", "demo.use"):
        plugin.command(name, lambda *_: None, usage="x", permission=permission)
    plugin.command("shut", lambda *_: None)
    game = start()
    ada = game.join("ada")

    def standing():
        run(ada, "/help")
        return lines(ada)[1:], [run(ada, line) for line in ("/open", "/named", "/shut")]

    assert standing() == (["/open x"], [None, Reason.NEEDS_PERMISSION, Reason.ADMINS_ONLY])
    game.store.grants = {ada.key[0]: frozenset({"demo.use"})}
    game.decree()
    assert standing() == (["/open x", "/named x"], [None, None, Reason.ADMINS_ONLY])
    game.store.grants = {}
    game.decree(admins=[ada])
    assert standing() == (["/open x", "/named x", "/shut"], [None] * 3)

    for _ in range(40):
        ada.submit(Command, "/open")
    game.settle()
    assert ada.answers[-1] == Reason.TOO_FAST
    restart(game, without_plugins(game))
    assert (run(ada, "/open"), ada.answers[-1]) == ("reply.commands", Reason.UNSUPPORTED)


def test_a_guard_refuses_in_its_own_words_and_a_watcher_sees_only_what_is_accepted(plugin, start):
    def guard(world, player, intent):
        if intent.spot[0] > 42:
            raise Refusal("<b>not there</b>")

    plugin.guard(guard, "place")
    plugin.watch(lambda world, player, _: world.take(player, "wall") and world.give(player, "planks"), "place")
    ada = start().join("ada", carrying={"wall": 5})
    spots = (43, GROUND, 42), SPOT, SPOT
    assert [ada.place("wall", spot) for spot in spots] == [Reason.PLUGIN_REFUSED, None, Reason.OCCUPIED]
    assert (lines(ada), ada.inventory) == (["<b>not there</b>"], {"wall": 3, "planks": 1})
    assert sorted(change[1:3] for change in ada.game.store.items) == [("planks", 1), ("wall", -2)]


@pytest.mark.parametrize("error", [KeyError(), Refusal("too late")])
def test_a_watcher_that_raises_loses_its_own_writes_and_the_intent_stands(plugin, start, error):
    def watcher(world, player, intent):
        world.give(player, "planks")
        raise error

    plugin.watch(watcher, "place")
    ada = start().join("ada", carrying={"wall": 5})
    assert (ada.place("wall", SPOT), ada.inventory, lines(ada)) == (None, {"wall": 4}, [])


def test_admins_pass_a_guard_whose_terrain_never_comes(plugin, start):
    plugin.guard(lambda world, *_: world.cell((200, 0, 0)), "place")
    game = start()
    ada = game.join("ada", carrying={"wall": 5})
    game.is_loading = False
    assert ada.place("wall", SPOT) == Reason.PLUGIN_FAILED
    game.decree(admins=[ada])
    assert ada.place("wall", SPOT) is None


@pytest.mark.parametrize("fail_closed", [False, True])
def test_a_guard_that_keeps_throwing_is_named_rests_and_is_tried_again(plugin, start, fail_closed):
    def writing(world, player, intent):
        world.state.put("a guard", "may not write")

    plugin.guard(writing, "place", fail_closed=fail_closed)
    game = start()
    ada = game.join("ada", carrying={"wall": 9})
    with capture_logs() as logs:
        answers = [ada.place("wall", SPOT) for _ in range(6)]
    assert answers == [Reason.PLUGIN_FAILED] * 5 + [Reason.PLUGIN_FAILED if fail_closed else None]
    assert (logs[-1]["event"], logs[-1]["plugin"], logs[-1]["hook"]) == ("plugin rests", "demo", "guard writing")
    assert (stat(game, "failures"), stat(game, "resting")) == (5, 1)
    game.now_s += supervision.REST_S
    assert (ada.place("wall", (41, GROUND, 42)), stat(game, "failures")) == (Reason.PLUGIN_FAILED, 6)
    game.decree(admins=[ada])
    assert ada.place("wall", (41, GROUND, 42)) is None


def test_a_hook_that_never_returns_is_interrupted(plugin, start, monkeypatch):
    def endless(world, player, words):
        world.give(player, "wall")
        monkeypatch.setattr(watchdog, "LOOKS", 0)
        while True:
            try:  # noqa: SIM105
                sum(range(99))
            except Exception:
                pass

    plugin.command("spin", endless, permission=EVERYBODY)
    game = start()
    ada = game.join("ada")
    assert [run(ada, "/spin"), run(ada, "/spin")] == [Reason.PLUGIN_FAILED] * 2
    assert (ada.inventory, stat(game, "failures"), stat(game, "resting")) == ({}, 1, 1)


def test_a_system_that_takes_most_of_the_time_rests(plugin, start, monkeypatch):
    monkeypatch.setattr(supervision, "time", type("Clock", (), {"perf_counter": count(step=0.225).__next__}))
    plugin.system(lambda world: None)
    with capture_logs() as logs:
        (game := start()).join("ada")
        game.wait(1)
    assert [(log["event"], log["plugin"]) for log in logs] == [("plugin is slow", "demo"), ("plugin rests", "demo")]
    assert (stat(game, "slow"), stat(game, "resting")) == (10, 1)


@pytest.mark.parametrize(("deaths", "version", "rests"), [(1, "1", False), (2, "1", True), (2, "0.9", False)])
def test_a_system_in_which_two_shards_have_ended_is_not_called(plugin, start, tmp_path, deaths, version, rests):
    calls = []
    plugin.system(calls.append)
    for epoch in range(deaths):
        Trace(tmp_path, WORLDS[0], 90 + epoch).enter(f"demo {version} system append".encode())
    start().join("ada")
    assert bool(calls) != rests


def test_a_command_waits_for_far_terrain_but_not_for_ever(plugin, start):
    def peek(world, player, words):
        world.tell(player, world.cell((int(words), 0, 0)).block)

    plugin.command("peek", peek, permission=EVERYBODY)
    game = start()
    ada = game.join("ada")
    assert run(ada, "/peek -300") == "stone"
    game.is_loading = False
    assert run(ada, "/peek 200") == Reason.PLUGIN_FAILED


@pytest.mark.parametrize(
    "misuse",
    [
        lambda world, player: world.set_cell(SPOT, Cell("crate"), 1),
        lambda world, player: world.set_cell(SPOT, Cell("wall", tint=1 << 30), 1),
        lambda world, player: world.set_cell((1.5, 2, 3), Cell("wall"), 1),
        lambda world, player: world.set_cell(SPOT, Cell("wall"), 2**63),
        lambda world, player: [world.set_cell((40, y, 40), Cell("wall"), 1) for y in range(70, 600)],
        lambda world, player: world.give(player, "wall", -1),
        lambda world, player: world.give(player, "moon"),
        lambda world, player: world.protect("k", (0, 0, 0), (999, 0, 0), []),
        lambda world, player: [world.protect(f"k{n}", SPOT, SPOT, []) for n in range(33)],
        lambda world, player: (yield),
    ],
)
def test_what_could_spoil_a_commit_or_stall_a_tick_fails_the_call(plugin, start, misuse):
    plugin.command("try", lambda world, player, _: misuse(world, player), permission=EVERYBODY)
    game = start()
    assert (run(game.join("ada"), "/try"), game.store.history) == (Reason.PLUGIN_FAILED, [])


@pytest.mark.parametrize(
    "value", [float("nan"), [float("inf")], "a\0", {"\0": 1}, "\ud800", {1: 2}, {1}, b"", sys, "x" * 70_000]
)
def test_what_cannot_be_stored_is_refused_at_once(value):
    draft = Draft(Locker(), is_writable=True)
    with pytest.raises(ValueError, match=r"stored|surrogates|at most"):
        draft.put("key", value)
    assert (draft.keys(), draft.room_bytes) == ([], MOST_BYTES)


def test_state_is_bounded_and_deleting_makes_room():
    locker = Locker()
    for number in range(MOST_BYTES // 60_020):
        locker.set(f"state/{number}", f'"{"x" * 60_000}"')
    draft = Draft(locker, is_writable=True)
    with pytest.raises(LimitError):
        draft.put("more", "x" * 60_000)
    draft.delete("0")
    draft.put("more", "x" * 60_000)
    assert (draft.keys("mo"), draft.get("0", "gone"), "state/0" in locker.texts) == (["more"], "gone", True)


_PLACES, _SIZES = st.tuples(*[st.integers(-40, 40)] * 3), st.tuples(*[st.integers(1, 40)] * 3)


@given(_PLACES, _SIZES, _PLACES)
def test_a_box_bars_strangers_from_exactly_its_cells_across_the_seams(low, size, step):
    torus = Torus(384, 384)
    wards, (x, y, z) = Wards(torus), (low[0], low[1], low[2] + 192)
    wards.put("box", Ward(torus.wrap_spot(x, y, z), size, frozenset({1})))
    spot = torus.wrap_spot(x + step[0], y + step[1], z + step[2])
    is_inside = all(0 <= along < length for along, length in zip(step, size, strict=True))
    assert (wards.bars(1, spot), wards.bars(2, spot)) == (False, is_inside)
    wards.put("box", None)
    assert not wards.by_column
