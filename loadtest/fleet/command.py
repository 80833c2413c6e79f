"""Runs the fleet as a program: with its display, its report file, and Ctrl-C."""

import asyncio
import json
import resource
import signal
from contextlib import suppress
from pathlib import Path

import uvloop

from loadtest.fleet.display import Display, summary
from loadtest.fleet.plan import Plan
from loadtest.fleet.report import Report
from loadtest.fleet.run import run_fleet
from loadtest.fleet.scenarios import scenario_of
from shared.errors import StarshardError

_SPARE_FILES = 64


def run_in_foreground(plan: Plan, report_path: Path | None) -> Report:
    scenario_of(plan)
    _allow_sockets(plan.count)
    if report_path is not None:
        # Empty from the start: a bad path shows at once, and an earlier run's report cannot pass for this one's.
        _write(report_path, "")
    try:
        report = uvloop.run(_run(plan))
    except asyncio.CancelledError:
        raise StarshardError("interrupted before the audit had ended") from None
    print(summary(report), flush=True)
    if report_path is not None:
        _write(report_path, json.dumps(report.as_json(), indent=2) + "\n")
    return report


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text)
    except OSError as error:
        raise StarshardError(f"cannot write the report to {path}: {error.strerror}") from None


def _allow_sockets(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < (wanted := count + _SPARE_FILES):
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError):
            raise StarshardError(f"{count} bots need {wanted} open files, but `ulimit -Hn` is {hard}") from None


async def _run(plan: Plan) -> Report:
    display, stop = Display(plan), asyncio.Event()
    running = asyncio.create_task(run_fleet(plan, stop=stop, on_phase=display.on_phase))
    showing = asyncio.create_task(display.run())

    def on_signal() -> None:
        if stop.is_set():
            running.cancel()
        else:
            stop.set()
            print("ending early, with the audit; interrupt again to give that up", flush=True)

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, on_signal)
    try:
        return await running
    finally:
        showing.cancel()
        with suppress(asyncio.CancelledError):
            await showing
