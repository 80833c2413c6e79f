"""Shows a run as it goes, and sums it up: redrawn in place on a terminal, in plain lines anywhere else."""

import asyncio
from typing import NoReturn

from rich.console import Console
from rich.live import Live

from loadtest.fleet.plan import Plan
from loadtest.fleet.report import Outcome, Report, Totals, percentile_ms
from loadtest.fleet.run import Phase

_LIVE_S, _PLAIN_S = 1.0, 5.0
_RECENT_ANSWERS = 1_000


class Display:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._console = Console(markup=False, highlight=False)
        self._now: tuple[Phase, Outcome, Totals] | None = None
        """The phase, and the totals at its start."""
        self._shown: Totals | None = None

    def on_phase(self, phase: Phase, outcome: Outcome) -> None:
        self._shown = Totals.now(outcome.bots, outcome.tally)
        self._now = phase, outcome, self._shown
        if phase == "playing" and outcome.all_spawned_s is not None:
            print(f"spawned {len(outcome.bots)} bots in {outcome.all_spawned_s:.1f} s", flush=True)
        elif phase == "playing":
            print(f"only {len(outcome.bots)} of {self._plan.count} bots got in: {outcome.problems[0]}", flush=True)

    async def run(self) -> NoReturn:
        if self._console.is_terminal:
            with Live(console=self._console, auto_refresh=False, transient=True) as live:
                while True:
                    await asyncio.sleep(_LIVE_S)
                    live.update(self._line(), refresh=True)
        while True:
            await asyncio.sleep(_PLAIN_S)
            print(self._line(), flush=True)

    def _line(self) -> str:
        assert self._now is not None
        assert self._shown is not None
        phase, outcome, start = self._now
        bots, tally = outcome.bots, outcome.tally
        if phase == "joining":
            return f"joining: {len(bots)} of {self._plan.count} are in"
        if phase == "settling":
            return f"settling: {sum(len(bot.session.numbered) for bot in bots)} answers to come"
        if phase == "auditing":
            return f"auditing: {outcome.audit.bots} of {len(bots)} bots done"
        now = Totals.now(bots, tally)
        span, self._shown = now.since(self._shown), now
        parts = [
            f"{now.seconds - start.seconds:.0f} of {self._plan.duration_s:g} s",
            f"{sum(bot.session.in_world for bot in bots)} playing",
            f"{_figure(span.rate(span.received_bytes / 1e6), 2)} MB/s",
            f"{_figure(span.rate(span.columns))} columns/s",
        ]
        if tally.answer_s:
            answer_ms = percentile_ms(tally.answer_s[-_RECENT_ANSWERS:], 50)
            parts += f"{_figure(span.rate(span.edits))} edits/s", f"answers in {_figure(answer_ms)} ms"
        if tally.transfers:
            parts.append(f"{tally.transfers} transfers")
        return "  ".join(parts)


def _figure(value: float | None, digits: int = 0) -> str:
    return "-" if value is None else f"{value:,.{digits}f}"


def _by_reason(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in sorted(counts.items())) or "none"


def summary(report: Report) -> str:
    r, n = report, _figure
    rows = {
        "run": f"{r.scenario} for {r.duration_s:.0f} s on {', '.join(r.worlds) or 'no world'}",
        "bots": f"{r.launched} launched, {r.spawned} spawned, {r.stayed} stayed; "
        f"{r.disconnects} disconnects, {r.resumes} resumes",
        "joining": f"p50 {n(r.join_ms_p50)} ms, p99 {n(r.join_ms_p99)} ms; all in after {n(r.all_spawned_s, 1)} s",
        "moving": f"{n(r.moves_per_bot_s, 1)} moves and {n(r.blocks_per_bot_s, 1)} blocks a second each; "
        f"snaps: {_by_reason(r.snaps)}",
        "movers": f"seen {n(r.updates_per_bot_s, 1)} times a second near, {n(r.far_updates_per_bot_s, 1)} far",
        "terrain": f"{n(r.columns_per_s)} columns/s, {n(r.megabytes_per_s, 2)} MB/s; "
        f"share of windows filled {n(r.window_filled, 3)}",
        "edits": f"{r.edits_accepted:,} accepted, {n(r.edits_per_s)} a second; refusals: {_by_reason(r.refusals)}",
        "answers": f"p50 {n(r.answer_ms_p50)} ms, p99 {n(r.answer_ms_p99)} ms, longest {n(r.longest_stall_s, 2)} s",
        "transfers": f"{r.transfers:,}, p50 {n(r.transfer_ms_p50)} ms",
        "fleet": f"used {n(r.fleet_cores, 2)} of a core",
        "audit": f"{r.cells_audited:,} cells, {r.sections_audited:,} sections: {n(r.edits_lost)} edits lost, "
        f"{n(r.items_lost)} items lost, {n(r.items_duplicated)} duplicated, {n(r.chunk_mismatches)} chunk mismatches",
    }
    if r.longest_stall_s is None:
        del rows["edits"], rows["answers"]
    if not r.transfers:
        del rows["transfers"]
    lines = [f"{label:<10}{text}" for label, text in rows.items()]
    lines += [f"{'problem':<10}{problem}" for problem in r.problems]
    return "\n".join([*lines, "passed" if r.passed else f"FAILED: {', '.join(r.failures)}"])
