"""`starshard up` in other surroundings: with given servers, as an ordinary user, and with its traffic traced."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from ipaddress import ip_address
from pathlib import Path

import psutil
import pytest

from cluster.local.ray_head import local_ray_environment, ray_service
from cluster.local.supervisor import Supervised
from loadtest.own_cluster import STARSHARD, LocalCluster, free_ports
from tests.local.processes import descendants, eventually
from tests.stack import CACHE_DIR

NOBODY = 65534
# Given to the namespace's own loopback interface, so the control's "outside" connection goes nowhere.
CONTROL_ADDRESS = "192.0.2.1"


def can_run(*argv: str) -> bool:
    return shutil.which(argv[0]) is not None and subprocess.run(argv, capture_output=True).returncode == 0


needs_namespace = pytest.mark.skipif(
    not can_run("unshare", "--net", "strace", "ip", "link"), reason="needs root, unshare, strace and ip"
)
needs_root = pytest.mark.skipif(
    not can_run("unshare", "--mount", "setpriv", f"--reuid={NOBODY}", "true"), reason="needs root, unshare and setpriv"
)


async def test_given_servers_are_used_and_left_running(tmp_path: Path, postgres_url: str, redis_url: str) -> None:
    environment = local_ray_environment(tmp_path / "home", os.environ) | {"STARSHARD_CACHE_DIR": str(CACHE_DIR)}
    service, address = ray_service(tmp_path, environment)
    ray = Supervised(service, tmp_path / "ray.log")
    environment |= {"STARSHARD_POSTGRES_URL": postgres_url, "STARSHARD_REDIS_URL": redis_url}
    cluster = LocalCluster(tmp_path / "data", f"--ray-address={address}", "--warm-shards=1", env=environment)
    try:
        await ray.start()
        with cluster:
            assert {process["role"] for process in cluster.status()["processes"]} == {"gateway", "director", "shard"}
            shard = psutil.Process(cluster.pids("shard")[0])
            assert shard in descendants(ray.child.process.pid)
            assert cluster.stop() == 0
        eventually(lambda: not shard.is_running())
        assert not (cluster.data / "postgres").exists()
        assert ray.child.poll() is None
    finally:
        await ray.stop()


@pytest.mark.parametrize(("flag", "prefix"), [("--redis-url", "redis://:hunter2@"), ("--ray-address", "")])
def test_a_given_server_that_is_not_there_is_named(tmp_path: Path, flag: str, prefix: str) -> None:
    address = f"127.0.0.1:{free_ports(1)[0]}"
    cluster = LocalCluster(tmp_path, f"{flag}={prefix}{address}")
    cluster.launch()
    cluster.wait_for_line("error")
    assert cluster.process.wait(timeout=30) == 1
    assert re.fullmatch(f"error: cannot reach (Redis|Ray) at {address}", cluster.output[-1])


def as_nobody(needed: list[Path], stage: Path) -> list[str]:
    """A command prefix. In a mount namespace of its own, closed folders above `needed` are hidden by open ones."""
    closed = {path: [above for above in path.parents if not above.stat().st_mode & 0o001] for path in needed}
    hidden = {path: above[-1] for path, above in closed.items() if above}
    steps = [["mount", "--mkdir", "--bind", path, stage / str(n)] for n, path in enumerate(hidden)]
    steps += [["mount", "-t", "tmpfs", "none", folder] for folder in set(hidden.values())]
    steps += [["mount", "--mkdir", "--bind", "-o", "ro", stage / str(n), path] for n, path in enumerate(hidden)]
    drop = f'exec setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups "$@"'
    script = "; ".join([*(shlex.join(map(str, step)) for step in steps), drop])
    return ["unshare", "--mount", "sh", "-ec", script, "sh"]


@needs_root
@pytest.mark.usefixtures("postgres_server", "redis_server")  # so that their programs have been fetched
def test_an_ordinary_user_can_run_it() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home, programs = Path(folder), CACHE_DIR / "programs"
        programs.mkdir(parents=True, exist_ok=True)
        (cache := home / "cache").mkdir()
        if (CACHE_DIR / "kernels").exists():
            shutil.copytree(CACHE_DIR / "kernels", cache / "kernels")
        for path in (home, *home.rglob("*")):
            os.chown(path, NOBODY, NOBODY)
        (cache / "programs").symlink_to(programs)
        needed = [Path(sys.base_prefix), Path(__file__).parents[2], Path(sys.prefix), programs]
        command = [*as_nobody(needed, home / "mounts"), *STARSHARD]
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "STARSHARD_CACHE_DIR": str(cache)}
        with LocalCluster(home / "data", "--warm-shards=1", env=environment, command=command) as cluster:
            assert {process.uids().real for process in descendants(cluster.process.pid)} == {NOBODY}
            assert cluster.pids("shard")
            assert cluster.stop() == 0


def traced_without_network(trace: Path) -> list[str]:
    """A command prefix. Whatever the command tries, its namespace has no way out; the trace shows what it tried."""
    script = f'ip link set lo up; ip address add {CONTROL_ADDRESS} dev lo; exec "$@"'
    strace = ["strace", "-D", "-f", "--seccomp-bpf", "-s0", "--trace=connect,sendto,sendmsg,sendmmsg", f"-o{trace}"]
    return ["unshare", "--net", "sh", "-ec", script, "sh", *strace]


def destinations(trace: Path) -> set[tuple[str, int]]:
    found = re.findall(r'sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"', trace.read_text())
    return {(address.removeprefix("::ffff:"), int(port)) for port, address in found}


def outside(trace: Path) -> set[tuple[str, int]]:
    return {(host, port) for host, port in destinations(trace) if port == 53 or not ip_address(host).is_loopback}


@needs_namespace
def test_the_trace_would_show_a_grandchild_calling_out(tmp_path: Path) -> None:
    calls = f"""
from socket import *
socket().connect_ex(('{CONTROL_ADDRESS}', 80))
socket().connect_ex(('127.0.0.1', 80))
socket(type=SOCK_DGRAM).sendto(b'', ('127.0.0.1', 53))
"""
    trace = tmp_path / "trace"
    subprocess.run([*traced_without_network(trace), "sh", "-c", '"$@"; true', "sh", sys.executable, "-c", calls])
    eventually(lambda: outside(trace) == {(CONTROL_ADDRESS, 80), ("127.0.0.1", 53)}, timeout_s=10)


@needs_namespace
@pytest.mark.usefixtures("postgres_server", "redis_server")  # so that their programs have been fetched
def test_from_start_to_stop_no_outside_address_is_tried_and_no_name_looked_up(tmp_path: Path) -> None:
    trace = tmp_path / "trace"
    command = [*traced_without_network(trace), *STARSHARD]
    with LocalCluster(tmp_path / "data", "--warm-shards=1", command=command) as cluster:
        # The usage reporter has timers longer than this test, so its process must not be there at all.
        assert not any("dashboard.py" in " ".join(process.cmdline()) for process in descendants(cluster.process.pid))
        assert cluster.stop() == 0
    assert ("127.0.0.1", cluster.admin_port) in destinations(trace)
    assert outside(trace) == set()
