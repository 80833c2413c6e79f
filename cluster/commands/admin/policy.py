"""Admin commands for all players at once."""

import json
from typing import Annotated, Any

import typer

from cluster.admin_client import AdminClient
from cluster.commands.admin.calling import in_path, print_fields, with_cluster
from cluster.configuration import BadSettingError
from cluster.options import AsJson

commands = typer.Typer()
Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")]


def _print_policy(policy: dict[str, Any]) -> None:
    rules = policy.pop("rules")
    del policy["rule_choices"]
    print_fields(policy | rules)


@commands.command()
@with_cluster
def policy(
    cluster: AdminClient,
    allow_list: Annotated[bool | None, typer.Option(help="Only admins and those on the list may be online.")] = None,
    greeting: Annotated[str | None, typer.Option(help="Shown at each login.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show who may come in and by which rules they play, or change it."""
    if allow_list is None and greeting is None:
        answer = cluster.request("GET", "/api/policy")
    else:
        answer = cluster.request("PATCH", "/api/policy", {"allow_list": allow_list, "greeting": greeting})
    print(json.dumps(answer, indent=2)) if as_json else _print_policy(answer)


@commands.command()
@with_cluster
def maintenance(
    cluster: AdminClient,
    mode: Annotated[str, typer.Argument(help="`closed` to new logins, `cleared` of all but admins, or `off`.")],
    note: Annotated[str, typer.Option(help="Shown to those who are turned away.")] = "",
) -> None:
    """Close the galaxy for maintenance, or open it again."""
    _print_policy(cluster.request("PATCH", "/api/policy", {"maintenance": mode.lower(), "maintenance_note": note}))


@commands.command()
@with_cluster
def rules(
    cluster: AdminClient,
    changes: Annotated[
        list[str] | None, typer.Argument(metavar="[RULE=VALUE]...", help="Unset, they are listed.")
    ] = None,
) -> None:
    """Change the rules of play, in all worlds at once."""
    if unclear := [change for change in changes or () if "=" not in change]:
        raise BadSettingError(f"give {unclear[0]} a value, as in pvp=on or machines=rare")
    asked = {
        name.replace("-", "_"): value for name, _, value in (each.lower().partition("=") for each in changes or ())
    }
    answer = (
        cluster.request("PATCH", "/api/policy", {"rules": asked}) if asked else cluster.request("GET", "/api/policy")
    )
    print_fields(answer["rules"])


@commands.command()
@with_cluster
def allow(cluster: AdminClient, names: Names = None) -> None:
    """Put names on the allow list, and print it."""
    for name in names or ():
        cluster.request("PUT", f"/api/allowed/{in_path(name)}")
    print(*cluster.request("GET", "/api/allowed"), sep="\n")


@commands.command()
@with_cluster
def disallow(cluster: AdminClient, names: Annotated[list[str], typer.Argument(metavar="NAME...")]) -> None:
    """Take names off the allow list."""
    for name in names:
        cluster.request("DELETE", f"/api/allowed/{in_path(name)}")
        print(f"{name} is off the list")


@commands.command()
@with_cluster
def announce(cluster: AdminClient, words: Annotated[list[str], typer.Argument(metavar="TEXT...")]) -> None:
    """Show a line to all who are online."""
    cluster.request("POST", "/api/announcements", {"text": " ".join(words)})
    print("announced")
