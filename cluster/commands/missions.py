"""`starshard missions`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

import typer

from cluster.admin_client import AdminClient, RefusedError
from cluster.commands.admin.calling import Limit, print_fields, print_rows, with_cluster
from cluster.configuration import BadSettingError
from cluster.options import AsJson
from shared.errors import StarshardError

missions = typer.Typer(help="Look after the posted missions, and packs of them.", no_args_is_help=True)
Ids = Annotated[list[int], typer.Argument(metavar="ID...", min=1, help="As `list` shows them.")]
_AMOUNT = "ITEM[=COUNT]"
_LONGEST_WRITING_S = 130


def _amounts(typed: list[str] | None, name: str) -> list[dict[str, str]]:
    parts = [each.partition("=") for given in typed or () for each in given.split(",")]
    return [{name: key, "count": count if sign else "1"} for key, sign, count in parts]


def _in_words(mission: dict[str, Any]) -> dict[str, object]:
    return {
        "id": mission["id"],
        "state": "draft" if mission["draft"] else "open",
        "title": mission["title"],
        "objectives": [f"{each['kind']} {each['target']}={each['count']}" for each in mission["objectives"]],
        "rewards": [f"{each['item']}={each['count']}" for each in mission["rewards"]],
    }


@missions.command("list")
@with_cluster
def list_all(
    cluster: AdminClient,
    own: Annotated[bool | None, typer.Option("--own/--players", help="Only the galaxy's, or only players'.")] = None,
    poster: Annotated[str | None, typer.Option(metavar="NAME", help="Only this player's.")] = None,
    before: Annotated[int | None, typer.Option(metavar="ID", help="Only older ones.")] = None,
    limit: Limit = 500,
    as_json: AsJson = False,
) -> None:
    """List the open missions and the drafts, newest first."""
    asked = {"own": own, "poster": poster, "before": before, "limit": limit}
    found = cluster.request("GET", f"/api/missions?{urlencode({k: v for k, v in asked.items() if v is not None})}")
    rows = [_in_words(each) | {"poster": each["poster"], "takers": each["takers"]} for each in found]
    print_rows(found if as_json else rows, as_json)


@missions.command()
@with_cluster
def add(
    cluster: AdminClient,
    title: str,
    reward: Annotated[list[str], typer.Option(metavar=_AMOUNT, help="May repeat, as may the objectives.")],
    mine: Annotated[list[str] | None, typer.Option(metavar=_AMOUNT, help="Counted once it is taken.")] = None,
    collect: Annotated[list[str] | None, typer.Option(metavar=_AMOUNT, help="To be shown, and kept.")] = None,
    deliver: Annotated[list[str] | None, typer.Option(metavar=_AMOUNT, help="To be handed in.")] = None,
    travel: Annotated[list[str] | None, typer.Option(metavar="WORLD", help="The id of one to visit.")] = None,
    text: Annotated[str, typer.Option(help="Shown to players.")] = "",
    draft: Annotated[bool, typer.Option("--draft", help="Keep it from players until it is published.")] = False,
) -> None:
    """Add a mission of the galaxy's own, which every player may do once."""
    kinds = {"mine": mine, "collect": collect, "deliver": deliver, "travel": travel}
    objectives = [{"kind": kind, **each} for kind, typed in kinds.items() for each in _amounts(typed, "target")]
    if not objectives:
        raise BadSettingError("give at least one of --mine, --collect, --deliver and --travel")
    plan = {"title": title, "text": text, "objectives": objectives, "rewards": _amounts(reward, "item"), "draft": draft}
    print_fields(_in_words(cluster.request("POST", "/api/missions", plan)))


@missions.command()
@with_cluster
def generate(
    cluster: AdminClient,
    wish: Annotated[list[str] | None, typer.Argument(metavar="[WISH]...", help="What it should be about.")] = None,
    seed: Annotated[int | None, typer.Option(help="For a template. Unset, one is drawn.")] = None,
    as_json: AsJson = False,
) -> None:
    """Have the language model write a mission, or failing that a template."""
    asked = {"wish": " ".join(wish or ()), "seed": seed}
    made = cluster.request("POST", "/api/missions/generate", asked, _LONGEST_WRITING_S)
    if as_json:
        print(json.dumps(made, indent=2))
    else:
        print_fields(_in_words(made) | {key: made[key] for key in ("text", "source", "why")}, keep=bool)


@missions.command()
@with_cluster
def publish(cluster: AdminClient, ids: Ids) -> None:
    """Show drafts to players."""
    for mission in ids:
        cluster.request("POST", f"/api/missions/{mission}/publish")
        print(f"published {mission}")


@missions.command()
@with_cluster
def remove(cluster: AdminClient, ids: Ids) -> None:
    """Close missions. Their takers are told, and a player who posted one gets the reward back."""
    for mission in ids:
        cluster.request("DELETE", f"/api/missions/{mission}")
        print(f"removed {mission}")


@missions.command()
@with_cluster
def export(
    cluster: AdminClient,
    file: Annotated[Path | None, typer.Argument(help="Unset, the pack is printed.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Write over a file that is there.")] = False,
) -> None:
    """Write the galaxy's own missions and drafts as a pack."""
    with cluster.stream("GET", "/api/missions/pack", 30) as response:
        pack = response.read()
    if file is None:
        sys.stdout.buffer.write(pack)
        return
    try:
        with file.open("wb" if force else "xb") as opened:
            opened.write(pack)
    except OSError as error:
        hint = "; --force writes over it" if isinstance(error, FileExistsError) else ""
        raise StarshardError(f"cannot write {file}: {error.strerror}{hint}") from None
    print(f"wrote {file}")


@missions.command("import")
@with_cluster
def import_pack(
    cluster: AdminClient,
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A pack; - for standard input.")],
    replace: Annotated[bool, typer.Option("--replace", help="Close those that differ under its titles.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check it, and change nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add all of a pack's missions that are not there yet, or with any problem none."""
    from shared.store.own_postings import MOST_PACK_BYTES

    if len(pack := file.read(MOST_PACK_BYTES + 1)) > MOST_PACK_BYTES:
        raise StarshardError(f"{file.name}: a pack holds at most {MOST_PACK_BYTES >> 20} MiB")
    path = f"/api/missions/pack?{urlencode({'replace': replace, 'dry_run': dry_run})}"
    try:
        with cluster.stream("POST", path, 30, content=pack) as response:
            response.read()
    except RefusedError as error:
        print(*(f"{file.name}: {problem}" for problem in str(error).splitlines()), sep="\n", file=sys.stderr)
        raise StarshardError("nothing was imported") from None
    print_rows(response.json(), as_json, none="The pack is empty.")
    if dry_run and not as_json:
        print("Nothing was changed.")
