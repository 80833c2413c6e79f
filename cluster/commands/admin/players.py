"""Admin commands about single players."""

import json
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import typer

from cluster.admin_client import AdminClient
from cluster.backup.archive import staged
from cluster.commands.admin import calling
from cluster.commands.admin.calling import For, Limit, Note, Player, Sure, in_path, print_rows, with_cluster
from cluster.configuration import BadSettingError
from cluster.options import AsJson
from shared.errors import StarshardError

commands = typer.Typer()
_LONG_S = 3_600


@commands.command()
@with_cluster
def players(
    cluster: AdminClient,
    prefix: Annotated[str, typer.Argument(help="The start of their names.")] = "",
    everybody: Annotated[bool, typer.Option("--all", help="Those who are offline too.")] = False,
    limit: Limit = 100,
    as_json: AsJson = False,
) -> None:
    """List the players who are online."""
    path = f"/api/{'accounts' if everybody else 'players'}?{urlencode({'prefix': prefix, 'limit': limit})}"
    print_rows(cluster.request("GET", path), as_json)


@commands.command()
@with_cluster
def player(cluster: AdminClient, name: Player, as_json: AsJson = False) -> None:
    """Show a player's place, inventory and last logins."""
    dossier = cluster.request("GET", f"/api/players/{in_path(name)}")
    if as_json:
        print(json.dumps(dossier, indent=2))
        return
    calling.print_fields(dossier, keep=lambda value: not isinstance(value, list))
    for key in ("inventory", "logins"):
        print()
        print_rows(dossier[key], none=f"No {key}.")


@commands.command()
@with_cluster
def kick(cluster: AdminClient, name: Player, note: Note = "") -> None:
    """Close a player's connection. They may log in again."""
    cluster.request("POST", "/api/kicks", {"name": name, "note": note})
    print(f"kicked {name}")


@commands.command()
@with_cluster
def ban(
    cluster: AdminClient,
    name: Annotated[str | None, typer.Argument(help="A player, in any case.")] = None,
    address: Annotated[str | None, typer.Option(help="Instead, an address or a network such as 10.1.0.0/16.")] = None,
    duration: For = None,
    note: Note = "",
) -> None:
    """Ban a name or an address, and close the connections that the ban covers."""
    asked = {"name": name, "network": address, "note": note, "duration_s": calling.seconds_of(duration)}
    made = cluster.request("POST", "/api/bans", asked)
    print(f"banned {name or made['network']}; to lift this: starshard admin unban {made['id']}")


@commands.command()
@with_cluster
def bans(cluster: AdminClient, as_json: AsJson = False) -> None:
    """List the bans in force."""
    print_rows(cluster.request("GET", "/api/bans"), as_json)


@commands.command()
@with_cluster
def unban(cluster: AdminClient, ban_id: Annotated[int, typer.Argument(metavar="ID", help="From `bans`.")]) -> None:
    """Lift a ban."""
    cluster.request("DELETE", f"/api/bans/{ban_id}")
    print(f"lifted ban {ban_id}")


@commands.command()
@with_cluster
def mute(cluster: AdminClient, name: Player, duration: For = None) -> None:
    """Refuse a player's chat."""
    cluster.request("PUT", f"/api/players/{in_path(name)}/mute", {"duration_s": calling.seconds_of(duration)})
    print(f"muted {name}")


@commands.command()
@with_cluster
def unmute(cluster: AdminClient, name: Player) -> None:
    """Let a player chat again."""
    cluster.request("DELETE", f"/api/players/{in_path(name)}/mute")
    print(f"{name} may chat")


@commands.command()
@with_cluster
def reports(
    cluster: AdminClient,
    dismiss: Annotated[int | None, typer.Option(metavar="ID", help="Delete one that has been dealt with.")] = None,
    as_json: AsJson = False,
) -> None:
    """List what players have reported of each other."""
    if dismiss is not None:
        cluster.request("DELETE", f"/api/complaints/{dismiss}")
    print_rows(cluster.request("GET", "/api/complaints"), as_json)


@commands.command()
@with_cluster
def role(
    cluster: AdminClient, name: Player, role: Annotated[str, typer.Argument(help="player, priority or admin.")]
) -> None:
    """Give a player a role."""
    cluster.request("PUT", f"/api/players/{in_path(name)}/role", {"role": role.lower()})
    print(f"{name} has the role {role.lower()}")


@commands.command()
@with_cluster
def rescue(
    cluster: AdminClient,
    name: Player,
    world: Annotated[str | None, typer.Option(metavar="ID", help="Unset, the one that they are in.")] = None,
    at: Annotated[str | None, typer.Option(metavar="X,Z", help="Unset, its first pad.")] = None,
) -> None:
    """Put a stuck player on the surface somewhere."""
    if at is not None and at.count(",") != 1:
        raise BadSettingError(f"{at!r} is not a place; give X,Z in whole blocks")
    cluster.request("PUT", f"/api/players/{in_path(name)}/place", {"world": world, "at": at and at.split(",")})
    print(f"moved {name}")


@commands.command()
@with_cluster
def reset_token(cluster: AdminClient, name: Player) -> None:
    """Give a player who has lost their token a new recovery code, and print it."""
    print(cluster.request("POST", f"/api/players/{in_path(name)}/token")["token"])


@commands.command()
@with_cluster
def export(cluster: AdminClient, name: Player, file: Annotated[Path, typer.Argument(dir_okay=False)]) -> None:
    """Write all that is stored about a player into a JSON file."""
    try:
        with (
            staged(file) as staging,
            staging.open("wb") as written,
            cluster.stream("GET", f"/api/players/{in_path(name)}/export", _LONG_S) as response,
        ):
            written.writelines(response.iter_bytes())
    except OSError as error:
        raise StarshardError(f"cannot write {file}: {error.strerror}") from None
    print(f"wrote {file}")


@commands.command()
@with_cluster
def erase(cluster: AdminClient, name: Player, yes: Sure = False) -> None:
    """Erase a player for good. What they built stays, under no name."""
    if yes or typer.confirm(f"Erase {name} for good?", abort=True):
        cluster.request("DELETE", f"/api/players/{in_path(name)}", timeout_s=60)
        print(f"erased {name}")


@commands.command()
@with_cluster
def clear_load_tests(
    cluster: AdminClient,
    keep_edits: Annotated[bool, typer.Option("--keep-edits", help="Leave what they have mined and built.")] = False,
) -> None:
    """Roll back and erase the accounts that were made with the load-test token."""
    cleared = cluster.request("DELETE", f"/api/load-tests?keep_edits={keep_edits}", timeout_s=_LONG_S)
    print(f"erased {cleared['accounts']:,} accounts, and restored {cleared['cells_restored']:,} cells")
