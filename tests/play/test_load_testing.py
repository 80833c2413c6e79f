"""The fleet as a load tester's tool: its flags, scenario files, metrics and reports, on a real cluster."""

import asyncio
import json
import re
import subprocess

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from loadtest.fleet.plan import Plan
from loadtest.fleet.run import run_fleet
from loadtest.own_cluster import STARSHARD, free_ports
from tests.play.test_fleet import DOCS, bots


def starshard(*arguments):
    return subprocess.run([*STARSHARD, *map(str, arguments)], capture_output=True, text=True, timeout=60)


def test_two_fleets_run_together_and_their_reports_merge_and_compare(cluster, tmp_path):
    (port,) = free_ports(1)
    flags = {
        "a": ["--count=5", "--processes=2", "--ramp=1", f"--metrics-port={port}"],
        "b": ["--count=3", "--delay-ms=300", "--jitter-ms=20"],
    }
    shared = "bots", f"--url={cluster.url}", "--scenario=builders", "--duration=5"
    fleets = [
        subprocess.Popen(
            [*STARSHARD, *shared, f"--seed={n}", f"--prefix=fleet-{name}", f"--report={tmp_path / name}", *own],
            stdout=subprocess.PIPE,
            text=True,
        )
        for n, (name, own) in enumerate(flags.items(), 11)
    ]
    assert any(line.startswith("spawned") for line in fleets[0].stdout)
    families = text_string_to_metric_families(httpx.get(f"http://127.0.0.1:{port}/metrics", trust_env=False).text)
    assert {family.name: family.samples[0].value for family in families}["starshard_fleet_spawned_bots"] == 5
    outputs = [fleet.communicate(timeout=120)[0] for fleet in fleets]
    assert [fleet.returncode for fleet in fleets] == [0, 0], outputs

    a, b = (json.loads((tmp_path / name).read_text()) for name in flags)
    assert (a["stayed"], len(a["figures"]["spans"])) == (5, 2)
    assert a["all_spawned_s"] >= 0.8
    assert b["answer_ms_p50"] >= 300

    assert starshard("reports", "merge", tmp_path / "a", tmp_path / "b", "--report", tmp_path / "ab").returncode == 0
    merged = json.loads((tmp_path / "ab").read_text())
    assert (merged["stayed"], merged["edits_accepted"]) == (8, a["edits_accepted"] + b["edits_accepted"])
    assert merged["longest_stall_s"] == max(a["longest_stall_s"], b["longest_stall_s"])
    assert "delay_ms: 0.0 / 300.0" in merged["unlike"]
    assert "twice" in starshard("reports", "merge", tmp_path / "a", tmp_path / "ab").stderr

    compared = json.loads(starshard("reports", "compare", tmp_path / "a", tmp_path / "b", "--json").stdout)
    assert compared["figures"]["stayed"] == {"before": 5, "after": 3, "change": pytest.approx(-0.4)}
    assert "count: 5 / 3" in compared["unlike"]


async def test_the_documented_scenario_is_run_and_audited(cluster, tmp_path):
    (path := tmp_path / "tower.py").write_text(re.findall(r"```python\n(.*?)```", DOCS, re.S)[1])
    report = await run_fleet(Plan(cluster.urls, 3, 2, str(path)))
    assert (report.failures, report.problems) == ([], [])
    assert report.edits_accepted >= 3
    assert report.cells_audited >= 3


async def test_a_scenario_that_throws_fails_the_run_with_its_line(cluster, tmp_path):
    (path := tmp_path / "bad.py").write_text("async def play(bot, part):\n    1 / part.index_in_run\n")
    report = await run_fleet(Plan(cluster.urls, 2, 1, str(path)))
    assert report.failures == ["scenario_errors 1"]
    assert "bad.py, line 2: ZeroDivisionError" in report.problems[0]


async def test_every_bot_of_a_scenario_sees_others_on_the_named_world_and_a_bad_slot_holds_nothing_up(
    cluster, tmp_path
):
    script = "async def play(bot, part):\n    await bot.until(lambda: bot.others)\n    await bot.place(bot.spot, 99)\n"
    (path := tmp_path / "slot.py").write_text(script)
    report = await run_fleet(Plan(cluster.urls, 10, 2, str(path), first_world="s1p2"))
    assert (report.worlds, report.failures) == (["s1p2"], ["scenario_errors 10"])
    assert "line 3: ValueError: place" in report.problems[0]


@pytest.mark.parametrize("flag", ["--url=ws://127.0..1/play", "--world=nowhere", "--metrics-host=127.0..1"])
def test_a_mistyped_flag_is_named_in_one_line(cluster, flag):
    done = bots(f"--url={cluster.url}", f"--metrics-port={free_ports(1)[0]}", flag)
    assert done.returncode != 0
    assert flag.partition("=")[2] in done.stderr
    assert len(done.stderr.splitlines()) == 1


async def test_a_fleet_that_falls_behind_says_so(cluster, tmp_path):
    hog = "import asyncio, time\nasync def play(bot, part):\n    while True:\n        time.sleep(0.3)\n"
    (path := tmp_path / "hog.py").write_text(hog + "        await asyncio.sleep(0.05)\n")
    assert "bots stepped every" in (await run_fleet(Plan(cluster.urls, 1, 3, str(path)))).fleet_limit


def test_a_search_stops_at_the_limit(cluster, tmp_path):
    flags = "--scenario=helix", "--count=2", "--duration=0.2", "--search", "--limit=spawned<=3"
    done = bots(f"--url={cluster.url}", *flags, f"--report={tmp_path}/r")
    search = json.loads((tmp_path / "r").read_text())
    assert [trial["limits_broken"] for trial in search["trials"]][:2] == [[], ["spawned<=3 but was 4"]], done.stdout
    assert search["most_players"] == max(t["spawned"] for t in search["trials"] if t["passed"] and not t["fleet_limit"])


async def test_a_live_world_is_profiled_by_system(cluster):
    spawned, stop = asyncio.Event(), asyncio.Event()
    running = asyncio.create_task(run_fleet(Plan(cluster.urls, 4, 60, "helix"), spawned=spawned, stop=stop))
    await spawned.wait()
    done = await asyncio.to_thread(starshard, "profile", "--data", cluster.data, "--seconds=3", "--json")
    metrics = (await asyncio.to_thread(httpx.get, f"{cluster.admin_url}/metrics", trust_env=False)).text
    closed = await asyncio.to_thread(starshard, "profile", "nowhere", "--data", cluster.data)
    stop.set()
    await running
    assert json.loads(done.stdout)["systems_ms"]["show_movers"] > 0
    assert re.search(r'starshard_world_system_seconds_total\{system="show_movers",world="\w+"\} \d', metrics)
    assert "nowhere is not open" in closed.stderr
