"""`starshard profile`."""

import json
import time
from typing import Annotated, Any

import typer

from cluster.admin_client import AdminClient, AdminUrl, find_cluster
from cluster.commands.tables import print_table
from cluster.options import AsJson, with_settings
from shared.errors import StarshardError
from shared.settings import Settings


@with_settings("data", "admin_token")
def profile(
    settings: Settings,
    world: Annotated[str | None, typer.Argument(help="Unset, the one that uses most CPU.")] = None,
    seconds: Annotated[float, typer.Option(min=2, max=3_600, help="How long to watch.")] = 5,
    admin_url: AdminUrl = None,
    as_json: AsJson = False,
) -> None:
    """Show where a live world's ticks go, system by system."""
    cluster = find_cluster(settings, admin_url)
    before = _heartbeat(cluster, world)
    time.sleep(seconds)
    after = _heartbeat(cluster, before["id"])
    if after["epoch"] != before["epoch"] or (ticks := after["ticks"] - before["ticks"]) <= 0:
        raise StarshardError(f"{after['id']} changed shard or stood still meanwhile; try again")
    spent_s = {name: total - before["system_s"].get(name, 0) for name, total in after["system_s"].items()}
    systems_ms = {name: round(spent_s[name] * 1000 / ticks, 4) for name in sorted(spent_s, key=lambda n: -spent_s[n])}
    facts = {key: after[key] for key in ("players", "cores", "tick_ms_p50", "tick_ms_p99", "commit_ms")}
    if as_json:
        print(json.dumps({"world": after["id"], "ticks": ticks, **facts, "systems_ms": systems_ms}, indent=2))
        return
    total_ms = sum(systems_ms.values())
    print(f"{after['id']}: {after['players']} players, {ticks} ticks of {total_ms:.2f} ms, {after['cores']:.2f} cores")
    rows = ((name, f"{ms:.3f}", f"{ms / total_ms:4.0%}") for name, ms in systems_ms.items())
    print_table(("system", "ms a tick", "share"), rows)


def _heartbeat(cluster: AdminClient, world: str | None) -> dict[str, Any]:
    worlds: list[dict[str, Any]] = cluster.request("GET", "/api/status")["worlds"]
    if not worlds:
        raise StarshardError("no world is open")
    if not (named := [each for each in worlds if world in (None, each["id"])]):
        raise StarshardError(f"{world} is not open; these are: {', '.join(each['id'] for each in worlds)}")
    return max(named, key=lambda each: each["cores"])
