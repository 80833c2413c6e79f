import asyncio
import json
import subprocess

import pytest

from loadtest.client.client import connect
from loadtest.own_cluster import STARSHARD
from shared.cells import AIR
from tests.wire import TOKEN, admin, fresh_name, query

WORLD = "s4p1"


async def starshard(cluster, *arguments, code=0):
    found = [] if "--admin-url" in arguments else [f"--data={cluster.data}"]
    argv = [*STARSHARD, *arguments, *found]
    done = await asyncio.to_thread(subprocess.run, argv, capture_output=True, text=True, timeout=60)
    assert done.returncode == code, done.stderr
    return done.stderr if code else json.loads(done.stdout) if "--json" in arguments else done.stdout


def join(cluster, gateway, x):
    return connect(cluster.urls[gateway], fresh_name(), TOKEN, radius=1, start_world=WORLD, start_at=(x, 200))


async def test_a_griefer_is_found_rolled_back_and_forgiven_on_a_live_world(cluster):
    async with join(cluster, 0, 0) as ada, join(cluster, 1, 1) as ben:
        x, y, z = ada.spot
        lamp, mended, seam = (x, y + 3, z + 1), (x + 1, y + 3, z + 1), (x - 1, y + 3, z + 1)
        for spot in (lamp, mended, seam):
            assert await ada.terrain_at(spot) == await ben.terrain_at(spot) == AIR
        await ada.place(lamp, "lamp")
        await ada.place(mended, "lamp")
        built = ada.cell(lamp)
        await ben.until(lambda: ben.cell(mended) == built)
        await ben.mine(lamp)
        await ben.mine(mended)
        await ben.place(seam, "brick")
        await ben.move_stack("stone", 23, 5)
        await ada.place(mended, "glass")
        brick, glass, loot = ben.cell(seam), ada.cell(mended), ben.items

        place = f"--world={WORLD}", f"--at={x},{y + 3},{z}", "--radius=1"
        table = await starshard(cluster, "history", *place)
        assert [line.split()[4:] for line in table.splitlines()[1:]] == [
            [ada.name, "air", "glass"],
            [ben.name, "air", "brick"],
            [ben.name, "lamp", "air"],
            [ben.name, "lamp", "air"],
            [ada.name, "air", "lamp"],
            [ada.name, "air", "lamp"],
        ]
        table = await starshard(cluster, "history", "--items", "--player", ben.name)
        assert [line.split()[2:] for line in table.splitlines()[1:]] == [
            [WORLD, ben.name, "brick", "-1", "place"],
            *[[WORLD, ben.name, "lamp", "+1", "mine"]] * 2,
        ]

        griefing = "rollback", "--player", ben.name.upper(), "--since=10m"
        told = await starshard(cluster, *griefing, "--dry-run")
        assert f"to restore: 2 in {WORLD}" in told
        assert "Only blocks" in told
        assert ada.cell(lamp) == AIR

        remote = "--admin-url", cluster.admin_urls[1], f"--admin-token={cluster.admin_token}"
        done = await starshard(cluster, *griefing, "--json", *remote)
        assert (done["restored"], done["skipped"]) == (2, 1)
        await ada.until(lambda: [ada.cell(spot) for spot in (lamp, mended, seam)] == [built, glass, AIR])
        await ben.until(lambda: ben.cell(lamp) == built)
        assert ben.items == loot
        counting = "SELECT count(*) FROM deltas WHERE world = $1"
        assert await asyncio.to_thread(query, cluster.postgres_url, counting, WORLD) == [(2,)]
        table = await starshard(cluster, "history", *place)
        assert (table.count(f"(rollback {done['id']})"), table.count(f"rolled back by {done['id']}")) == (2, 3)

        await ada.mine(lamp)
        await ada.place(lamp, "glass")
        assert "restored: 1" in await starshard(cluster, "rollback", f"--undo={done['id']}")
        await ada.until(lambda: [ada.cell(spot) for spot in (lamp, mended, seam)] == [glass, glass, brick])
        assert f"undone by {done['id'] + 1}" in await starshard(cluster, "rollback", "--list")
        assert ada.disconnects == ben.disconnects == 0


async def test_a_mistake_is_told_in_one_line(cluster):
    assert "what to roll back" in await starshard(cluster, "rollback", "--dry-run", code=2)
    assert await starshard(cluster, "rollback", "--player=", "--since=1h", code=1) == "error: no player is called ''\n"


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ({}, "needs a player"),
        ({"until": "1h"}, "needs a player"),
        ({"player": ["a\0"]}, "no player"),
        ({"world": "nowhere"}, "no world"),
        ({"at": "1,2", "since": "1h"}, "needs a world"),
        ({"world": WORLD, "radius": 3}, "needs a place"),
        ({"since": "1h", "until": "2h"}, "later than until"),
        ({"since": "soon"}, "not a time"),
    ],
)
def test_a_bad_rollback_is_refused(cluster, asked, told):
    answer = admin(cluster, "POST", "/api/rollbacks", json=asked)
    assert answer.status_code == 400
    assert told in answer.json()["detail"]
