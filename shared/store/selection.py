"""Which rows of history an operator means, and the SQL that finds them through an index."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, Self

from shared.geometry import MAX_Y, MIN_Y, Spot, Torus

Span = tuple[int, int]
"""The lowest and the highest, both included."""
WINDOW_START = "(SELECT starts_at FROM history_window)"


class Area(NamedTuple):
    """A box of cells. An axis has two spans where the box crosses its seam."""

    xs: tuple[Span, ...]
    ys: Span
    zs: tuple[Span, ...]

    @classmethod
    def between(cls, torus: Torus, corner: Spot, opposite: Spot, margin: int = 0) -> Self:
        """From one corner to the other the short way round, widened on every side."""
        dx, dz = map(round, torus.offset(corner[0], corner[2], opposite[0], opposite[2]))
        low_y, high_y = sorted((corner[1], opposite[1]))
        return cls(
            _wrapped(corner[0] + min(dx, 0) - margin, abs(dx) + 2 * margin + 1, 0, torus.width),
            (max(low_y - margin, MIN_Y), min(high_y + margin, MAX_Y - 1)),
            _wrapped(corner[2] + min(dz, 0) - margin, abs(dz) + 2 * margin + 1, -torus.depth // 2, torus.depth),
        )


def _wrapped(start: int, length: int, first: int, around: int) -> tuple[Span, ...]:
    low, last = (start - first) % around + first, first + around - 1
    high = low + min(length, around) - 1
    return ((low, high),) if high <= last else ((low, last), (first, high - around))


@dataclass(frozen=True)
class Selection:
    """Rows that meet all that is set. An area needs a world."""

    players: tuple[int, ...] = ()
    world: str | None = None
    area: Area | None = None
    since: datetime | None = None
    until: datetime | None = None


class Arguments(list[object]):
    """Those of a statement that is being put together."""

    def add(self, value: object, kind: str) -> str:
        self.append(value)
        return f"${len(self)}::{kind}"


def condition(selection: Selection, arguments: Arguments) -> str:
    """On a row called `h`."""
    parts = [f"h.at >= {WINDOW_START}"]
    if selection.players:
        parts.append(f"h.player = ANY ({arguments.add(selection.players, 'bigint[]')})")
    if selection.world is not None:
        parts.append(f"h.world = {arguments.add(selection.world, 'text')}")
    if selection.since is not None:
        parts.append(f"h.at >= {arguments.add(selection.since, 'timestamptz')}")
    if selection.until is not None:
        parts.append(f"h.at <= {arguments.add(selection.until, 'timestamptz')}")
    if (area := selection.area) is not None:
        for axis, spans in (("x", area.xs), ("y", (area.ys,)), ("z", area.zs)):
            parts.append("(" + " OR ".join(f"h.{axis} BETWEEN {low:d} AND {high:d}" for low, high in spans) + ")")
    return " AND ".join(parts)


def selected_rows(table: str, selection: Selection, arguments: Arguments, newest: int | None = None) -> str:
    """A query for the rows of `history` or `item_history`: all of them, or so many of the newest.

    Its shape settles the index. Left to itself, the planner walks back through time in the hope of an early match,
    which reads the whole table for a quiet place or a player who has left.
    """
    tail = "" if newest is None else f"ORDER BY h.at DESC, h.id DESC LIMIT {newest:d}"
    if selection.players:
        rest = condition(replace(selection, players=()), arguments)
        players = arguments.add(sorted(set(selection.players)), "bigint[]")
        return f"""SELECT h.* FROM unnest({players}) AS asked (player),
            LATERAL (SELECT * FROM {table} h WHERE h.player = asked.player AND {rest} {tail} OFFSET 0) h {tail}"""
    if (area := selection.area) is not None:
        xs = arguments.add([x for low, high in area.xs for x in range(low, high + 1)], "smallint[]")
        zs = ", ".join(f"({low:d}, {high:d})" for low, high in area.zs)
        return f"""SELECT h.* FROM unnest({xs}) AS strip (x), (VALUES {zs}) AS span (low, high), LATERAL (
                SELECT * FROM {table} WHERE world = {arguments.add(selection.world, "text")} AND x = strip.x
                AND z BETWEEN span.low AND span.high OFFSET 0
            ) h WHERE {condition(selection, arguments)} {tail}"""
    return f"SELECT * FROM {table} h WHERE {condition(selection, arguments)} {tail}"
