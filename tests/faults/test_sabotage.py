"""`starshard chaos` finds what a build without a safeguard loses."""

from tests.faults.chaos import SHORT, chaos


def sabotaged(fault, sabotage):
    code, outcomes = chaos(fault, *SHORT, f"--sabotage={sabotage}", "--patience-s=15")
    assert (code, outcomes[fault]["verdict"]) == (1, "FAILED")
    return outcomes[fault]


def test_without_the_epoch_check_a_woken_shard_writes_on():
    assert "a replaced shard got past the fence" in sabotaged("freeze-shard", "epoch-check")["problems"]


def test_without_held_answers_edits_are_lost():
    assert sabotaged("kill-in-outage", "held-answers")["edits_lost"] > 0
