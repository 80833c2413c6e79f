"""Backups of a busy galaxy, and restores into every kind of place."""

import asyncio
import hashlib
import json
import os
import signal
import stat
import subprocess
import time
from collections import Counter

import httpx
import pytest

from loadtest import connect
from loadtest.fleet.plan import Plan
from loadtest.fleet.run import run_fleet
from loadtest.own_cluster import STARSHARD, LocalCluster
from shared.content import load_content
from tests.length import LONG
from tests.packs.made import picture, tank_files, zip_of
from tests.stack import run_aside
from tests.wire import TOKEN, Wire, admin, eventually, query


def starshard(*arguments, fails=False):
    done = subprocess.run([*STARSHARD, *map(str, arguments)], capture_output=True, text=True, timeout=250)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    assert len(done.stderr.splitlines()) == fails
    return done.stderr if fails else done.stdout


def remotely(cluster):
    return "--admin-url", cluster.admin_url, "--admin-token", cluster.admin_token


async def leave_a_mark(cluster):
    async with connect(cluster.url, "Ada", TOKEN, radius=1, start_at=(200, 200)) as ada:
        x, y, z = ada.spot
        await ada.place((x, y + 3, z), "lamp")
        return ada.session.welcome.login, (x, y + 3, z), ada.cell((x, y + 3, z))


@pytest.fixture(scope="module")
def mark(cluster):
    admin(cluster, "POST", "/api/packs?name=mules", content=zip_of(tank_files())).raise_for_status()
    return run_aside(leave_a_mark(cluster))


@pytest.fixture(scope="module")
def backups(cluster, mark, tmp_path_factory):
    """Taken while bots build and travel."""
    folder = tmp_path_factory.mktemp("backups")

    async def take():
        spawned, stop = asyncio.Event(), asyncio.Event()
        plan = Plan(cluster.urls, 200 if LONG else 20, 600, "travellers", 4 if LONG else 2)
        playing = asyncio.create_task(run_fleet(plan, spawned=spawned, stop=stop))
        await spawned.wait()
        await asyncio.sleep(3)
        for name, place in (("local", ("--data", cluster.data)), ("remote", remotely(cluster))):
            await asyncio.to_thread(starshard, "backup", folder / name, *place)
        stop.set()
        return await playing

    report = run_aside(take())
    assert (report.failures, report.disconnects) == ([], 0)
    assert report.transfers > 0
    return {"local": folder / "local", "remote": folder / "remote"}


@pytest.mark.parametrize("way", ["local", "remote"])
def test_a_backup_is_one_instant_across_worlds_and_inventories(cluster, backups, way, postgres_url):
    starshard("restore", backups[way], "--postgres-url", postgres_url)
    content, keys = load_content(), dict(query(postgres_url, "SELECT id, key FROM block_ids"))
    placing = {item.block: item.key for item in content.items.values()}
    owed = {
        player: Counter({a.item: a.count for a in content.presets["sandbox"].kit})
        for (player,) in query(postgres_url, "SELECT id FROM players")
    }
    # Water that runs into a pit and a plant that grows back are in the history too, and cost nobody an item.
    natural = {n for n, key in keys.items() if content.blocks[key].liquid or content.blocks[key].hosts}
    fruits = {fruit for block in content.blocks.values() for fruit in block.fruit or ()}
    cells, generated = {}, {}
    history = query(postgres_url, "SELECT player, world, x, y, z, block_before, block_after FROM history ORDER BY id")
    for player, world, x, y, z, before, after in history:
        cells[cell := (world, x >> 4, z >> 4, y >> 4, (x & 15) << 8 | (z & 15) << 4 | y & 15)] = after
        generated.setdefault(cell, before)
        if after and after not in natural:
            owed[player][placing[keys[after]]] -= 1
        elif not after and not content.blocks[keys[before]].liquid:
            owed[player].update({drop.item: drop.count for drop in content.blocks[keys[before]].drops})

    deltas = {row[:5]: row[5] for row in query(postgres_url, "SELECT * FROM deltas")}
    assert generated | deltas == cells
    for player, inventory in query(postgres_url, "SELECT id, inventory FROM players"):
        held = sum((Counter({stack[0]: stack[1]}) for stack in json.loads(inventory) if stack), Counter())
        assert (owed[player] - held, (held - owed[player]).keys() - fruits) == (Counter(), set())
    assert 50 < len(history) < query(cluster.postgres_url, "SELECT count(*) FROM history")[0][0]
    assert query(postgres_url, "SELECT FROM worlds WHERE claim IS NOT NULL UNION SELECT FROM pools") == []
    assert stat.S_IMODE(backups[way].stat().st_mode) == 0o600


def check_mark(cluster, mark):
    login, spot, lamp = mark
    wire = Wire(cluster.url)
    assert wire.hello("Ada", resume=login).take("goodbye", "welcome").get("reason") == "replaced"
    wire.close()

    async def look():
        async with connect(cluster.url, "Ada", TOKEN, radius=1) as ada:
            assert (await ada.terrain_at(spot), ada.items["lamp"]) == (lamp, 98)
            await ada.mine(spot)

    run_aside(look())
    assert [pack["id"] for pack in admin(cluster, "GET", "/api/packs").json()["packs"]] == ["mules"]
    paint = hashlib.sha256(picture()).hexdigest()
    assert httpx.get(f"http://127.0.0.1:{cluster.port}/packs/{paint}").content == picture()


def test_a_restore_makes_a_data_folder_which_can_be_backed_up_while_stopped(backups, mark, tmp_path):
    assert "players: " in starshard("restore", backups["local"], "--data", tmp_path / "data")
    assert json.loads((tmp_path / "data/galaxy.json").read_text())["seed"] == 1
    assert "it restores players" in starshard("backup", tmp_path / "again", "--data", tmp_path / "data", "--verify")
    with LocalCluster(tmp_path / "data", "--warm-shards=1") as restored:
        check_mark(restored, mark)


def test_a_running_cluster_that_nobody_has_joined_takes_a_restore_and_starts_afresh(backups, mark, tmp_path):
    with LocalCluster(tmp_path, "--seed=2", "--systems=2", "--warm-shards=1") as empty:
        starshard("restore", backups["remote"], *remotely(empty))
        eventually(lambda: {"gateway is back", "director is back"} <= set(empty.output))
        check_mark(empty, mark)


def test_a_used_database_is_refused_and_left_as_it_was(cluster, backups, postgres_url):
    galaxy = query(cluster.postgres_url, "SELECT id FROM galaxy")
    for place in (("--data", cluster.data), remotely(cluster)):
        assert "its galaxy has players" in starshard("restore", backups["local"], *place, fails=True)
    assert query(cluster.postgres_url, "SELECT id FROM galaxy") == galaxy

    query(postgres_url, "CREATE TABLE invoices ()")
    assert "does not know" in starshard("restore", backups["local"], "--postgres-url", postgres_url, fails=True)
    assert "no galaxy" in starshard("backup", backups["local"], "--postgres-url", postgres_url, fails=True)
    assert "is whole" in starshard("restore", backups["local"], "--verify")


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda data: data[: len(data) // 2], "damaged or cut short"),
        (lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:], "damaged or cut short"),
        (lambda data: data.replace(b"\n", b"\r\n"), "damaged or cut short"),
        (lambda data: b"", "not a Starshard backup"),
    ],
    ids=["cut", "one bit", "copied as text", "empty"],
)
def test_a_damaged_file_is_refused_before_anything_is_made(backups, tmp_path, spoil, told):
    (tmp_path / "bad").write_bytes(spoil(backups["local"].read_bytes()))
    assert told in starshard("restore", tmp_path / "bad", "--data", tmp_path / "data", fails=True)
    assert not (tmp_path / "data").exists()


def test_a_backup_of_a_much_newer_release_is_refused_whole(cluster, tmp_path, postgres_url):
    query(cluster.postgres_url, "INSERT INTO migrations VALUES (999)")
    try:
        starshard("backup", tmp_path / "future", "--data", cluster.data)
        assert "schema 999" in starshard("backup", tmp_path / "other", "--data", cluster.data, "--verify", fails=True)
    finally:
        query(cluster.postgres_url, "DELETE FROM migrations WHERE number = 999")
    assert "schema 999" in starshard("restore", tmp_path / "future", "--postgres-url", postgres_url, fails=True)
    assert query(postgres_url, "SELECT FROM pg_tables WHERE schemaname = 'public'") == []
    assert [path.name for path in tmp_path.iterdir()] == ["future"]


def test_a_schedule_rotates_its_own_files_and_a_stop_leaves_none_half_written(cluster, tmp_path):
    (tmp_path / "notes.backup").write_text("mine")
    (old := tmp_path / ".starshard-20200101T000000.000Z.backup.0a.partial").touch()
    os.utime(old, (time.time() - 90_000,) * 2)
    argv = [*STARSHARD, "backup", tmp_path, "--data", cluster.data, "--keep=2", "--every-hours=0.0001"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as schedule:
        written = [schedule.stdout.readline().split()[1] for _ in range(4)]
        schedule.send_signal(signal.SIGTERM)
        written += [line.split()[1] for line in schedule.stdout]
    assert schedule.returncode == 0
    assert sorted(map(str, tmp_path.iterdir())) == [str(tmp_path / "notes.backup"), *written[-2:]]
