"""What a release stored opens whole: its backup is restored and migrated, looked through, and played on."""

import asyncio
import json
import subprocess

import pytest

from loadtest import Disconnected, connect
from loadtest.own_cluster import STARSHARD, LocalCluster
from shared.cells import AIR
from shared.protocol.intents import Loot
from tests.kept.make import FLAGS, RELEASES
from tests.kept.play import CAMP, PASSWORD, Operator, log_in, soon
from tests.kept.survey import losses, survey


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def restored(release, tmp_path):
    subprocess.run([*STARSHARD, "restore", release / "galaxy.backup", f"--data={tmp_path}"], check=True)
    with LocalCluster(tmp_path, *FLAGS) as running:
        yield running


async def test_all_is_there_and_its_players_play_on(release, restored):
    assert losses(json.loads((release / "galaxy.json").read_bytes()), await survey(restored)) == []

    with pytest.raises(Disconnected, match="banned"):
        async with log_in(restored.url, "Dee"):
            pass
    with pytest.raises(Disconnected, match="wrong_token"):
        async with connect(restored.url, "Ada", "the-token-of-somebody-else", password=PASSWORD):
            pass
    async with log_in(restored.url, "Ada") as ada:
        await ada.ground_at(*CAMP)
        dirt, (crate,) = ada.items["dirt"], ada.find("crate")
        await ada.do(Loot, *crate)
        await ada.mine(crate)
        await ada.place(crate, "glass")
        assert (ada.items["dirt"], ada.items["crate"]) == (dirt + 20, 1)

        operator, epoch = Operator(restored), ada.epoch
        dug, built = sorted((each["x"], each["y"], each["z"]) for each in await edits_of(operator, "Dee"))
        assert [await ada.terrain_at(spot) == AIR for spot in (dug, built)] == [False, True]
        await operator("POST", "rollbacks/1/undo")
        await soon(ada, lambda: ada.epoch > epoch and ada.session.in_world)
        async with asyncio.timeout(30):
            keys = [ada.catalogue.blocks[(await ada.terrain_at(spot)).block].key for spot in (dug, built, crate)]
        assert keys == ["air", "brick", "glass"]


async def edits_of(operator, name):
    return (await operator("GET", f"history/blocks?player={name}"))["entries"]


def test_a_loss_is_found_and_growth_is_none():
    kept = {"ship": {"hold": [["ore", 3], None]}}
    assert losses(kept, {"ship": {"hold": [["ore", 3], None], "paint": 1}, "more": 2}) == []
    for found in ({}, {"ship": {"hold": [["ore", 2], None]}}, {"ship": {"hold": [["ore", 3]]}}):
        assert len(losses(kept, found)) == 1
