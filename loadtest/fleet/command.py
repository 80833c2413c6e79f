"""Runs the fleet as a program: with its display, its metrics, its report file, and Ctrl-C."""

import asyncio
import signal
from collections.abc import Callable, Coroutine, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import uvloop

from loadtest.fleet.display import Display, search_summary, summary, trial_line
from loadtest.fleet.limits import DEFAULT_LIMITS, Limit, broken
from loadtest.fleet.metrics import FleetMetrics
from loadtest.fleet.plan import Plan
from loadtest.fleet.progress import Phase, Progress
from loadtest.fleet.report import Report
from loadtest.fleet.report_files import write_json
from loadtest.fleet.run import run_fleet
from loadtest.fleet.scenarios import scenario_of
from loadtest.fleet.search import find_most
from shared.errors import StarshardError

T = TypeVar("T")


@dataclass
class Foreground:
    plan: Plan
    limits: Sequence[Limit]
    report_path: Path | None
    metrics_address: tuple[str, int] | None
    _metrics: FleetMetrics = field(default_factory=FleetMetrics)
    _stop: asyncio.Event = field(default_factory=asyncio.Event)

    def run(self) -> bool:
        """Returns whether the run passed."""
        report = self._in_loop(lambda: self._run(self.plan, self.limits))
        print(summary(report), flush=True)
        self._write(report.as_json())
        return report.passed

    def search(self, most: int) -> bool:
        """Returns whether any trial passed."""
        limits = self.limits or DEFAULT_LIMITS
        numbers = iter(range(1, 100))

        async def trial(count: int) -> Report | None:
            # New names and a new seed: builders need fresh ground, and every trial pays for its first logins alike.
            plan = self._trial_plan(count, next(numbers))
            report = await self._run(plan, limits)
            print(trial_line(report), flush=True)
            return None if self._stop.is_set() else report

        self._trial_plan(most, 99)
        search = self._in_loop(lambda: find_most(self.plan.count, most, trial))
        print(search_summary(search, limits), flush=True)
        trials = [report.as_json() for report in search.trials]
        self._write({**vars(search), "limits": list(map(str, limits)), "trials": trials})
        return search.most_players > 0

    def _trial_plan(self, count: int, number: int) -> Plan:
        plan = self.plan
        prefix, processes = f"{plan.prefix}.{number}", min(plan.processes, count)
        return replace(plan, count=count, seed=plan.seed + number, prefix=prefix, processes=processes)

    def _write(self, content: object | None) -> None:
        if self.report_path is not None:
            write_json(self.report_path, content)

    def _in_loop(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        async def run() -> T:
            running = asyncio.create_task(work())
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, self._on_signal, running)
            return await running

        scenario_of(self.plan)
        with self._metrics.served(*self.metrics_address) if self.metrics_address else nullcontext():
            self._write(None)
            try:
                return uvloop.run(run())
            except asyncio.CancelledError:
                raise StarshardError("interrupted before the audit had ended") from None

    def _on_signal(self, running: asyncio.Task[Any]) -> None:
        if self._stop.is_set():
            running.cancel()
        else:
            self._stop.set()
            print("ending early, with the audit; interrupt again to give that up", flush=True)

    async def _run(self, plan: Plan, limits: Sequence[Limit]) -> Report:
        display = Display(plan)

        def on_progress(phase: Phase, progress: Progress) -> None:
            display.on_progress(phase, progress)
            self._metrics.on_progress(phase, progress)

        showing = asyncio.create_task(display.run())
        try:
            report = await run_fleet(plan, stop=self._stop, on_progress=on_progress)
            return replace(report, limits_broken=broken(limits, report))
        finally:
            showing.cancel()
            with suppress(asyncio.CancelledError):
                await showing
