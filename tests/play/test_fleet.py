"""The fleet on a real cluster, and its audit against a server that has been tampered with."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from loadtest.fleet.plan import Plan
from loadtest.fleet.run import run_fleet
from loadtest.own_cluster import STARSHARD, free_ports
from tests.wire import admin, eventually, query

DOCS = (Path(__file__).parents[2] / "docs/bots.md").read_text("utf-8")


def bots(*flags):
    return subprocess.run([*STARSHARD, "bots", *flags], capture_output=True, text=True, timeout=200)


def test_the_command_prints_progress_and_writes_the_documented_report(cluster, tmp_path):
    urls = [f"--url={url}" for url in cluster.urls]
    done = bots(*urls, "--scenario=travellers", "--count=6", "--worlds=2", "--duration=7", f"--report={tmp_path}/r")
    assert done.returncode == 0, done.stdout + done.stderr
    assert any(line.startswith("spawned") for line in done.stdout.splitlines())
    report = json.loads((tmp_path / "r").read_text())
    assert (report["spawned"], report["stayed"], report["disconnects"], len(report["worlds"])) == (6, 6, 0, 2)
    assert report["transfers"] > 0
    assert report["cells_audited"] == report["edits_accepted"] > 0
    assert [key for key in report if f"`{key}`" not in DOCS] == []


@pytest.mark.parametrize("scenario", ["helix", "waypoints"])
async def test_walkers_obey_the_movement_checks(cluster, scenario):
    report = await run_fleet(Plan(cluster.urls, 12, 3, scenario))
    assert (report.failures, report.snaps) == ([], {})
    assert report.blocks_per_bot_s > 0
    assert report.sections_audited > 0
    assert scenario != "helix" or report.far_updates_per_bot_s > 0


BOT = "(SELECT id FROM accounts WHERE name = $1)"
ONE_EDIT = f"""(world, cx, cz, section, cell) = (
    SELECT world, x >> 4, z >> 4, y >> 4, ((x & 15) * 256 + (z & 15) * 16 + (y & 15))::smallint FROM history
    WHERE player = {BOT} ORDER BY id DESC LIMIT 1
)"""
DRILLS = f"UPDATE players SET inventory = jsonb_set(inventory, '{{0}}', '%s') WHERE id = {BOT}"


@pytest.mark.parametrize(
    ("tampering", "finding", "seed"),
    [
        (f"DELETE FROM deltas WHERE {ONE_EDIT}", "edits_lost", 2),
        (DRILLS % '["drill_3", 2, 0, -1, -1]', "items_duplicated", 5),
        (DRILLS % "null", "items_lost", 6),
    ],
    ids=["edit dropped", "item doubled", "item lost"],
)
async def test_the_audit_fails_on_a_single_fault(cluster, tampering, finding, seed):
    """These seeds lead over dry ground. Water that still flows would pass for others building, and excuse a section."""

    def tamper(bot):
        eventually(
            lambda: bot.ledger.world not in [w["id"] for w in admin(cluster, "GET", "/api/status").json()["worlds"]]
        )
        assert len(query(cluster.postgres_url, f"{tampering} RETURNING 1", bot.client.name)) == 1

    plan = Plan(cluster.urls, 2, 2, "builders", seed=seed)
    report = await run_fleet(plan, before_audit=lambda bots: asyncio.to_thread(tamper, bots[0]))
    found = {key: getattr(report, key) for key in ("edits_lost", "items_lost", "items_duplicated")}
    assert found == dict.fromkeys(found, 0) | {finding: 1}
    assert (report.chunk_mismatches > 0) == (finding == "edits_lost")
    assert not report.passed


async def test_one_bot_that_does_not_stay_fails_the_run(cluster):
    plan, spawned = Plan(cluster.urls, 3, 2, "helix"), asyncio.Event()
    running = asyncio.create_task(run_fleet(plan, spawned=spawned))
    await spawned.wait()
    (await asyncio.to_thread(admin, cluster, "POST", "/api/kicks", json={"name": plan.name(0)})).raise_for_status()
    assert (await running).failures == ["stayed 2 of 3"]


@pytest.mark.parametrize(
    ("flag", "told"),
    [("--scenario=dance", "choose from helix"), ("--url=http://x", "not a URL like"), ("--count=1", "cannot reach")],
)
def test_a_run_that_cannot_start_says_why_in_one_line(flag, told):
    done = bots(f"--url=ws://127.0.0.1:{free_ports(1)[0]}/play", flag)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert told in done.stderr


def test_the_documented_bot_runs(cluster):
    script = re.search(r"```python\n(.*?)```", DOCS, re.S)[1].replace("ws://127.0.0.1:7400/play", cluster.url)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.stderr, done.stdout.split()[-1:]) == ("", ["98"])
