"""`starshard chaos` finds what a build without a safeguard loses."""

from loadtest.chaos.builds import SABOTAGES, make_build
from tests.faults.chaos import SHORT, SHORT_TRADE, chaos
from tests.length import long_only


def sabotaged(fault, sabotage, scale=SHORT):
    code, outcomes = chaos(fault, *scale, f"--sabotage={sabotage}", "--patience-s=15")
    assert (code, outcomes[fault]["verdict"]) == (1, "FAILED")
    return outcomes[fault]


def test_without_the_epoch_check_a_woken_shard_writes_on():
    assert "a replaced shard got past the fence" in sabotaged("freeze-shard", "epoch-check")["problems"]


@long_only
def test_without_held_answers_edits_are_lost():
    assert sabotaged("kill-in-outage", "held-answers")["edits_lost"] > 0


@long_only
def test_without_one_winner_a_mission_pays_twice():
    outcome = sabotaged("nothing", "one-winner", SHORT_TRADE)
    assert outcome["missions_paid_twice"] > 0
    assert outcome["items_duplicated"] > 0


def test_the_build_without_one_winner_can_still_be_made(tmp_path):
    (patch,) = SABOTAGES["one-winner"]
    make_build(tmp_path, [patch])
    assert patch.new in (tmp_path / patch.file).read_text("utf-8")
