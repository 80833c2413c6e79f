"""Every fault of `starshard chaos` in a short form, or with STARSHARD_LONG as the command runs it by default."""

import pytest

from loadtest.chaos.runs import FAULTS
from tests.faults.chaos import SHORT, chaos
from tests.faults.conftest import LONG

pytestmark = pytest.mark.timeout(7200 if LONG else 900)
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
