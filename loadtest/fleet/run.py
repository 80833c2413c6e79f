"""One run of the fleet: starts its squads, keeps them in step, and adds up what they counted."""

import asyncio
import resource
from functools import partial

from loadtest.fleet.figures import total
from loadtest.fleet.joining import scout
from loadtest.fleet.plan import Plan
from loadtest.fleet.progress import Phase, Progress
from loadtest.fleet.remote import RemoteSquad
from loadtest.fleet.report import Report, make_report
from loadtest.fleet.squad import BeforeAudit, Squad, Tell
from shared.errors import StarshardError

_SPARE_FILES = 256


async def run_fleet(
    plan: Plan,
    *,
    spawned: asyncio.Event | None = None,
    stop: asyncio.Event | None = None,
    on_progress: Tell = lambda phase, progress: None,
    before_audit: BeforeAudit | None = None,
    apart: bool = False,
) -> Report:
    """Raises `StarshardError` if not even the first bot can play.

    spawned: is set once all are in. stop: set it to go on to the audit early.
    on_progress: is told every second, and as each phase begins.
    before_audit: runs when the bots have their answers and have logged out; in a fleet of one process only.
    apart: even a fleet of one process gets a new one, so that the caller's work cannot delay a bot.
    """
    _allow_sockets(-(-plan.count // plan.processes))
    worlds = await scout(plan)
    phases, progresses = [Phase.JOINING] * plan.processes, [Progress()] * plan.processes

    def hear(number: int, phase: Phase, progress: Progress) -> None:
        earlier = min(phases)
        phases[number], progresses[number] = phase, progress
        on_progress(least := min(phases), total(progresses))
        if least != earlier:
            if least is Phase.JOINED and spawned is not None:
                spawned.set()
            for squad in squads:
                squad.hear(least)

    async def pass_on_stop() -> None:
        await (stop or asyncio.Event()).wait()
        for squad in squads:
            squad.stop()

    squads: list[Squad | RemoteSquad] = (
        [Squad(plan, 0, worlds, partial(hear, 0), before_audit)]
        if plan.processes == 1 and not apart
        else [RemoteSquad(plan, number, worlds, partial(hear, number)) for number in range(plan.processes)]
    )
    runs, stopping = [asyncio.create_task(squad.run()) for squad in squads], asyncio.create_task(pass_on_stop())
    try:
        return make_report(plan.settings(), total(await asyncio.gather(*runs)))
    finally:
        for task in (*runs, stopping):
            task.cancel()
        await asyncio.gather(*runs, return_exceptions=True)


def _allow_sockets(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < (wanted := count + _SPARE_FILES):
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError):
            raise StarshardError(f"{count} bots need {wanted} open files, but `ulimit -Hn` is {hard}") from None
