"""A real Prometheus scrapes a cluster under bots."""

import json
import os
import re
import signal
from contextlib import suppress

import httpx
import pytest
import yaml

from loadtest.own_cluster import STARSHARD, LocalCluster, free_ports
from tests.deploy.tools import CHART, serving, tool
from tests.wire import Wire, admin, eventually


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """The cluster, its fleet, and a way to query."""
    folder, (port, fleet_port) = tmp_path_factory.mktemp("watched"), free_ports(2)
    with LocalCluster(folder / "data", "--seed=1", "--linger-s=1", gateways=2) as cluster:
        targets = [url.removeprefix("http://") for url in cluster.admin_urls] + [f"127.0.0.1:{fleet_port}"]
        job = {"job_name": "starshard", "static_configs": [{"targets": targets, "labels": {"galaxy": "test"}}]}
        (folder / "config.yaml").write_text(
            yaml.safe_dump({"global": {"scrape_interval": "1s"}, "scrape_configs": [job]})
        )
        prometheus = [tool("prometheus"), f"--config.file={folder}/config.yaml", f"--storage.tsdb.path={folder}/tsdb"]
        bots = [*STARSHARD, "bots", *(f"--url={url}" for url in cluster.urls), "--scenario=travellers", "--count=12"]
        bots += ["--worlds=2", "--world=s1p1", "--duration=600", f"--metrics-port={fleet_port}"]

        def ask(query):
            """Without what is not a number."""
            with suppress(httpx.ConnectError):
                answer = httpx.get(f"http://127.0.0.1:{port}/api/v1/query", params={"query": query}, trust_env=False)
                if answer.status_code != 503:
                    assert answer.is_success, (query, answer.text)
                    return [each for each in answer.json()["data"]["result"] if each["value"][1] != "NaN"]
            return []

        with (
            serving([*prometheus, f"--web.listen-address=127.0.0.1:{port}"], folder / "prometheus.log"),
            serving(bots, folder / "bots.log") as fleet,
        ):
            eventually(lambda: len(ask("up == 1")) == 3 and ask("starshard_fleet_playing_bots > 10"))
            yield cluster, fleet, ask


def dashboard_queries():
    for file in sorted((CHART / "files/dashboards").iterdir()):
        board = json.loads(file.read_text())
        queries = [target["expr"] for panel in board["panels"] for target in panel["targets"]]
        queries += [
            re.fullmatch(r"label_values\((.*), \w+\)", each["query"])[1] for each in board["templating"]["list"][1:]
        ]
        for query in queries:
            yield query.replace("$galaxy", "test").replace("$world", "s1p1").replace("$__rate_interval", "2m")


def test_every_query_of_every_dashboard_has_data_and_every_alert_its_metrics(watched):
    cluster, _, ask = watched
    eventually(lambda: ask("count_over_time(starshard_gateway_stall_seconds_count[1m]) > 1"))
    epoch = ask('starshard_world_epoch{world="s1p1"}')[0]["value"][1]
    (shard,) = [each["pid"] for each in cluster.status()["processes"] if each.get("world") == "s1p1"]
    os.kill(shard, signal.SIGKILL)
    eventually(lambda: ask(f'starshard_world_epoch{{world="s1p1"}} > {epoch}'))
    cheat, kicked = Wire(cluster.url).enter(start_world="s1p1"), Wire(cluster.url).enter(start_world="s1p1")
    cheat.send("mine", seq=1, world="s1p1", x=900, y=0, z=0).take("answer", refusal="out_of_reach")
    cheat.send("move", visit=cheat.me["visit"], x=500, y=cheat.me["y"], z=0).take("snap")
    admin(cluster, "POST", "/api/kicks", json={"name": kicked.name}).raise_for_status()

    alerts = set(re.findall(r"starshard_\w+", (CHART / "files/alerts.yaml").read_text()))
    empty = {*dashboard_queries(), *alerts}
    assert len(empty) > 60
    with suppress(AssertionError):
        eventually(lambda: empty.difference_update([query for query in empty if ask(query)]) or not empty, pause_s=1)
    assert empty == set()
    assert ask('starshard_gateway_stall_seconds_count{kind="failover"} > 0')
    labels = {label for each in ask('{__name__=~"starshard_.*"}') for label in each["metric"]}
    assert labels - {"__name__", "job", "instance", "galaxy"} == {
        "world",
        "pool",
        "system",
        "reason",
        "kind",
        "store",
        "phase",
        "purpose",
        "outcome",
        "source",
        "le",
    }
    for wire in (cheat, kicked):
        wire.close()


def test_the_series_of_a_world_end_when_it_closes(watched):
    _, fleet, ask = watched
    eventually(lambda: ask('{world="s1p1"}'))
    fleet.kill()
    eventually(lambda: not ask('{world!=""}'))
    assert ask("starshard_pool_warm_shards")
