"""Shows a run as it goes, and sums it up: redrawn in place on a terminal, in plain lines anywhere else."""

import asyncio
import time
from collections.abc import Sequence
from typing import NoReturn

from rich.console import Console
from rich.live import Live

from loadtest.fleet.limits import Limit
from loadtest.fleet.plan import Plan
from loadtest.fleet.progress import Phase, Progress
from loadtest.fleet.report import Report
from loadtest.fleet.search import Search

_LIVE_S, _PLAIN_S = 1.0, 5.0
_SEARCH_ENDS = {
    "server": "more broke a limit",
    "fleet": "with more, the fleet was the limit, not the server",
    "max-count": "--max-count allows no more",
    "interrupt": "the search was cut short",
}


class Display:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._console = Console(markup=False, highlight=False)
        self._phase, self._progress, self._since_s = Phase.JOINING, Progress(), time.monotonic()

    def on_progress(self, phase: Phase, progress: Progress) -> None:
        self._progress = progress
        if phase is self._phase:
            return
        if phase is Phase.JOINED and progress.spawned == self._plan.count:
            print(f"spawned {progress.spawned} bots in {time.monotonic() - self._since_s:.1f} s", flush=True)
        elif phase is Phase.JOINED:
            cause = next(iter(progress.problems), "the run was cut short")
            print(f"only {progress.spawned} of {self._plan.count} bots got in: {cause}", flush=True)
        self._phase, self._since_s = phase, time.monotonic()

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
        phase, now, elapsed_s = self._phase, self._progress, time.monotonic() - self._since_s
        if phase <= Phase.JOINED:
            return f"joining: {now.spawned} of {self._plan.count} are in"
        if phase is Phase.AUDITING:
            return f"auditing: {now.audited} of {now.spawned} bots done"
        if phase >= Phase.SETTLING:
            return f"settling: {now.unanswered} answers to come"
        parts = [
            "warming up" if phase is Phase.WARMING else f"{elapsed_s:.0f} of {self._plan.duration_s:g} s",
            f"{now.playing} playing",
            f"{_figure(now.per_s.received_bytes / 1e6, 2)} MB/s",
            f"{_figure(now.per_s.columns)} columns/s",
        ]
        if (answer_ms := now.answer_s.percentile(50, 1000)) is not None:
            parts += f"{_figure(now.per_s.edits)} edits/s", f"answers in {_figure(answer_ms)} ms"
        if now.transfers:
            parts.append(f"{now.transfers} transfers")
        if now.deeds:
            parts.append(_by_reason(now.deeds))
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
        "movers": f"seen {n(r.updates_per_bot_s, 1)} times a second near, {n(r.far_updates_per_bot_s, 1)} far; "
        f"the slowest 5 % hear of any {n(r.slowest_updates_per_bot_s, 1)} times",
        "terrain": f"{n(r.columns_per_s)} columns/s, {n(r.megabytes_per_s, 2)} MB/s; "
        f"share of windows filled {n(r.window_filled, 3)}",
        "edits": f"{r.edits_accepted:,} accepted, {n(r.edits_per_s)} a second; refusals: {_by_reason(r.refusals)}",
        "answers": f"p50 {n(r.answer_ms_p50)} ms, p99 {n(r.answer_ms_p99)} ms, longest {n(r.longest_stall_s, 2)} s",
        "transfers": f"{r.transfers:,}, p50 {n(r.transfer_ms_p50)} ms",
        "deeds": _by_reason(r.deeds),
        "stock": f"{r.items_audited:,} items with the bots and in {r.containers_audited:,} containers; "
        f"{r.items_in_doubt:,} in doubt",
        "missions": f"{r.missions_audited:,} audited, {r.missions_paid_twice:,} paid twice",
        "fleet": f"used {n(r.fleet_cores, 2)} cores"
        + (f", and WAS THE LIMIT: {r.fleet_limit}" if r.fleet_limit else ""),
        "audit": f"{r.cells_audited:,} cells, {r.sections_audited:,} sections: {n(r.edits_lost)} edits lost, "
        f"{n(r.items_lost)} items lost, {n(r.items_duplicated)} duplicated, {n(r.chunk_mismatches)} chunk mismatches",
    }
    if r.longest_stall_s is None:
        del rows["edits"], rows["answers"]
    if not r.transfers:
        del rows["transfers"]
    if not r.deeds:
        del rows["deeds"]
    if not r.missions_audited:
        del rows["missions"]
    if not r.items_audited:
        del rows["stock"]
    lines = [f"{label:<10}{text}" for label, text in rows.items()]
    lines += [f"{'problem':<10}{problem}" for problem in r.problems]
    lines += [f"{'unlike':<10}{setting}" for setting in r.unlike]
    return "\n".join([*lines, _verdict(r)])


def _verdict(report: Report) -> str:
    return "passed" if report.passed else f"FAILED: {', '.join(report.failures)}"


def trial_line(report: Report) -> str:
    doubt = f"; the fleet was the limit: {report.fleet_limit}" if report.fleet_limit else ""
    return f"trial of {report.launched} bots: {_verdict(report)}{doubt}"


def search_summary(search: Search, limits: Sequence[Limit]) -> str:
    return (
        f"most players within {', '.join(map(str, limits))}: {search.most_players}; {_SEARCH_ENDS[search.stopped_by]}"
    )
