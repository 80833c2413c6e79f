"""`starshard admin token`."""

from typing import Annotated

import typer

from cluster.admin_client import AdminClient
from cluster.commands.admin.calling import For, in_path, print_rows, seconds_of, with_cluster
from cluster.options import AsJson

commands = typer.Typer(help="Make, list and revoke tokens of the admin API.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="Of the token, as the audit log shows it.")]


@commands.command()
@with_cluster
def create(
    cluster: AdminClient,
    name: Name,
    scope: Annotated[list[str], typer.Option(help="read, moderate, operate, accounts, backup or admin. May repeat.")],
    duration: For = None,
) -> None:
    """Make a token and print it. It is not shown again."""
    scopes = [each.strip().lower() for given in scope for each in given.split(",")]
    asked = {"name": name, "scopes": scopes, "duration_s": seconds_of(duration)}
    print(cluster.request("POST", "/api/tokens", asked)["token"])


@commands.command("list")
@with_cluster
def list_all(cluster: AdminClient, as_json: AsJson = False) -> None:
    """List the tokens."""
    print_rows(cluster.request("GET", "/api/tokens"), as_json)


@commands.command()
@with_cluster
def revoke(cluster: AdminClient, name: Name) -> None:
    """Stop a token from working."""
    cluster.request("DELETE", f"/api/tokens/{in_path(name)}")
    print(f"revoked {name}")


@commands.command()
@with_cluster
def show(cluster: AdminClient) -> None:
    """Print the token that these commands use: for a local cluster, the one that opens its console."""
    print(cluster.token)
