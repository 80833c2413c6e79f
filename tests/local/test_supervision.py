"""Keepers and restarts, with small programs standing in for the servers."""

import asyncio
import os
import signal
import sys
from pathlib import Path

import psutil
import pytest

from cluster.local.child import Child
from cluster.local.keeper import LOG_BYTES, Launch
from cluster.local.service import Service
from cluster.local.supervisor import Supervised
from shared.errors import StarshardError
from tests.local.processes import eventually, survivors


def shell(script: str, cwd: Path) -> Launch:
    return Launch(["/bin/sh", "-c", script], env=dict(os.environ), cwd=str(cwd))


def supervised(name: str, script: str, folder: Path, needs: Supervised | None = None) -> Supervised:
    """It is ready once the script has made a file named by its own pid."""

    async def is_ready(child: Child) -> bool:
        return child.process is not None and (folder / str(child.process.pid)).exists()

    return Supervised(Service(name, name, lambda: shell(script, folder), is_ready), folder / f"{name}.log", needs=needs)


async def test_a_daemon_that_a_child_left_behind_ends_with_it(tmp_path: Path) -> None:
    child = Child(shell("setsid sleep 300 & echo $! > daemon; exit 3", tmp_path), tmp_path / "log")
    assert (await child.wait()).code == 3
    assert not psutil.pid_exists(int((tmp_path / "daemon").read_text()))


async def test_a_child_does_not_outlive_a_killed_keeper(tmp_path: Path) -> None:
    child = Child(shell("exec sleep 300", tmp_path), tmp_path / "log")
    child.process.parent().kill()
    eventually(lambda: not survivors([child.process]), timeout_s=10)
    assert (await child.wait()).code == -signal.SIGKILL


async def test_a_child_that_ignores_the_signal_is_killed(tmp_path: Path) -> None:
    child = Child(shell("trap '' TERM; touch deaf; sleep 300", tmp_path), tmp_path / "log")
    eventually((tmp_path / "deaf").exists)
    assert (await child.stop(signal.SIGTERM, patience_s=0.3)).code == -signal.SIGKILL


async def test_a_log_is_bounded_and_keeps_the_newest_output(tmp_path: Path) -> None:
    flood = f"print('x' * {3 * LOG_BYTES}); print('last words')"
    await Child(Launch([sys.executable, "-c", flood], env=dict(os.environ)), tmp_path / "log").wait()
    assert (tmp_path / "log.1").stat().st_size <= LOG_BYTES
    assert not (tmp_path / "log.2").exists()
    assert (tmp_path / "log").read_text().endswith("last words\n")


async def test_a_failed_start_names_the_cause(tmp_path: Path) -> None:
    service = supervised("server", "echo 'error: no room' >&2; echo shutting down; exit 1", tmp_path)
    with pytest.raises(StarshardError, match=r"server could not start: no room \(see .*server.log\)"):
        await service.start()


async def test_a_missing_program_is_the_cause(tmp_path: Path) -> None:
    ended = await Child(Launch([str(tmp_path / "absent")], env={}), tmp_path / "log").wait()
    assert "No such file" in str(ended)


async def test_restarts_go_on_past_a_failure_and_a_dependent_waits_for_them(tmp_path: Path) -> None:
    head = supervised("head", "echo head >> order; rm broken && exit 1; touch $$; exec sleep 300", tmp_path)
    driver = supervised("driver", "echo driver >> order; touch $$; exec sleep 300", tmp_path, needs=head)
    for service in (head, driver):
        await service.start()
        service.keep_running()
    (tmp_path / "broken").touch()
    head.child.process.kill()

    await driver.child.wait()
    await asyncio.sleep(0.2)  # for its own supervisor to notice too
    await driver.ready.wait()
    assert (tmp_path / "order").read_text().split() == ["head", "driver", "head", "head", "driver"]
    assert [(await service.stop()).code for service in (driver, head)] == [-signal.SIGTERM] * 2
