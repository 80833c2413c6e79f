"""Every fault of `starshard chaos` in a short form, or with STARSHARD_LONG as the command runs it by default."""

import json
import subprocess

import pytest

from loadtest.chaos.runs import FAULTS
from loadtest.own_cluster import STARSHARD
from tests.faults.conftest import LONG

pytestmark = pytest.mark.timeout(7200 if LONG else 900)
SHORT = ["--builders=6", "--travellers=6", "--worlds=2", "--repeats=1", "--outage-s=4"]


def chaos(*arguments):
    done = subprocess.run([*STARSHARD, "chaos", "--json", *arguments], capture_output=True, text=True)
    assert done.stdout, done.stderr
    return done.returncode, {outcome["fault"]: outcome for outcome in json.loads(done.stdout)["faults"]}


STRIKING = [name for name in FAULTS if name != "nothing"]


@pytest.fixture(scope="module")
def outcomes():
    return chaos(*STRIKING, *([] if LONG else SHORT))[1]


@pytest.mark.parametrize("fault", STRIKING)
def test_a_fault_leaves_all_clean(outcomes, fault):
    outcome = outcomes[fault]
    if outcome["verdict"] == "skipped":
        pytest.skip(outcome["problems"][0])
    assert (outcome["verdict"], outcome["problems"]) == ("clean", [])
    assert outcome["strikes"] > 0
    assert (outcome["disconnects"] > 0) == FAULTS[fault].closes_sockets


@pytest.mark.parametrize(("sabotage", "fault"), [("epoch-check", "freeze-shard"), ("held-answers", "kill-in-outage")])
def test_a_build_without_a_safeguard_goes_red(sabotage, fault):
    code, outcomes = chaos(fault, *SHORT, f"--sabotage={sabotage}")
    assert (code, outcomes[fault]["verdict"]) == (1, "FAILED")
