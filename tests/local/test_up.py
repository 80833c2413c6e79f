"""`starshard up` as an operator meets it. One cluster lives through the faults, in the order of this file."""

import json
import os
import signal
import socket
import subprocess
from collections.abc import Iterator
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from loadtest.own_cluster import STARSHARD, LocalCluster
from tests.local.processes import descendants, eventually, survivors


@pytest.fixture(scope="module")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[LocalCluster]:
    data = tmp_path_factory.mktemp("up") / "a galaxy's data, in a folder whose path is far too long for a unix socket"
    with LocalCluster(data, "--seed=1", "--systems=2", "--warm-shards=1", gateways=2) as running:
        running.flags = ["--warm-shards=1"]  # later starts name no galaxy, and must find this one
        yield running


def failure_of(cluster: LocalCluster) -> str:
    cluster.launch()
    assert cluster.process.wait(timeout=120) == 1
    cluster.kill()
    assert not any("Traceback" in line for line in cluster.output)
    return cluster.output[-1]


def is_serving(cluster: LocalCluster) -> bool:
    try:
        return all(httpx.get(f"{url}/readyz", trust_env=False).is_success for url in cluster.admin_urls)
    except httpx.TransportError:
        return False


def test_status_names_the_real_processes(cluster: LocalCluster) -> None:
    status = cluster.status()
    assert (status["players"], status["worlds"]) == (0, [])
    first = {entry["role"]: entry for entry in reversed(status["processes"])}
    assert first.keys() == {"gateway", "director", "shard", "postgres", "redis", "ray"}
    names = [psutil.Process(first[role]["pid"]).name() for role in ("postgres", "redis", "ray")]
    assert names == ["postgres", "redis-server", "gcs_server"]
    assert first["shard"]["world"] is None
    assert psutil.Process(first["shard"]["pid"]).nice() == psutil.Process().nice()
    assert json.loads((cluster.data / "galaxy.json").read_text())["seed"] == 1


def test_status_of_a_remote_cluster_needs_the_token(cluster: LocalCluster) -> None:
    def status(token: str) -> subprocess.CompletedProcess[str]:
        argv = [*STARSHARD, "status", f"--admin-url={cluster.admin_urls[1]}", f"--admin-token={token}"]
        return subprocess.run(argv, capture_output=True, text=True)

    assert "idle" in status((cluster.data / "admin-token").read_text().strip()).stdout
    assert status("not the right token").stderr.endswith("refused the token\n")


def test_nothing_listens_beyond_loopback(cluster: LocalCluster) -> None:
    sockets = [entry for process in descendants(cluster.process.pid) for entry in process.net_connections()]
    listeners = [entry.laddr for entry in sockets if not entry.raddr]
    assert {cluster.port, urlsplit(cluster.postgres_url).port} < {address.port for address in listeners}
    assert [address for address in listeners if not ip_address(address.ip.removeprefix("::ffff:")).is_loopback] == []


def test_other_users_can_read_no_secret(cluster: LocalCluster) -> None:
    ray_token = psutil.Process(cluster.pids("director")[0]).environ()["RAY_AUTH_TOKEN"]
    passwords = [urlsplit(url).password for url in (cluster.postgres_url, cluster.redis_url)]
    public = " ".join(word for process in descendants(cluster.process.pid) for word in process.cmdline())
    public += "".join(path.read_text() for path in (cluster.data / "logs").iterdir())  # they get pasted into reports
    assert [secret for secret in (cluster.admin_token, ray_token, *passwords) if secret in public] == []
    assert [path.name for path in cluster.data.iterdir() if path.stat().st_mode & 0o077] in ([], ["galaxy.json"])


def test_a_data_folder_in_use_is_refused(cluster: LocalCluster) -> None:
    second = LocalCluster(cluster.data)
    assert failure_of(second).endswith(f"is in use by another `starshard up` (pid {cluster.process.pid})")
    assert len(second.output) == 1
    assert cluster.pids("postgres")


def test_a_taken_port_is_refused(tmp_path: Path) -> None:
    blocked = LocalCluster(tmp_path, gateways=2)
    with socket.create_server(("127.0.0.1", port := blocked.admin_port + 1)):
        failure_of(blocked)
    assert blocked.output == [f"error: port {port} on 127.0.0.1 is already in use; choose another with --admin-port"]


def test_killed_children_come_back(cluster: LocalCluster) -> None:
    old = {role: cluster.pids(role)[0] for role in ("postgres", "redis", "gateway", "director")}
    for pid in old.values():
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: all(f"{role} is back" in cluster.output for role in old) and is_serving(cluster))
    processes = cluster.status()["processes"]
    assert old.keys() <= {process["role"] for process in processes}
    assert not set(old.values()) & {process["pid"] for process in processes}


def test_a_killed_ray_head_is_replaced_with_its_director_and_shards(cluster: LocalCluster) -> None:
    old = [psutil.Process(pid) for role in ("ray", "director", "shard") for pid in cluster.pids(role)]
    old[0].kill()
    eventually(
        lambda: set(cluster.pids("shard")) - {process.pid for process in old} and "ray is back" in cluster.output
    )
    assert survivors(old) == []


def test_sigkill_leaves_nothing_and_a_start_right_after_recovers(cluster: LocalCluster) -> None:
    old, token, ray_temp = descendants(cluster.process.pid), cluster.admin_token, cluster.data / "run/ray-temp"
    old_temp = ray_temp.readlink()
    psutil.Process(cluster.pids("postgres")[0]).suspend()  # even one that can react to nothing
    cluster.kill()
    cluster.launch()
    eventually(lambda: not survivors(old), timeout_s=15)
    assert not old_temp.exists()
    cluster.wait_for_line("ready")
    assert cluster.admin_token == token
    assert json.loads((cluster.data / "galaxy.json").read_text())["seed"] == 1


def test_sigint_stops_everything_and_exits_0(cluster: LocalCluster) -> None:
    old = descendants(cluster.process.pid)
    cluster.process.send_signal(signal.SIGINT)
    assert cluster.process.wait(timeout=120) == 0, cluster.output
    assert survivors(old) == []
    assert not (cluster.data / "run/ray-temp").exists()
    assert "database system is shut down" in (cluster.data / "logs/postgres.log").read_text().splitlines()[-1]


def test_another_seed_for_the_same_folder_is_refused(cluster: LocalCluster) -> None:
    cluster.stop()
    assert "made with seed 1, not 2" in failure_of(LocalCluster(cluster.data, "--seed=2"))


def test_an_interrupted_first_start_leaves_nothing_half_made(tmp_path: Path) -> None:
    first = LocalCluster(tmp_path)
    first.launch()
    eventually((tmp_path / "postgres.new/data").exists)
    old = descendants(first.process.pid)
    assert first.stop() == 0
    assert survivors(old) == []
    assert not (tmp_path / "postgres.new").exists()
