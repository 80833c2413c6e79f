"""The faults of `starshard chaos` in a short form, or with STARSHARD_LONG as the command runs them by default."""

import os
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

from loadtest.chaos.runs import FAULTS
from loadtest.chaos.testbed import is_running, kill_tree, wait_for
from loadtest.own_cluster import STARSHARD
from tests.faults.chaos import SHORT, SHORT_SURVIVAL, SHORT_TRADE, chaos
from tests.length import LONG

pytestmark = pytest.mark.timeout(7200 if LONG else 1800)
STRIKING = [name for name in FAULTS if name != "nothing"]
AMONG_SURVIVORS = STRIKING if LONG else ["kill-shard", "kill-gateway"]
AMONG_TRADERS = STRIKING if LONG else ["kill-shard"]
# Each has a near twin that CI does run: kill-node, stop-postgres, and the killed head in `tests/local`.
TWINS = ["stop-node", "freeze-postgres", "kill-ray"]
AMONG_BUILDERS = STRIKING if LONG else [name for name in STRIKING if name not in AMONG_SURVIVORS + TWINS]


@pytest.fixture(scope="module")
def outcomes():
    return chaos(*AMONG_BUILDERS, *([] if LONG else SHORT))[1]


@pytest.fixture(scope="module")
def survivors_outcomes():
    return chaos(*AMONG_SURVIVORS, *(["--survivors=200"] if LONG else SHORT_SURVIVAL))[1]


@pytest.fixture(scope="module")
def traders_outcomes():
    return chaos(*AMONG_TRADERS, *(["--traders=200"] if LONG else SHORT_TRADE))[1]


@pytest.mark.parametrize("fault", AMONG_BUILDERS)
def test_a_fault_leaves_all_clean(outcomes, fault):
    assert_clean(outcomes[fault], fault)


@pytest.mark.parametrize("fault", AMONG_SURVIVORS)
def test_a_fault_leaves_survivors_every_item(survivors_outcomes, fault):
    assert_clean(outcome := survivors_outcomes[fault], fault)
    assert outcome["deeds"].keys() >= {"craft", "stow", "loot", "attack", "death"}


@pytest.mark.parametrize("fault", AMONG_TRADERS)
def test_a_fault_leaves_traders_every_item(traders_outcomes, fault):
    assert_clean(outcome := traders_outcomes[fault], fault)
    assert outcome["deeds"].keys() >= {"stow", "post", "reward", "trade", "launch", "land"}
    assert outcome["missions_audited"] >= outcome["deeds"]["reward"]


def test_sigterm_stops_a_run_and_leaves_nothing():
    with tempfile.TemporaryDirectory() as name:  # `tmp_path` is too long for Ray's sockets
        folder = Path(name)
        run = subprocess.Popen([*STARSHARD, "chaos", "nothing", *SHORT], env={**os.environ, "TMPDIR": name})
        try:
            wait_for(lambda: run.poll() is not None or any(folder.glob("*/*/data/logs/*")), "its cluster to begin")
            family = psutil.Process(run.pid).children(recursive=True)
            run.terminate()
            assert run.wait(200) == 130
        finally:
            kill_tree(run)
        assert not list(folder.glob("starshard-chaos-*"))
        wait_for(lambda: not any(is_running(each.pid) for each in family), "its processes to end")


def assert_clean(outcome, fault):
    if outcome["verdict"] == "skipped":
        pytest.skip(outcome["problems"][0])
    assert (outcome["verdict"], outcome["problems"]) == ("clean", [])
    assert outcome["strikes"] > 0
    assert (outcome["disconnects"] > 0) == FAULTS[fault].closes_sockets
