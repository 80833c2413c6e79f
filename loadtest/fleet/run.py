"""One run of the fleet, from the first login to the report."""

import asyncio
import gc
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Literal

from loadtest.client.errors import Disconnected
from loadtest.fleet.audit import Audit, audit_bots
from loadtest.fleet.bot import Bot, Tally
from loadtest.fleet.joining import join_all
from loadtest.fleet.plan import Plan
from loadtest.fleet.report import Outcome, Report, Totals, make_report
from loadtest.fleet.stepping import Stepper
from loadtest.fleet.survey import Survey
from shared.protocol.intents import MoveStack

Phase = Literal["joining", "playing", "settling", "auditing"]
_SURVEY_S = 1.0


async def run_fleet(
    plan: Plan,
    *,
    spawned: asyncio.Event | None = None,
    stop: asyncio.Event | None = None,
    on_phase: Callable[[Phase, Outcome], None] = lambda phase, outcome: None,
    before_audit: Callable[[Sequence[Bot]], Awaitable[None]] | None = None,
) -> Report:
    """Raises `StarshardError` if not even the first bot can play.

    spawned: is set when the duration starts to count. stop: set it to go on to the audit early.
    on_phase: is told as each phase begins; the outcome that it is given goes on filling.
    before_audit: runs when the bots have their answers and have logged out.
    """
    outcome = Outcome([], Tally(), Survey(), Audit(), [])
    stepper, stop = Stepper(outcome.tally), stop or asyncio.Event()

    async def join_and_play() -> None:
        on_phase("joining", outcome)
        await join_all(plan, outcome, stepper)
        on_phase("playing", outcome)
        stepper.is_working = True
        if spawned is not None:
            spawned.set()
        await _play(plan, outcome)

    with _rare_collections():
        try:
            await _until_first_ends(join_and_play(), stepper.run(), stop.wait())
            on_phase("settling", outcome)
            await _settle(plan, outcome)
        finally:
            await asyncio.gather(*(bot.client.close() for bot in outcome.bots))
        if before_audit is not None:
            await before_audit(outcome.bots)
        on_phase("auditing", outcome)
        await audit_bots(plan, outcome.bots, outcome.audit)
    return make_report(plan, outcome)


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A fleet holds a great many objects and makes few cycles. At the usual pace, collecting would stall every bot."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


async def _until_first_ends(*works: Coroutine[Any, Any, object]) -> None:
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()


async def _play(plan: Plan, outcome: Outcome) -> None:
    bots, start = outcome.bots, Totals.now(outcome.bots, outcome.tally)
    end_s = start.seconds + plan.duration_s
    try:
        while (left_s := end_s - time.monotonic()) > 0 and any(bot.client.ended is None for bot in bots):
            await asyncio.sleep(min(left_s, _SURVEY_S))
            outcome.survey.take(bots, time.monotonic())
    finally:
        outcome.span = Totals.now(bots, outcome.tally).since(start)


async def _settle(plan: Plan, outcome: Outcome) -> None:
    """Wait for every answer, and then until every bot has been sent every edit."""

    async def get_answers(bot: Bot) -> None:
        await bot.client.until(lambda: bot.is_settled)
        bot.note_arrival()

    async def catch_up(bot: Bot) -> None:
        if bot.is_settled:
            # It changes nothing, but its answer comes after every edit that was committed before it.
            await bot.client.submit(lambda seq: MoveStack(seq, bot.session.world, 0, 0, 1))
            bot.is_current = True

    for stage in (get_answers, catch_up):
        with suppress(TimeoutError):
            async with asyncio.timeout(plan.patience_s):
                await asyncio.gather(*(_unless_ended(stage(bot)) for bot in outcome.bots))
    outcome.settled_s = time.monotonic()
    for bot in outcome.bots:
        if not bot.is_current:
            outcome.problems.append(f"{bot.client.name} did not stay: {bot.client.ended or 'its world gave no answer'}")


async def _unless_ended(work: Awaitable[None]) -> None:
    with suppress(Disconnected):
        await work
