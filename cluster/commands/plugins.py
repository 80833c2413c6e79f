"""`starshard plugins`."""

import json
import re
from typing import Annotated

import typer

from cluster.admin_client import AdminClient
from cluster.commands.admin.calling import Player, in_path, print_rows, with_cluster
from cluster.configuration import BadSettingError
from cluster.options import AsJson, with_settings
from shared.errors import StarshardError
from shared.settings import Settings

plugins = typer.Typer(help="See plugins, and grant their permissions.", no_args_is_help=True, rich_markup_mode=None)
Permission = Annotated[str, typer.Argument(help="Such as regions.edit.")]


@plugins.command()
@with_settings("plugins")
def check(settings: Settings) -> None:
    """Load the plugins that are installed here as a shard would, and list their hooks. Exits 1 if any is broken."""
    from shared.plugins import add_content, find_plugins
    from world_shard.hosting.loading import load_plugins

    loaded = load_plugins(add_content(find_plugins(settings.plugins))[1])
    for plugin in loaded:
        print(f"{plugin.name} {plugin.version}".strip() + (f" is broken: {plugin.problem}" if plugin.problem else ""))
        for hook in plugin.hooks:
            print(f"  {hook.name}" + (f", for {hook.permission}" if hook.usage else ""))
    if not loaded:
        print("There are no plugins.")
    if broken := [plugin.name for plugin in loaded if plugin.problem]:
        raise StarshardError(f"broken plugins: {', '.join(broken)}")


@plugins.command("list")
@with_cluster
def list_plugins(cluster: AdminClient, as_json: AsJson = False) -> None:
    """Show a running cluster's plugins, how they fare in each open world, and who has which permission."""
    report = cluster.request("GET", "/api/plugins")
    if as_json:
        print(json.dumps(report, indent=2))
        return
    print_rows(report["gateway"], none="This gateway has no plugins.")
    print()
    print_rows(report["worlds"], none="No open world has any.")
    print()
    grants = [{"permission": permission, "players": names} for permission, names in report["grants"].items()]
    print_rows(grants, none="No permission is granted.")


def _path_of(name: str, permission: str) -> str:
    from shared.plugins import PERMISSION

    if not re.fullmatch(PERMISSION, permission.lower()):
        raise BadSettingError(f"{permission!r} is not a permission, which is a plugin's name, a dot and a word")
    return f"/api/players/{in_path(name)}/permissions/{permission.lower()}"


@plugins.command()
@with_cluster
def grant(cluster: AdminClient, name: Player, permission: Permission) -> None:
    """Give a player a permission, in every world."""
    cluster.request("PUT", _path_of(name, permission))
    print(f"{name} has {permission.lower()}")


@plugins.command()
@with_cluster
def revoke(cluster: AdminClient, name: Player, permission: Permission) -> None:
    """Take a permission away."""
    cluster.request("DELETE", _path_of(name, permission))
    print(f"{name} no longer has {permission.lower()}")
