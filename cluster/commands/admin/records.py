"""Admin commands that read what has happened."""

import json
import time
from typing import Annotated
from urllib.parse import urlencode

import typer

from cluster.admin_client import AdminClient
from cluster.commands.admin.calling import Limit, print_rows, with_cluster
from cluster.options import AsJson

commands = typer.Typer()
_FOLLOWED_LINES = 5_000


@commands.command()
@with_cluster
def logs(
    cluster: AdminClient,
    containing: Annotated[str, typer.Argument(help="A world, a player or any other text.")] = "",
    level: Annotated[str, typer.Option(help="The least: debug, info, warning or error.")] = "info",
    limit: Limit = 50,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on until stopped.")] = False,
) -> None:
    """Print the latest log lines of all gateways, directors and shards, as JSON."""

    def read(most: int) -> list[str]:
        asked = urlencode({"containing": containing, "level": level.lower(), "limit": most})
        return [json.dumps(line) for line in cluster.request("GET", f"/api/logs?{asked}")]

    lines = read(_FOLLOWED_LINES if follow else limit)
    fresh = lines[-limit:]
    while True:
        print("".join(f"{line}\n" for line in fresh), end="", flush=True)
        if not follow:
            return
        time.sleep(1)
        seen, lines = set(lines), read(_FOLLOWED_LINES)
        fresh = [line for line in lines if line not in seen]


@commands.command()
@with_cluster
def audit(
    cluster: AdminClient,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Only acts of the token with this name.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Only acts about this player.")] = None,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List what was done through the admin API, newest first."""
    asked = {key: value for key, value in {"token": by, "player": player, "limit": limit}.items() if value is not None}
    print_rows(cluster.request("GET", f"/api/audit?{urlencode(asked)}"), as_json)


@commands.command()
@with_cluster
def backups(cluster: AdminClient, limit: Limit = 50, as_json: AsJson = False) -> None:
    """List the backups that were made, newest first."""
    print_rows(cluster.request("GET", f"/api/backups?limit={limit}"), as_json)
