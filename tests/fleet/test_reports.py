"""Figures, limits, the search and report files, with no server."""

import json
import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loadtest.fleet.figures import Figures, Samples, Span, total
from loadtest.fleet.limits import broken, read_limit
from loadtest.fleet.plan import Plan
from loadtest.fleet.report import make_report
from loadtest.fleet.report_files import merge, read_report, write_json
from loadtest.fleet.script import load_script
from loadtest.fleet.search import find_most
from shared.errors import StarshardError


def report_of(count, started_at=0.0, step_s=0.095):
    figures = Figures(launched=count, spawned=count, stayed=count, spans=[Span(started_at, 30.0, 0.9, step_s, step_s)])
    return make_report(Plan(["ws://localhost/play"], count, 30.0, "helix").settings(), figures)


@given(st.lists(st.lists(st.floats(0.002, 1e3), min_size=1), min_size=1, max_size=4), st.integers(1, 100))
def test_a_percentile_of_merged_samples_is_that_of_all_values(parts, percent):
    samples = [Samples() for _ in parts]
    for each, values in zip(samples, parts, strict=True):
        for value in values:
            each.add(value)
    ordered = sorted(value for values in parts for value in values)
    rank = percent * len(ordered) / 100
    low, high = ordered[math.ceil(rank - 1e-9) - 1], ordered[min(math.floor(rank + 1e-9), len(ordered) - 1)]
    assert low * 0.99 <= total(samples).percentile(percent) <= high * 1.01


@pytest.mark.parametrize("capacity", [0, 1, 37, 100, 1_234, 5_000])
async def test_the_search_comes_within_a_tenth_of_what_the_server_holds(capacity):
    async def trial(count):
        return replace(report_of(count), stayed=min(count, capacity))

    search = await find_most(100, 4_000, trial)
    assert min(capacity, 4_000) / 1.1 <= search.most_players <= capacity
    assert search.stopped_by == ("max-count" if capacity > 4_000 else "server")


async def test_a_pass_by_a_fleet_that_fell_behind_does_not_count():
    async def trial(count):
        return report_of(count, step_s=0.095 if count <= 200 else 0.3)

    search = await find_most(100, 4_000, trial)
    assert (search.most_players, search.stopped_by) == (200, "fleet")
    assert "raise --processes" in search.trials[-1].fleet_limit


def test_limits_are_read_and_held_against_a_report():
    limits = [read_limit(text) for text in ("stayed >= 5", "stayed<=4", "answer_ms_p99<=1")]
    assert broken(limits, report_of(5)) == ["stayed<=4 but was 5", "answer_ms_p99<=1 was not measured"]
    with pytest.raises(StarshardError, match="try answer_ms_p99"):
        read_limit("answer_p99<=150")
    with pytest.raises(StarshardError, match="not a limit like"):
        read_limit("stayed=5")


def test_a_merge_of_runs_that_did_not_overlap_says_so():
    assert merge([report_of(1), report_of(2, started_at=1.0)]).unlike == []
    assert "overlapped for 0 s" in merge([report_of(1), report_of(2, started_at=99.0)]).unlike[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_is_read_as_it_was_written(tmp_path, encoding):
    report, path = report_of(3), tmp_path / "r.json"
    write_json(path, report.as_json())
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert read_report(path) == report


@pytest.mark.parametrize("content", ["", "[]", "{", json.dumps({"trials": []}), "[" * 100_000])
def test_what_is_no_report_is_named(tmp_path, content):
    (path := tmp_path / "r.json").write_text(content)
    with pytest.raises(StarshardError, match="is not a report"):
        read_report(path)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def play(bot, part): pass", "must define `async def play"),
        ("import nothing_such", "line 1: ModuleNotFoundError"),
        ("async def play(bot, part:", "SyntaxError"),
        ("TERRAIN = 'all'\nasync def play(bot, part): pass", "TERRAIN must be one of"),
    ],
)
def test_a_scenario_that_cannot_run_is_refused_with_the_cause(tmp_path, source, told):
    (path := tmp_path / "s.py").write_text(source)
    with pytest.raises(StarshardError, match=told):
        load_script(str(path))
