"""Turns the names, places and times that an operator types into a selection of history."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from shared.durations import duration_s
from shared.errors import StarshardError
from shared.geometry import MAX_Y, MIN_Y, Torus
from shared.names import clean_name, name_key
from shared.store.database import Database
from shared.store.history import find_accounts
from shared.store.selection import Area, Selection
from worldgen.chart import Chart

Typed = Annotated[str, Field(max_length=256)]


class BadFilterError(StarshardError):
    """Something typed names no player, world, place or time."""


class HistoryFilter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    player: list[Typed] = Field([], max_length=100, description="Names, in any case. Any of them matches.")
    world: Typed | None = Field(None, description="A world's id.")
    at: Typed | None = Field(None, description="`X,Y,Z`, or `X,Z` for every height. Needs a world.")
    to: Typed | None = Field(None, description="The opposite corner of a box, reached the short way round.")
    radius: int = Field(0, ge=0, le=100_000, description="Blocks added on every side.")
    since: Typed | None = Field(None, description="So long ago (`30m`, `2h`, `1d12h`), or ISO 8601; UTC if no zone.")
    until: Typed | None = Field(None, description="As `since`.")


def parse_time(typed: str, now: datetime) -> datetime:
    text = typed.strip().lower()
    try:
        if (seconds := duration_s(text.removesuffix("ago"))) is not None:
            return now - timedelta(seconds=seconds)
        moment = datetime.fromisoformat(text.removesuffix("utc").strip().upper())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise BadFilterError(f"{typed!r} is not a time; try 30m, 2h, 7d or 2030-01-31T18:00 (UTC)") from None


def _parse_place(typed: str) -> list[int]:
    if not re.fullmatch(r"-?\d{1,9}(,-?\d{1,9}){1,2}", text := re.sub(r" *, *", ",", typed.strip())):
        raise BadFilterError(f"{typed!r} is not a place; give X,Y,Z or X,Z in whole blocks")
    place = [int(part) for part in text.split(",")]
    if len(place) == 3 and not MIN_Y <= place[1] < MAX_Y:
        raise BadFilterError(f"{typed!r} is outside the world: Y runs from {MIN_Y} to {MAX_Y - 1}")
    return place


def parse_area(torus: Torus, at: str, to: str | None, radius: int) -> Area:
    one, other = _parse_place(at), _parse_place(at if to is None else to)
    if len(one) != len(other):
        raise BadFilterError("give both corners as X,Y,Z or both as X,Z")
    one_y, other_y = (one[1], other[1]) if len(one) == 3 else (MIN_Y, MAX_Y)
    return Area.between(torus, (one[0], one_y, one[-1]), (other[0], other_y, other[-1]), radius)


async def resolve(asked: HistoryFilter, database: Database, chart: Chart) -> tuple[Selection, str]:
    """The selection, and the same in words."""
    keys = {typed: name_key(clean_name(typed) or "") for typed in asked.player}
    accounts = await find_accounts(database, keys.values())
    for typed, key in keys.items():
        if key not in accounts:
            raise BadFilterError(f"no player is called {typed!r}")
    words = [f"by {', '.join(sorted(name for _, name in accounts.values()))}"] if accounts else []

    world = area = None
    if asked.world is not None:
        if (world := asked.world.lower()) not in chart.worlds:
            raise BadFilterError(f"no world has the id {asked.world!r}")
        words.append(f"in {world}")
    if asked.at is not None:
        if world is None:
            raise BadFilterError("a place needs a world")
        area = parse_area(chart.worlds[world].torus, asked.at, asked.to, asked.radius)
        place = " to ".join("".join(corner.split()) for corner in (asked.at, asked.to) if corner)
        words.append(f"within {asked.radius} of {place}" if asked.radius else f"at {place}")
    elif asked.to is not None or asked.radius:
        raise BadFilterError("a radius or an opposite corner needs a place to start at")

    now = datetime.now(UTC)
    since, until = (None if typed is None else parse_time(typed, now) for typed in (asked.since, asked.until))
    if since is not None and since > (until or now):
        raise BadFilterError(f"since ({since:%Y-%m-%d %H:%M:%S} UTC) is later than {'until' if until else 'now'}")
    words += [f"{word} {time:%Y-%m-%d %H:%M:%S} UTC" for word, time in (("since", since), ("until", until)) if time]
    players = tuple(player for player, _ in accounts.values())
    return Selection(players, world, area, since, until), " ".join(words)
