"""A shard that takes its next world at once never collects garbage, so its last world must go without that."""

import asyncio
import gc
import weakref

from tests.orderings.players import WORLDS
from tests.orderings.run import Run


def test_a_closed_world_is_freed_without_the_collector():
    run = Run(0)

    async def open_and_close():
        shard = run.open(WORLDS[0])
        await asyncio.sleep(1)
        world = weakref.ref(shard.world)
        assert await shard.process.spawn(shard.close())
        await asyncio.sleep(0.1)
        return world() is None

    gc.disable()
    try:
        with run.running() as loop:
            assert loop.run_until_complete(open_and_close())
    finally:
        gc.enable()
