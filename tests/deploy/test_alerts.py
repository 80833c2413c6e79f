"""promtool plays each alert, as the chart renders it, through a healthy spell, a blip and lasting trouble."""

import re

import pytest
import yaml

from tests.deploy.tools import PRODUCTION, render, run

WORLD, POOL = {"world": "s1p1"}, {"pool": "main"}
HEALTHY = {
    'world_tick_p99_seconds{world="s1p1"': 0.02,
    'world_commit_backlog{world="s1p1"': 100,
    'world_commit_seconds_total{world="s1p1"': 6,
    'world_commits_total{world="s1p1"': 600,
    'world_owned{world="s1p1"': 1,
    'world_silent_seconds{world="s1p1"': 0.5,
    'world_crashes{world="s1p1"': 0,
    'world_draining{world="s1p1"': 0,
    'pool_warm_shards{pool="main"': 2,
    'pool_warm_shards{pool="drained"': 0,
    'pool_silent_seconds{pool="main"': 1,
    'gateway_store_up{store="postgres"': 1,
    'gateway_store_up{store="redis"': 1,
    "pools{": 1,
    "backup_age_seconds{": 3_600,
    "gateway_players{": 10,
}
"""Each minute's value, or for a counter its rise."""
TROUBLES = [
    ("SlowTick", "world_tick_p99", 0.08, WORLD),
    ("CommitBacklog", "world_commit_backlog", 5_000, WORLD),
    ("CommitBacklog", "world_commit_seconds", 200, WORLD),
    ("WorldWithoutOwner", "world_owned", 0, WORLD),
    ("WorldWithoutOwner", "world_silent", 40, WORLD),
    ("CrashLoop", "world_crashes", 5, WORLD),
    ("NoWarmShard", "pool_warm", 0, {}),
    ("DirectorAbsent", "pools{", 0, {}),
    ("DirectorAbsent", "pool_silent", 90, POOL),
    ("PostgresAway", 'gateway_store_up{store="postgres', 0, {}),
    ("RedisAway", 'gateway_store_up{store="redis', 0, {}),
    ("OldBackup", "backup_age", 27 * 3_600, {}),
    ("StuckDrain", "world_draining", 1, WORLD),
    ("NoGateway", "gateway_players", "stale", {}),
]
GALAXY = "default/galaxy"


@pytest.fixture(scope="module")
def rules():
    return render(PRODUCTION)["PrometheusRule", "galaxy-starshard"]["spec"]


def series(start, bad, bad_minutes, galaxy):
    for name, usual in HEALTHY.items():
        values = [bad if name.startswith(start) and minute in bad_minutes else usual for minute in range(40)]
        if "_total" in name:
            values = [sum(values[:minute]) for minute in range(40)]
        for gateway in "ab":
            labelled = f'starshard_{name}{"" if name.endswith("{") else ","}galaxy="{galaxy}",instance="{gateway}"}}'
            yield {"series": labelled, "values": " ".join(map(str, values))}


def firing(minute, *samples):
    return {"expr": 'ALERTS{alertstate="firing"}', "eval_time": f"{minute}m", "exp_samples": list(samples)}


@pytest.mark.parametrize(("alert", "start", "bad", "labels"), TROUBLES)
def test_an_alert_fires_once_and_alone_and_is_quiet_before_and_after(tmp_path, rules, alert, start, bad, labels):
    (rule,) = [rule for rule in rules["groups"][0]["rules"] if rule["alert"] == f"Starshard{alert}"]
    named = {"alertname": rule["alert"], "alertstate": "firing", "galaxy": GALAXY, **rule["labels"], **labels}
    sample = {"labels": "ALERTS{" + ",".join(f'{key}="{value}"' for key, value in named.items()) + "}", "value": 1}
    healthy = list(series("nothing", 0, (), GALAXY))
    cases = [
        (series(start, bad, range(10, 30), GALAXY), [firing(9), firing(25, sample), firing(39)]),
        ([*healthy, *series(start, bad, range(40), "another/galaxy")], [firing(25)]),
    ]
    if "for" in rule:
        cases.append((series(start, bad, [10], GALAXY), [firing(minute) for minute in range(9, 15)]))
    tests = [{"interval": "1m", "input_series": list(given), "promql_expr_test": checks} for given, checks in cases]
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rules))
    (tmp_path / "test.yaml").write_text(yaml.safe_dump({"rule_files": ["rules.yaml"], "tests": tests}))
    run("promtool", "test", "rules", tmp_path / "test.yaml")


def test_those_are_all_the_alerts_and_all_their_metrics(rules):
    alerts = rules["groups"][0]["rules"]
    assert {rule["alert"] for rule in alerts} == {f"Starshard{alert}" for alert, *_ in TROUBLES}
    used = {name for rule in alerts for name in re.findall(r"starshard_(\w+)", rule["expr"])}
    assert used == {name.partition("{")[0] for name in HEALTHY}
