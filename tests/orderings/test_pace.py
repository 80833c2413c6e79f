"""A world whose ticks and commits are both slow, on the virtual clock."""

import asyncio

import pytest

from shared.protocol.intents import MoveStack
from shared.protocol.limits import TICK_S
from tests.orderings.players import Player
from tests.orderings.run import Run
from tests.orderings.servers import Gateway
from world_shard import open_world

SLOW_S, WATCHED_S = 0.6 * TICK_S, 5


def test_a_tick_and_its_commit_may_together_outlast_the_step(monkeypatch):
    run = Run(0)
    tick, call, commits = open_world.tick, run.store.call, []

    def slow_tick(*arguments):
        run.loop.pass_time(SLOW_S)
        return tick(*arguments)

    async def slow_call(name, *arguments):
        if name != "commit":
            return await call(name, *arguments)
        commits.append(run.loop.time())
        await asyncio.sleep(SLOW_S)
        return run.model.commit(*arguments)

    async def keep_asking(player):
        while True:
            player.session.submit(lambda seq: MoveStack(seq, player.world, 0, 1, 1), lambda _: None)
            player.flush()
            await asyncio.sleep(TICK_S / 2)

    async def watch():
        player = Player(run.loop, "ada", run.model, [Gateway(run.loop)])
        shard = run.open(player.world)
        await asyncio.sleep(3)
        monkeypatch.setattr(open_world, "tick", slow_tick)
        player.process.spawn(keep_asking(player))
        await asyncio.sleep(1)
        first = shard.world.tick
        commits.clear()
        await asyncio.sleep(WATCHED_S)
        return shard.world.tick - first

    run.store.call = slow_call
    with run.store.standing_in():
        try:
            ticks = run.loop.run_until_complete(watch())
        finally:
            run.loop.end_all()
    assert ticks == pytest.approx(WATCHED_S / TICK_S, abs=1)
    assert len(commits) > ticks / 2
