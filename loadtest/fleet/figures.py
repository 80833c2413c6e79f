"""What a run counts, in a form that adds up over processes and over fleets."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import reduce
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


@dataclass
class Samples:
    """Values kept to three digits, so that their number costs no memory."""

    counts: dict[int, int] = field(default_factory=dict)
    """By millionths."""

    def add(self, value: float) -> None:
        key = int(value * 1e6)
        if key > 1_000:
            key = round(key, 2 - int(math.log10(key)))
        self.counts[key] = self.counts.get(key, 0) + 1

    def percentile(self, percent: float, scale: float = 1.0) -> float | None:
        if not self.counts:
            return None
        values, weights = list(self.counts), list(self.counts.values())
        return float(np.percentile(values, percent, weights=weights, method="inverted_cdf")) * scale / 1e6

    @property
    def mean(self) -> float | None:
        return float(np.average(list(self.counts), weights=list(self.counts.values()))) / 1e6 if self.counts else None


@dataclass
class Mean:
    total: float = 0.0
    weight: float = 0.0

    def add(self, amount: float, weight: float = 1.0) -> None:
        self.total += amount
        self.weight += weight

    @property
    def value(self) -> float | None:
        return self.total / self.weight if self.weight else None


@dataclass
class Work:
    """Done by all bots: so far, or in a second."""

    cpu_s: float = 0.0
    received_bytes: float = 0.0
    columns: float = 0.0
    edits: float = 0.0
    moves: float = 0.0
    walked_blocks: float = 0.0

    def rate_since(self, earlier: "Work", seconds: float) -> "Work":
        pairs = zip(vars(self).values(), vars(earlier).values(), strict=True)
        return Work(*((now - then) / seconds for now, then in pairs))


@dataclass
class Stock:
    """By item: what ledgers say that there should be, what was found, and how far the ledgers cannot tell."""

    owed: dict[str, int] = field(default_factory=dict)
    shown: dict[str, int] = field(default_factory=dict)
    may_gain: dict[str, int] = field(default_factory=dict)
    may_lose: dict[str, int] = field(default_factory=dict)

    def verdict(self, holder: str) -> tuple[int, int, list[str]]:
        """How many are lost, how many are duplicated, and that in words."""
        lost, duplicated, findings = 0, 0, []
        for item in sorted(self.owed.keys() | self.shown.keys()):
            owed, shown = self.owed.get(item, 0), self.shown.get(item, 0)
            short, over = owed - self.may_lose.get(item, 0) - shown, shown - owed - self.may_gain.get(item, 0)
            if max(short, over) > 0:
                lost, duplicated = lost + max(short, 0), duplicated + max(over, 0)
                findings.append(f"{holder} has {shown} {item}, not {owed}")
        return lost, duplicated, findings


@dataclass
class Audit:
    bots: int = 0
    """Audited to the end."""
    cells: int = 0
    sections: int = 0
    sections_contested: int = 0
    edits_lost: int = 0
    items_lost: int = 0
    items_duplicated: int = 0
    chunk_mismatches: int = 0
    misplaced: int = 0
    unaudited: int = 0
    findings: list[str] = field(default_factory=list)
    containers: int = 0
    stocks: dict[str, Stock] = field(default_factory=dict)
    """By world, of bots that share their items. They can be judged only once all processes' are added up."""
    payouts: dict[str, int] = field(default_factory=dict)
    """By the title of a trader's posting: how often its rewards were sent out, plus one if it is still open."""

    def pool(self, world: str, stock: Stock) -> None:
        self.stocks[world] = total([self.stocks.get(world, Stock()), stock])


@dataclass
class Span:
    """One process's measured time."""

    started_at: float
    """Seconds since 1970."""
    seconds: float
    cores: float
    step_s_mean: float | None
    step_s_p99: float | None


@dataclass
class Figures:
    launched: int = 0
    spawned: int = 0
    stayed: int = 0
    disconnects: int = 0
    resumes: int = 0
    edits: int = 0
    transfers: int = 0
    unanswered: int = 0
    scenario_errors: int = 0
    spans: list[Span] = field(default_factory=list)
    per_s: Work = field(default_factory=Work)
    spawned_after_s: Samples = field(default_factory=Samples)
    join_s: Samples = field(default_factory=Samples)
    answer_s: Samples = field(default_factory=Samples)
    transfer_s: Samples = field(default_factory=Samples)
    unanswered_s: Samples = field(default_factory=Samples)
    mover_messages_per_s: Samples = field(default_factory=Samples)
    window_filled: Mean = field(default_factory=Mean)
    near_updates: Mean = field(default_factory=Mean)
    far_updates: Mean = field(default_factory=Mean)
    snaps: dict[str, int] = field(default_factory=dict)
    refusals: dict[str, int] = field(default_factory=dict)
    deeds: dict[str, int] = field(default_factory=dict)
    worlds: list[str] = field(default_factory=list)
    audit: Audit = field(default_factory=Audit)
    problems: list[str] = field(default_factory=list)


def total(parts: Iterable[T]) -> T:
    """Numbers and counts are added, and lists are joined, at any depth."""
    summed: T = reduce(_added, parts)
    return summed


def _added(one: Any, other: Any) -> Any:
    if is_dataclass(one) and not isinstance(one, type):
        return type(one)(*(_added(getattr(one, each.name), getattr(other, each.name)) for each in fields(one)))
    if isinstance(one, dict):
        return one | other | {key: _added(one[key], other[key]) for key in one.keys() & other.keys()}
    return one + other
