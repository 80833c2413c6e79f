"""When a world ticks, on the virtual clock."""

import asyncio
import itertools

import pytest

from shared.protocol.intents import MoveStack
from shared.protocol.limits import TICK_S
from tests.orderings.players import Player
from tests.orderings.run import Run
from tests.orderings.servers import Gateway
from world_shard import open_world

WATCHED_S = 5
ALL_TICKS = pytest.approx(WATCHED_S / TICK_S, abs=2)


def watch(monkeypatch, *, asking_every_s, slow_s=0):
    """Returns when each tick began and how many requests it took in, and when each request reached the shard."""
    run = Run(0)
    tick, call, ticks, arrivals_s = open_world.tick, run.store.call, [], []

    def slow_tick(world, inbox, timer):
        ticks.append((run.loop.time(), len(inbox.intents)))
        run.loop.pass_time(slow_s)
        return tick(world, inbox, timer)

    async def slow_call(name, *arguments):
        if name != "commit":
            return await call(name, *arguments)
        await asyncio.sleep(slow_s)
        return run.model.commit(*arguments)

    async def keep_asking(player):
        while True:
            await asyncio.sleep(asking_every_s)
            player.session.submit(lambda seq: MoveStack(seq, player.world, 0, 1, 1), lambda _: None)
            player.flush()

    def hear(links, *arguments, hear=open_world.LinkServer._on_requests):
        arrivals_s.append(run.loop.time())
        hear(links, *arguments)

    async def play():
        player = Player(run.loop, "ada", run.model, [Gateway(run.loop)])
        run.open(player.world)
        await asyncio.sleep(4)
        monkeypatch.setattr(open_world, "tick", slow_tick)
        monkeypatch.setattr(open_world.LinkServer, "_on_requests", hear)
        player.process.spawn(keep_asking(player))
        await asyncio.sleep(WATCHED_S)

    run.store.call = slow_call
    with run.running() as loop:
        loop.run_until_complete(play())
    return ticks, arrivals_s


def test_a_tick_and_its_commit_may_together_outlast_the_step(monkeypatch):
    ticks, _ = watch(monkeypatch, asking_every_s=TICK_S / 2, slow_s=0.6 * TICK_S)
    assert len(ticks) == ALL_TICKS


def test_a_quiet_world_wakes_for_two_ticks_at_a_time(monkeypatch):
    ticks, _ = watch(monkeypatch, asking_every_s=2 * WATCHED_S)
    assert len(ticks) == ALL_TICKS
    assert sum(later - earlier > 0 for (earlier, _), (later, _) in itertools.pairwise(ticks)) <= len(ticks) / 2


@pytest.mark.parametrize("offset_s", [0, 0.025, 0.05, 0.075])
def test_a_request_to_a_quiet_world_waits_no_longer_than_one_to_a_busy_one(monkeypatch, offset_s):
    ticks, (arrived_s,) = watch(monkeypatch, asking_every_s=3 + offset_s)
    (taken_s,) = (at_s for at_s, intents in ticks if intents)
    assert taken_s - arrived_s <= TICK_S
    assert len(ticks) == ALL_TICKS
