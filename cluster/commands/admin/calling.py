"""What the admin commands share: finding the cluster, reading a duration, and printing an answer."""

import functools
import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import quote

import typer

from cluster.admin_client import AdminUrl, find_cluster
from cluster.commands.tables import print_lines
from cluster.configuration import BadSettingError
from cluster.options import Command, with_settings
from shared.durations import duration_s
from shared.settings import Settings

Player = Annotated[str, typer.Argument(metavar="NAME", help="A player, in any case.")]
For = Annotated[str | None, typer.Option("--for", metavar="TIME", help="Such as 30m, 2h or 1d12h. Unset, for good.")]
Note = Annotated[str, typer.Option(help="Shown to players.")]
Limit = Annotated[int, typer.Option(min=1, max=5_000, metavar="N", help="Most entries to show.")]
Sure = Annotated[bool, typer.Option("--yes", help="Do not ask.")]


def with_cluster(command: Command) -> Command:
    """Turn `command(cluster, ...)` into a typer command with the flags that find one."""

    @functools.wraps(command)
    def run(settings: Settings, admin_url: str | None = None, **arguments: Any) -> None:
        command(find_cluster(settings, admin_url), **arguments)

    url = inspect.Parameter("admin_url", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=AdminUrl)
    run.__signature__ = inspect.Signature([*inspect.signature(command).parameters.values(), url])  # type: ignore[attr-defined]
    return with_settings("data", "admin_token")(run)


def in_path(name: str) -> str:
    if not name.strip(" .") or "/" in name:
        raise BadSettingError(f"{name!r} is not a name")
    return quote(name, safe="")


def seconds_of(typed: str | None) -> float | None:
    if typed is None:
        return None
    if not (seconds := duration_s(typed)):
        raise BadSettingError(f"{typed!r} is not a length of time; try 30m, 2h or 7d")
    return seconds


def shown(key: str, value: object) -> str:
    if isinstance(value, str) and (key in ("at", "until", "timestamp") or key.endswith(("_at", "_until"))):
        return f"{datetime.fromisoformat(value).astimezone(UTC):%Y-%m-%d %H:%M:%S}Z"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return " | ".join(map(str, value))
    return "-" if value is None or value == "" else str(value)


def print_rows(rows: Sequence[Mapping[str, object]], as_json: bool = False, none: str = "There are none.") -> None:
    if as_json:
        print(json.dumps(rows, indent=2))
    elif rows:
        print_lines([key.replace("_", " ") for key in rows[0]], ([shown(*cell) for cell in r.items()] for r in rows))
    else:
        print(none)


def print_fields(fields: Mapping[str, object], keep: Callable[[object], bool] = lambda _: True) -> None:
    print(*(f"{k.replace('_', ' ') + ':':17} {shown(k, v)}" for k, v in fields.items() if keep(v)), sep="\n")
