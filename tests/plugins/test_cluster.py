"""The installed plugins on a real cluster, whose shard is killed by another plugin."""

import asyncio
import json
import os
import subprocess

import httpx
import pytest

from loadtest import Refused, connect
from loadtest.own_cluster import STARSHARD, LocalCluster
from shared.protocol.reasons import Reason
from tests.plugins.plugged import lay_out, registering

TOKEN = "a token of enough length"


@pytest.fixture
def cluster(installed, tmp_path):
    lay_out(
        tmp_path,
        "bomb",
        registering("plugin.command('boom', lambda *_: os.kill(os.getpid(), 9), permission='bomb.use')"),
    )
    path = os.pathsep.join(filter(None, [str(installed), str(tmp_path), os.environ.get("PYTHONPATH")]))
    flags = "--seed=1", "--plugins=bomb,gift,lost,plots,regions"
    with LocalCluster(tmp_path / "data", *flags, env=os.environ | {"PYTHONPATH": path}) as running:
        yield running


async def refusal(doing):
    try:
        await doing
    except Refused as refused:
        return refused.reason


async def eventually(condition):
    while not await condition():  # noqa: ASYNC110
        await asyncio.sleep(0.2)


async def test_plugins_keep_their_promises_while_one_of_them_kills_shards(cluster):
    async def starshard(*words):
        argv = [*STARSHARD, "plugins", *words, f"--data={cluster.data}"]
        return await asyncio.to_thread(subprocess.check_output, argv)

    place = {"radius": 2, "start_world": "s1p1", "start_at": (408, 200)}
    async with (
        connect(cluster.url, "ada", TOKEN, **place) as ada,
        connect(cluster.url, "ben", TOKEN, **place) as ben,
        httpx.AsyncClient(headers={"Authorization": f"Bearer {cluster.admin_token}"}) as http,
    ):
        assert (await ada.command("/gift")).values == ("Ten planks for ada!",)
        assert (await ada.command("/plot claim")).key == "plots.claimed"
        assert await refusal(ada.command("/corner 1")) == Reason.NEEDS_PERMISSION
        (await http.put(f"{cluster.admin_url}/api/players/ada/permissions/bomb.use")).raise_for_status()
        await starshard("grant", "ADA", "regions.edit")

        async def may_edit():
            return await refusal(ada.command("/corner 1 400 200 192")) is None

        await eventually(may_edit)
        await ada.command("/corner 2 415 231 207")
        await ada.command("/fill plots_post")
        assert await refusal(ada.command("/boom")) == Reason.CRASHED
        assert await refusal(ada.command("/boom")) == Reason.PLUGIN_FAILED

        async def is_filled():
            return await refusal(ada.command("/undo")) is None

        await eventually(is_filled)
        await ada.until(lambda: "undo of 8192 cells, 0 left" in ada.survival.replies[-1].values[0])
        assert await refusal(ada.command("/gift")) == Reason.PLUGIN_REFUSED
        x, y, z = ben.spot
        assert await refusal(ben.place((x, y + 3, z), "brick")) == Reason.PROTECTED

        report = json.loads(await starshard("list", "--json"))
        faults = {row["name"]: (row["broken"], row["resting_hooks"]) for row in report["worlds"]}
        assert faults == {"bomb": (False, 1), "lost": (True, 0)} | dict.fromkeys(["gift", "plots", "regions"], (0, 0))
        assert report["grants"] == {"bomb.use": ["ada"], "regions.edit": ["ada"]}
        metrics = (await http.get(f"{cluster.admin_url}/metrics")).text
        assert 'starshard_world_plugin_failures_total{plugin="bomb",world="s1p1"} 2.0' in metrics
        assert "/plot claim" in (await http.get(f"{cluster.admin_url}/api/audit")).text
