"""Containers, bases and blueprints on a real cluster."""

import asyncio
import os
import signal
from contextlib import AsyncExitStack

import pytest

from loadtest import Refused, connect
from shared.cells import Stack
from shared.protocol.intents import Label, Loot, Open, Research, Stow
from tests.wire import TOKEN, admin, equipped, fresh_name

KIT = {"crate": 1, "base_core": 1, "data_fragment": 9, "cable": 1}


async def test_they_outlast_a_killed_shard_and_a_rollback_sets_them_aside_until_it_is_undone(cluster):
    name, there = await equipped(cluster, KIT, "s1p2", (900, 300)), {"start_world": "s1p2", "start_at": (902, 300)}
    async with AsyncExitStack() as stack:
        ada = await stack.enter_async_context(connect(cluster.url, name, TOKEN))
        x, y, z = ada.spot
        crate, core, beside = (x, y + 3, z), (x, y + 4, z), (x + 1, y + 4, z)

        async def after_a_new_shard(cause, *arguments, **options):
            epoch = ada.epoch
            result = await asyncio.to_thread(cause, *arguments, **options)
            for client in (ada, ben):
                await client.until(lambda: client.epoch > epoch and client.session.in_world)  # noqa: B023
            return result

        await ada.place(crate, "crate")
        await ada.place(core, "base_core")
        ben = await stack.enter_async_context(connect(cluster.url, fresh_name(), TOKEN, **there))
        await ada.do(Label, *core, "Home")
        await ada.do(Research, "signals")
        await ada.do(Stow, *crate)
        (shard,) = [each["pid"] for each in cluster.status()["processes"] if each.get("world") == "s1p2"]
        await after_a_new_shard(os.kill, shard, signal.SIGKILL)
        await ada.do(Open, *crate)
        own = ada.session.belongings
        assert (own.contents[0], own.progress.blueprints) == (Stack("data_fragment", 8), ("signals",))
        assert own.landmarks[core].label == "Home"
        with pytest.raises(Refused, match="protected"):
            await ben.do(Loot, *crate)

        done = await after_a_new_shard(admin, cluster, "POST", "/api/rollbacks", json={"player": [name]})
        await ben.place(beside, "glass")
        assert own.landmarks == {}
        await after_a_new_shard(admin, cluster, "POST", f"/api/rollbacks/{done.json()['id']}/undo", json={})
        with pytest.raises(Refused, match="protected"):
            await ben.mine(beside)
        await ada.do(Loot, *crate)
        assert ada.items == {"data_fragment": 8}

        await ada.travel("s1p1")
        epoch = ben.epoch
        (await asyncio.to_thread(admin, cluster, "DELETE", f"/api/players/{name}")).raise_for_status()
        await ben.until(lambda: ben.epoch > epoch and ben.session.in_world)
        await ben.mine(beside)
