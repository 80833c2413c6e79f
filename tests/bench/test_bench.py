"""The benchmarks at a small size: that they run and count rightly, whatever their speed."""

import json
import os
import subprocess
import sys

import psutil
import pytest
from PIL import Image

from cluster.bench.chart import draw_curve
from cluster.bench.launches import Trip, figures_of, read_openings
from cluster.bench.meter import read_usage
from cluster.bench.peers import Peers
from cluster.bench.result import Result
from cluster.director.loop import OPENING_EVENT
from cluster.local.data_folder import ProcessRecord, RunState
from loadtest.chaos.network import in_namespace
from loadtest.own_cluster import STARSHARD
from tests.length import long_only


def bench(name, peers, *flags):
    command = [*STARSHARD, "bench", name, "--json", "--scale=0.02", "--duration=2", f"--peers={peers}", *flags]
    # A benchmark must never touch the operator's database.
    env = {**os.environ, "STARSHARD_POSTGRES_URL": "postgresql://127.0.0.1:1/none"}
    done = subprocess.run(command, capture_output=True, text=True, env=env, timeout=280)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def verdicts(result):
    return {target["key"]: target["met"] for target in result["targets"]}


def test_a_line_is_metered_by_role_and_set_beside_its_peers(tmp_path):
    (tmp_path / "socket_floor.py").write_text("""print('{"server_cores": 0.0001}')""")
    code, result = bench("spread", tmp_path)
    assert (code, result["stayed"], result["standard"], result["failures"]) == (0, 20, False, [])
    assert {"gateway", "shard", "director", "ray", "postgres", "redis"} <= result["cores_by_role"].keys()
    assert result["server_cores"] == pytest.approx(sum(result["cores_by_role"].values()), abs=0.001)
    assert result["cores_by_role"]["shard"] > 0
    assert (verdicts(result)["times_socket_floor"], verdicts(result)["times_colyseus"]) == (False, None)


def test_a_missed_target_fails_a_check(tmp_path):
    (tmp_path / "luanti_terrain.py").write_text("""print('{"blocks_per_s": 1e15}')""")
    code, result = bench("terrain", tmp_path, "--check")
    assert (code, verdicts(result)) == (1, {"times_luanti": False})
    assert result["blocks_per_s"] > 0
    assert 0.3 < result["filled_share"] < 0.95


def test_the_movers_of_the_tick_benchmark_get_where_they_walk(tmp_path):
    code, result = bench("tick", tmp_path)
    assert (code, [point["movers"] for point in result["points"]]) == (0, [20, 50, 100, 200])
    assert all(point["megabytes_per_s"] > 0 for point in result["points"])


@long_only
def test_an_aged_world_shows_its_deltas(tmp_path):
    code, result = bench("age", tmp_path)
    assert (code, result["deltas"], result["deltas_seen"]) == (0, 200_000, 200)


@long_only
def test_both_transports_lose_real_packets(tmp_path):
    if in_namespace(["true"]) is None:
        pytest.skip("this system allows no network namespaces")
    code, result = bench("transports", tmp_path, "--scale=0.1", "--duration=8")
    assert (code, result["quic_snaps"]) == (0, 0)
    runs = [(point["transport"], point["measured_loss"] > 0) for point in result["points"]]
    assert runs == [("websocket", False), ("quic", False), ("websocket", True), ("quic", True)]
    assert all(point["answer_ms_p50"] > 40 for point in result["points"])


@long_only
@pytest.mark.parametrize(
    "name", ["crowd", "surge", "build", "worlds", "launches", "flood", "gateways", "memory", "curve", "browser"]
)
def test_the_other_lines_run(tmp_path, name):
    code, result = bench(name, tmp_path)
    assert (code, result["failures"]) == (0, [])


def test_a_trip_waits_for_a_cold_shard_if_its_world_was_opened_on_one_meanwhile():
    lines = [("a", 11, True), ("station", 12, False), ("b", 30, True)]
    events = [
        {"world": world, "cold": cold, "event": OPENING_EVENT, "timestamp": f"1970-01-01T00:00:{second}.5Z"}
        for world, second, cold in lines
    ]
    openings = read_openings("\n".join(["not JSON", *map(json.dumps, events)]))
    trips = [("land", "a", 10, 14), ("land", "a", 20, 21), ("land", "station", 12, 13), ("launch", "b", 11, 12)]
    figures = figures_of([Trip(*trip) for trip in trips], openings, lambda world: world == "station")
    counts = "launches", "landings", "landings_on_closed_bodies", "landings_on_closed_stations", "waited_for_cold_shard"
    assert [figures[key] for key in counts] == [1, 3, 1, 1, 1]
    assert (figures["entered_ms_p50"], figures["entered_ms_max"]) == (1000, 4000)


def test_the_meter_counts_a_process_that_has_ended():
    record = ProcessRecord.of("up", psutil.Process())
    state = RunState(record, [], [], "", None, None, None)
    before = read_usage(state, set())
    subprocess.run([sys.executable, "-c", "import time\nwhile time.process_time() < 0.5: pass"], check=True)
    after = read_usage(state, set())
    assert after.cores_since(before)["up"] * (after.at_s - before.at_s) >= 0.45


@pytest.mark.parametrize(("source", "told"), [("exit('no room')", "failed: no room"), ("print('hi')", "JSON")])
def test_a_peer_that_fails_gives_its_error_and_no_verdict(tmp_path, source, told):
    (tmp_path / "socket_floor.py").write_text(source)
    floor, result = Peers(tmp_path, tmp_path).socket_floor(1), Result()
    result.expect_ratio("times", 1.0, floor.get("server_cores"), "<=", 3)
    assert told in floor["error"]
    assert result.targets[0].met is None


def test_the_curve_is_drawn(tmp_path):
    cores = {"gateway": 0.2, "shard": 0.1, "postgres": 0.01}
    point = {"server_cores": 0.4, "cores_by_role": cores, "socket_floor_cores": 0.1}
    draw_curve([{**point, "spawned": count} for count in (100, 500)], tmp_path / "c.png")
    with Image.open(tmp_path / "c.png") as image:
        assert image.convert("RGB").getpixel((image.width // 2, image.height * 3 // 4)) == (0x44, 0x77, 0xAA)
