"""`starshard history` and `starshard rollback`, which choose edits by the same flags."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import urlencode

import typer

from cluster.admin_client import AdminUrl, find_cluster
from cluster.commands.tables import print_lines
from cluster.configuration import BadSettingError
from cluster.options import AsJson, with_settings
from shared.cells import NO_COLOUR
from shared.settings import Settings

_ROLLBACK_TIMEOUT_S = 600
_TIME = "So long ago (30m, 2h, 1d12h), or a date and time (2030-01-31T18:00), which is UTC unless it names a zone."

Players = Annotated[list[str] | None, typer.Option("--player", metavar="NAME", help="In any case. May repeat.")]
World = Annotated[str | None, typer.Option("--world", metavar="ID", help="Only in this world.")]
At = Annotated[str | None, typer.Option("--at", metavar="X,Y,Z", help="A cell of --world; X,Z for every height.")]
To = Annotated[str | None, typer.Option("--to", metavar="X,Y,Z", help="With --at, the opposite corner of a box.")]
Radius = Annotated[int, typer.Option(min=0, max=100_000, metavar="BLOCKS", help="Widens --at on every side.")]
Since = Annotated[str | None, typer.Option(metavar="TIME", help=_TIME)]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="As --since.")]


@with_settings("data", "admin_token")
def history(
    settings: Settings,
    player: Players = None,
    world: World = None,
    at: At = None,
    to: To = None,
    radius: Radius = 0,
    since: Since = None,
    until: Until = None,
    items: Annotated[bool, typer.Option("--items", help="Show items gained and lost instead of blocks.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=5_000, metavar="N", help="Most entries to show.")] = 50,
    admin_url: AdminUrl = None,
    as_json: AsJson = False,
) -> None:
    """Show who changed a place and when, or what a player did, newest first."""
    asked = _given(player=player, world=world, at=at, to=to, radius=radius or None, since=since, until=until)
    path = f"/api/history/{'items' if items else 'blocks'}?{urlencode({**asked, 'limit': limit}, doseq=True)}"
    page = find_cluster(settings, admin_url).request("GET", path, timeout_s=30)
    if as_json:
        print(json.dumps(page, indent=2))
        return
    if not page["entries"]:
        print("Nothing matches.")
    elif items:
        print_lines(("time (UTC)", "world", "player", "item", "amount", "intent"), map(_item_row, page["entries"]))
    else:
        print_lines(("time (UTC)", "world", "x,y,z", "by", "before", "after", ""), map(_block_row, page["entries"]))
    if page["more"]:
        print("Older entries match too; raise --limit or give --until.")
    else:
        _mention_window(page["window_start"])


@with_settings("data", "admin_token")
def rollback(
    settings: Settings,
    player: Players = None,
    world: World = None,
    at: At = None,
    to: To = None,
    radius: Radius = 0,
    since: Since = None,
    until: Until = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count what would change, and change nothing.")] = False,
    undo: Annotated[int | None, typer.Option(min=1, max=2**63 - 1, metavar="ID", help="Undo a rollback.")] = None,
    as_list: Annotated[bool, typer.Option("--list", help="List past rollbacks.")] = False,
    admin_url: AdminUrl = None,
    as_json: AsJson = False,
) -> None:
    """Take back edits by player, area and time. Restores blocks only, and skips cells that others changed later."""
    asked = _given(player=player, world=world, at=at, to=to, radius=radius or None, since=since, until=until)
    if bool(asked) + (undo is not None) + as_list != 1:
        raise BadSettingError("give one of: what to roll back (--player, --world, --since), --undo ID, or --list")
    cluster = find_cluster(settings, admin_url)
    if as_list:
        answer = cluster.request("GET", "/api/rollbacks")
    else:
        path = "/api/rollbacks" if undo is None else f"/api/rollbacks/{undo}/undo"
        answer = cluster.request("POST", path, {**asked, "dry_run": dry_run}, _ROLLBACK_TIMEOUT_S)
    if as_json:
        print(json.dumps(answer, indent=2))
    elif not as_list:
        _print_outcome(answer)
        if undo is None and since is None:
            _mention_window(answer["window_start"])
    elif answer:
        print_lines(("id", "time (UTC)", "edits", "restored", "skipped", "scope", ""), map(_rollback_row, answer))
    else:
        print("There are no rollbacks.")


def _given(**flags: object) -> dict[str, object]:
    # An empty value is passed on to be refused: dropping it would widen a rollback.
    return {name: value for name, value in flags.items() if value is not None}


def _print_outcome(outcome: dict[str, Any]) -> None:
    if not outcome["edits"]:
        print(f"Nothing to take back: {outcome['scope']}")
        return
    dry_run = outcome["dry_run"]
    where = f" in {', '.join(outcome['worlds'])}" if outcome["worlds"] else ""
    print("Dry run:" if dry_run else f"Rollback {outcome['id']}:", outcome["scope"])
    print(f"  edits: {outcome['edits']:,}")
    print(f"  cells {'to restore' if dry_run else 'restored'}: {outcome['restored']:,}{where}")
    print(f"  cells {'to skip' if dry_run else 'skipped'}, as they were changed later: {outcome['skipped']:,}")
    print("Only blocks are restored; inventories stay as they are.")
    print("Nothing was changed." if dry_run else f"To take this back: starshard rollback --undo {outcome['id']}")


def _mention_window(start: str | None) -> None:
    if start is not None:
        print(f"History before {_time(start)} UTC has been pruned.")


def _time(iso: str) -> str:
    return f"{datetime.fromisoformat(iso).astimezone(UTC):%Y-%m-%d %H:%M:%S}"


def _contents(cell: dict[str, Any]) -> str:
    style = [] if cell["shape"] == "cube" else [cell["shape"]]
    style += [f"{colour} #{cell[colour]:06x}" for colour in ("tint", "glow") if cell[colour] != NO_COLOUR]
    return f"{cell['block']} ({', '.join(style)})" if style else str(cell["block"])


def _block_row(entry: dict[str, Any]) -> Sequence[object]:
    by = entry["player"] or (f"(rollback {entry['rollback']})" if entry["rollback"] else "(nobody)")
    note = f"rolled back by {entry['rolled_back_by']}" if entry["rolled_back_by"] else ""
    spot = f"{entry['x']},{entry['y']},{entry['z']}"
    return _time(entry["at"]), entry["world"], spot, by, _contents(entry["before"]), _contents(entry["after"]), note


def _item_row(entry: dict[str, Any]) -> Sequence[object]:
    by = entry["player"] or "(nobody)"
    return _time(entry["at"]), entry["world"], by, entry["item"], f"{entry['amount']:+}", entry["intent"]


def _rollback_row(entry: dict[str, Any]) -> Sequence[object]:
    note = f"undone by {entry['undone_by']}" if entry["undone_by"] else "" if entry["finished"] else "unfinished"
    return entry["id"], _time(entry["at"]), entry["edits"], entry["restored"], entry["skipped"], entry["scope"], note
