"""The figures of a run, under the keys that users' scripts rely on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import msgspec

from loadtest.fleet.figures import Figures, Span, Stock, total
from loadtest.fleet.plan import RunSettings

_PROBLEMS_KEPT = 20
_FAULTS = (
    "edits_lost", "items_lost", "items_duplicated", "chunk_mismatches", "misplaced", "unanswered", "unaudited",
    "scenario_errors", "missions_paid_twice",
)  # fmt: skip
_SLOWEST_STEP_S, _SLOWEST_STEP_P99_S = 0.1, 0.2
_FULL_PROCESS_CORES = 0.85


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
    slowest_updates_per_bot_s: float | None
    window_filled: float | None
    megabytes_per_s: float | None
    columns_per_s: float | None
    moves_per_bot_s: float | None
    blocks_per_bot_s: float | None
    fleet_cores: float | None
    fleet_limit: str | None
    edits_accepted: int
    edits_per_s: float | None
    answer_ms_p50: float | None
    answer_ms_p99: float | None
    longest_stall_s: float | None
    transfers: int
    transfer_ms_p50: float | None
    snaps: dict[str, int]
    refusals: dict[str, int]
    deeds: dict[str, int]
    containers_audited: int
    items_audited: int
    items_in_doubt: int
    missions_audited: int
    cells_audited: int
    sections_audited: int
    sections_contested: int
    edits_lost: int | None
    items_lost: int | None
    items_duplicated: int | None
    missions_paid_twice: int
    chunk_mismatches: int | None
    misplaced: int | None
    unanswered: int
    unaudited: int
    scenario_errors: int
    problems: list[str]
    settings: RunSettings
    figures: Figures
    limits_broken: list[str] = field(default_factory=list)
    unlike: list[str] = field(default_factory=list)

    @property
    def failures(self) -> list[str]:
        """Empty if all spawned and stayed, the audit is clean and no limit is broken."""
        short = [
            f"{key} {n} of {self.launched}"
            for key in ("spawned", "stayed")
            if (n := getattr(self, key)) != self.launched
        ]
        return short + [f"{key} {n}" for key in _FAULTS if (n := getattr(self, key))] + self.limits_broken

    @property
    def passed(self) -> bool:
        return not self.failures

    def as_json(self) -> dict[str, object]:
        values = msgspec.to_builtins(self, str_keys=True)
        rounded = {key: round(value, 3) if isinstance(value, float) else value for key, value in values.items()}
        raw = {key: rounded.pop(key) for key in ("settings", "figures")}
        return {**rounded, "passed": self.passed, "failures": self.failures, **raw}


NUMBERS = [each.name for each in fields(Report) if each.type in (int, float, int | None, float | None)]
NUMBERS.remove("seed")


def make_report(settings: RunSettings, figures: Figures) -> Report:
    audit, per_s, stalls = figures.audit, figures.per_s, (figures.answer_s, figures.unanswered_s)

    # What a bot or a container that was not seen holds would count as lost.
    verdicts = [stock.verdict(f"the fleet on {world}") for world, stock in audit.stocks.items() if not audit.unaudited]
    paid_twice = [f"the mission {title!r} pays {times} times" for title, times in audit.payouts.items() if times > 1]
    findings = [*(line for _, _, lines in verdicts for line in lines), *paid_twice, *audit.findings]
    stock = total([Stock(), *audit.stocks.values()])

    def rate(amount: float, among: float = 1) -> float | None:
        return amount / among if figures.spans and among else None

    def audited(count: int) -> int | None:
        return count if count or audit.bots else None

    return Report(
        scenario=settings.scenario,
        seed=settings.seed,
        prefix=settings.prefix,
        worlds=sorted(set(figures.worlds)),
        duration_s=max((span.seconds for span in figures.spans), default=0.0),
        launched=figures.launched,
        spawned=figures.spawned,
        stayed=figures.stayed,
        disconnects=figures.disconnects,
        resumes=figures.resumes,
        all_spawned_s=figures.spawned_after_s.percentile(100) if figures.spawned == figures.launched else None,
        join_ms_p50=figures.join_s.percentile(50, 1000),
        join_ms_p99=figures.join_s.percentile(99, 1000),
        updates_per_bot_s=figures.near_updates.value,
        far_updates_per_bot_s=figures.far_updates.value,
        slowest_updates_per_bot_s=figures.mover_messages_per_s.percentile(5),
        window_filled=figures.window_filled.value,
        megabytes_per_s=rate(per_s.received_bytes / 1e6),
        columns_per_s=rate(per_s.columns),
        moves_per_bot_s=rate(per_s.moves, figures.spawned),
        blocks_per_bot_s=rate(per_s.walked_blocks, figures.spawned),
        fleet_cores=rate(per_s.cpu_s),
        fleet_limit=_fleet_limit(figures.spans),
        edits_accepted=figures.edits,
        edits_per_s=rate(per_s.edits),
        answer_ms_p50=figures.answer_s.percentile(50, 1000),
        answer_ms_p99=figures.answer_s.percentile(99, 1000),
        longest_stall_s=max((longest for each in stalls if (longest := each.percentile(100))), default=None),
        transfers=figures.transfers,
        transfer_ms_p50=figures.transfer_s.percentile(50, 1000),
        snaps=figures.snaps,
        refusals=figures.refusals,
        deeds=figures.deeds,
        containers_audited=audit.containers,
        items_audited=sum(stock.shown.values()),
        items_in_doubt=sum(stock.may_gain.values()) + sum(stock.may_lose.values()),
        missions_audited=len(audit.payouts),
        cells_audited=audit.cells,
        sections_audited=audit.sections,
        sections_contested=audit.sections_contested,
        edits_lost=audited(audit.edits_lost),
        items_lost=audited(audit.items_lost + sum(lost for lost, _, _ in verdicts)),
        items_duplicated=audited(audit.items_duplicated + sum(duplicated for _, duplicated, _ in verdicts)),
        missions_paid_twice=len(paid_twice),
        chunk_mismatches=audited(audit.chunk_mismatches),
        misplaced=audited(audit.misplaced),
        unanswered=figures.unanswered,
        unaudited=audit.unaudited,
        scenario_errors=figures.scenario_errors,
        problems=[*figures.problems[:_PROBLEMS_KEPT], *findings[:_PROBLEMS_KEPT]],
        settings=settings,
        figures=figures,
    )


def _fleet_limit(spans: Sequence[Span]) -> str | None:
    """A bot's steps wait for nothing but its own process, so late ones cannot be the server's doing."""
    for span in sorted(spans, key=lambda span: -span.cores):
        mean_s, p99_s = span.step_s_mean or 0, span.step_s_p99 or 0
        if mean_s > _SLOWEST_STEP_S or p99_s > _SLOWEST_STEP_P99_S:
            pace = f"bots stepped every {mean_s * 1000:.0f} ms (p99 {p99_s * 1000:.0f})"
            if span.cores > _FULL_PROCESS_CORES:
                return f"{pace}: a process of the fleet used {span.cores:.2f} of a core; raise --processes"
            return f"{pace}: the fleet had to wait for a CPU or was blocked; give it a machine of its own"
    return None
