"""`starshard chaos` finds what a build without a safeguard loses."""

import pytest

from tests.faults.chaos import SHORT, chaos


@pytest.mark.parametrize(("sabotage", "fault"), [("epoch-check", "freeze-shard"), ("held-answers", "kill-in-outage")])
def test_a_build_without_a_safeguard_goes_red(sabotage, fault):
    code, outcomes = chaos(fault, *SHORT, f"--sabotage={sabotage}", "--patience-s=15")
    outcome = outcomes[fault]
    print(outcome)
    assert (code, outcome["verdict"]) == (1, "FAILED")
    assert outcome["edits_accepted"] > 0
