"""`starshard status`."""

import json
from contextlib import suppress
from typing import Any

import psutil

from cluster.admin_client import AdminUrl, find_cluster
from cluster.commands.tables import print_table
from cluster.local.data_folder import RunState
from cluster.options import AsJson, with_settings
from shared.settings import Settings


def _local_processes(state: RunState, shard_pids: set[int]) -> list[dict[str, Any]]:
    processes = []
    for child in state.children:
        if (process := child.find()) is None:
            continue
        members = [process]
        with suppress(psutil.NoSuchProcess):
            if child.role == "ray":
                # Whoever asks for Ray's process means its head.
                members = sorted([process, *process.children()], key=lambda member: member.name() != "gcs_server")
        processes += [{"role": child.role, "pid": member.pid} for member in members if member.pid not in shard_pids]
    return processes


def _state_of(pool: dict[str, Any], node: dict[str, Any]) -> str:
    return "draining" if pool["draining"] or node["draining"] else "open" if pool["has_room"] else "full"


@with_settings("data", "admin_token")
def status(
    settings: Settings,
    admin_url: AdminUrl = None,
    as_json: AsJson = False,
) -> None:
    """Show the players, worlds and processes of a running cluster."""
    cluster = find_cluster(settings, admin_url)
    report = cluster.request("GET", "/api/status")
    shards = [{"role": "shard", **shard} for shard in report.pop("shards")]
    local = _local_processes(cluster.local, {shard["pid"] for shard in shards}) if cluster.local else []
    report["processes"] = local + shards
    if as_json:
        print(json.dumps(report, indent=2))
        return
    print(f"players: {report['players']}, open worlds: {len(report['worlds'])}")
    if report["worlds"]:
        keys = ("id", "name", "players", "epoch", "tick_ms_p50", "tick_ms_p99", "pool", "shard")
        rows = ([world[key] for key in keys] for world in report["worlds"])
        print_table(("world", "name", "players", "epoch", "tick p50 ms", "tick p99 ms", "pool", "shard"), rows)
    for world in report["crashing"]:
        print(f"\n{world['id']} has crashed {world['crashes']} times in a row; next try in {world['held_s']:.0f} s")
    print_table(
        ("pool", "node", "address", "state"),
        (
            (pool["name"], node["id"][:8], node["address"], _state_of(pool, node))
            for pool in report["pools"]
            for node in pool["nodes"]
        ),
    )
    print_table(
        ("process", "pid", "world"),
        ((p["role"], p["pid"], "idle" if p.get("world", "") is None else p.get("world")) for p in report["processes"]),
    )
