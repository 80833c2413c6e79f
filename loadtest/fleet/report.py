"""The figures of a run, under the keys that users' scripts rely on."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from loadtest.fleet.audit import Audit
from loadtest.fleet.bot import Bot, Tally
from loadtest.fleet.plan import Plan
from loadtest.fleet.survey import Survey

_PROBLEMS_KEPT = 20
_FAULTS = "edits_lost", "items_lost", "items_duplicated", "chunk_mismatches", "misplaced", "unanswered", "unaudited"


class Totals(NamedTuple):
    """The counters that rates are made from, at one moment or over a span."""

    seconds: float
    cpu_s: float
    received_bytes: float
    columns: float
    edits: float
    moves: float
    walked_blocks: float

    @classmethod
    def now(cls, bots: Sequence[Bot], tally: Tally) -> Self:
        received = sum(bot.client.line.received_bytes for bot in bots)
        columns = sum(bot.session.columns_filled for bot in bots)
        return cls(
            time.monotonic(), time.process_time(), received, columns, tally.edits, tally.moves, tally.walked_blocks
        )

    def since(self, earlier: "Totals") -> "Totals":
        return Totals(*(now - then for now, then in zip(self, earlier, strict=True)))

    def rate(self, amount: float, among: float = 1) -> float | None:
        return amount / self.seconds / among if self.seconds > 0 and among else None


@dataclass
class Report:
    """A figure is None if there was nothing to measure. docs/bots.md explains each."""

    scenario: str
    seed: int
    prefix: str
    worlds: list[str]
    duration_s: float
    launched: int
    spawned: int
    stayed: int
    disconnects: int
    resumes: int
    all_spawned_s: float | None
    join_ms_p50: float | None
    join_ms_p99: float | None
    updates_per_bot_s: float | None
    far_updates_per_bot_s: float | None
    window_filled: float | None
    megabytes_per_s: float | None
    columns_per_s: float | None
    moves_per_bot_s: float | None
    blocks_per_bot_s: float | None
    fleet_cores: float | None
    edits_accepted: int
    edits_per_s: float | None
    answer_ms_p50: float | None
    answer_ms_p99: float | None
    longest_stall_s: float | None
    transfers: int
    transfer_ms_p50: float | None
    snaps: dict[str, int]
    refusals: dict[str, int]
    cells_audited: int
    sections_audited: int
    edits_lost: int | None
    items_lost: int | None
    items_duplicated: int | None
    chunk_mismatches: int | None
    misplaced: int | None
    unanswered: int
    unaudited: int
    problems: list[str]

    @property
    def failures(self) -> list[str]:
        """Empty if all spawned and stayed and the audit is clean."""
        short = [
            f"{key} {n} of {self.launched}"
            for key in ("spawned", "stayed")
            if (n := getattr(self, key)) != self.launched
        ]
        return short + [f"{key} {n}" for key in _FAULTS if (n := getattr(self, key))]

    @property
    def passed(self) -> bool:
        return not self.failures

    def as_json(self) -> dict[str, object]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        rounded = {key: round(value, 3) if isinstance(value, float) else value for key, value in values.items()}
        return {**rounded, "passed": self.passed}


@dataclass
class Outcome:
    """All that a run gathers, as it goes."""

    bots: list[Bot]
    tally: Tally
    survey: Survey
    audit: Audit
    problems: list[str]
    all_spawned_s: float | None = None
    span: Totals = Totals(0, 0, 0, 0, 0, 0, 0)  # noqa: RUF009 - a tuple
    """From `spawned` to the end of the duration."""
    settled_s: float = 0.0
    """When the wait for the last answers ended."""


def percentile_ms(seconds: Sequence[float], percent: float) -> float | None:
    return 1000 * float(np.percentile(seconds, percent)) if seconds else None


def make_report(plan: Plan, outcome: Outcome) -> Report:
    bots, tally, survey, audit, span = outcome.bots, outcome.tally, outcome.survey, outcome.audit, outcome.span
    unanswered_s = [outcome.settled_s - asked_s for bot in bots for asked_s in bot.asked_s]
    snaps = sum((bot.session.snaps for bot in bots), Counter[str]())

    def audited(count: int) -> int | None:
        return count if count or audit.bots else None

    return Report(
        scenario=plan.scenario,
        seed=plan.seed,
        prefix=plan.prefix,
        worlds=sorted({world for bot in bots for world in bot.ledger.visited}),
        duration_s=span.seconds,
        launched=plan.count,
        spawned=len(bots),
        stayed=sum(bot.is_current for bot in bots),
        disconnects=sum(bot.client.disconnects for bot in bots),
        resumes=sum(bot.client.resumes for bot in bots),
        all_spawned_s=outcome.all_spawned_s,
        join_ms_p50=percentile_ms(tally.join_s, 50),
        join_ms_p99=percentile_ms(tally.join_s, 99),
        updates_per_bot_s=survey.near_updates.value,
        far_updates_per_bot_s=survey.far_updates.value,
        window_filled=survey.window_filled.value,
        megabytes_per_s=span.rate(span.received_bytes / 1e6),
        columns_per_s=span.rate(span.columns),
        moves_per_bot_s=span.rate(span.moves, len(bots)),
        blocks_per_bot_s=span.rate(span.walked_blocks, len(bots)),
        fleet_cores=span.rate(span.cpu_s),
        edits_accepted=tally.edits,
        edits_per_s=span.rate(span.edits),
        answer_ms_p50=percentile_ms(tally.answer_s, 50),
        answer_ms_p99=percentile_ms(tally.answer_s, 99),
        longest_stall_s=max([*tally.answer_s, *unanswered_s], default=None),
        transfers=tally.transfers,
        transfer_ms_p50=percentile_ms(tally.transfer_s, 50),
        snaps={str(reason): count for reason, count in snaps.items()},
        refusals=dict(tally.refusals),
        cells_audited=audit.cells,
        sections_audited=audit.sections,
        edits_lost=audited(audit.edits_lost),
        items_lost=audited(audit.items_lost),
        items_duplicated=audited(audit.items_duplicated),
        chunk_mismatches=audited(audit.chunk_mismatches),
        misplaced=audited(audit.misplaced),
        unanswered=len(unanswered_s),
        unaudited=audit.unaudited,
        problems=[*outcome.problems[:_PROBLEMS_KEPT], *audit.findings[:_PROBLEMS_KEPT]],
    )
