"""The bots of one process, from their first login to their audit, in step with the fleet's other processes."""

import asyncio
import gc
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from loadtest.fleet.audit import audit_bots
from loadtest.fleet.bot import Bot
from loadtest.fleet.figures import Figures, Samples, Span, Work
from loadtest.fleet.joining import join_all
from loadtest.fleet.plan import Plan
from loadtest.fleet.progress import Phase, Progress
from loadtest.fleet.routine import Routine
from loadtest.fleet.settling import await_answers, catch_up, wind_down
from loadtest.fleet.stepping import Stepper
from loadtest.fleet.survey import Survey
from shared.garbage import collect_in_small_steps

Tell = Callable[[Phase, Progress], None]
BeforeAudit = Callable[[Sequence[Bot]], Awaitable[None]]
_SURVEY_S = _TELL_S = 1.0
_PROBLEMS_KEPT = 20


class Squad:
    def __init__(
        self, plan: Plan, number: int, worlds: Sequence[str], tell: Tell, before_audit: BeforeAudit | None = None
    ) -> None:
        self._plan, self._worlds, self._tell, self._before_audit = plan, worlds, tell, before_audit
        self._indices = range(number, plan.count, plan.processes)
        self._bots: list[Bot] = []
        self._routines: dict[Bot, Routine] = {}
        self._figures, self._stepper = Figures(launched=len(self._indices)), Stepper()
        self._phase, self._lately = Phase.JOINING, Work()
        self._reached = {phase: asyncio.Event() for phase in Phase}
        self._stop = asyncio.Event()

    def hear(self, least: Phase) -> None:
        """Every squad has come this far."""
        for phase in Phase:
            if phase <= least:
                self._reached[phase].set()

    def stop(self) -> None:
        """Go on to the audit early."""
        self._stop.set()

    async def run(self) -> Figures:
        with _rare_collections():
            try:
                await _until_first_ends(self._go_through_phases(), self._keep_telling())
            finally:
                await self._log_out()
        del self._figures.problems[_PROBLEMS_KEPT:], self._figures.audit.findings[_PROBLEMS_KEPT:]
        return self._figures

    async def _go_through_phases(self) -> None:
        plan, bots = self._plan, self._bots
        await _until_first_ends(self._join_and_play(), self._stepper.run(), self._stop.wait())
        self._begin(Phase.SETTLING)
        await wind_down(self._routines, plan.patience_s)
        await await_answers(bots, plan.patience_s)
        await self._meet(Phase.ANSWERED)
        await catch_up(bots, plan.patience_s, self._figures)
        if self._before_audit is not None:
            await self._log_out()
            await self._before_audit(bots)
        await self._meet(Phase.AUDITING)
        await audit_bots(plan, bots, self._figures.audit)

    async def _join_and_play(self) -> None:
        await join_all(self._plan, self._indices, self._worlds, self._figures, self._on_join)
        await self._meet(Phase.JOINED)
        self._stepper.is_working = True
        if self._plan.warm_up_s:
            self._begin(Phase.WARMING)
            await asyncio.sleep(self._plan.warm_up_s)
            self._figures.answer_s, self._figures.transfer_s = Samples(), Samples()
        self._begin(Phase.PLAYING)
        await self._measure()

    def _on_join(self, bot: Bot, routine: Routine) -> None:
        self._bots.append(bot)
        self._routines[bot] = routine
        self._figures.spawned += 1
        self._stepper.add(bot, routine)

    async def _measure(self) -> None:
        bots, figures, survey = self._bots, self._figures, Survey(self._figures, self._plan.prefix)
        steps = self._stepper.step_s = Samples()
        started_at, started_s, work = time.time(), time.monotonic(), self._work()
        heard = [bot.session.mover_messages for bot in bots]
        try:
            while (left_s := started_s + self._plan.duration_s - time.monotonic()) > 0:
                if all(bot.client.ended is not None for bot in bots):
                    break
                await asyncio.sleep(min(left_s, _SURVEY_S))
                survey.take(bots, time.monotonic())
        finally:
            if (seconds := time.monotonic() - started_s) > 0.01:
                figures.per_s = self._work().rate_since(work, seconds)
                figures.spans.append(Span(started_at, seconds, figures.per_s.cpu_s, steps.mean, steps.percentile(99)))
                for bot, earlier in zip(bots, heard, strict=True):
                    figures.mover_messages_per_s.add((bot.session.mover_messages - earlier) / seconds)

    def _work(self) -> Work:
        return Work(
            cpu_s=time.process_time(),
            received_bytes=sum(bot.client.line.received_bytes for bot in self._bots),
            columns=sum(bot.session.columns_filled for bot in self._bots),
            edits=self._figures.edits,
            moves=sum(bot.session.moves for bot in self._bots),
            walked_blocks=self._stepper.walked_blocks,
        )

    def _begin(self, phase: Phase) -> None:
        self._phase = phase
        self._tell(phase, self._progress(self._work()))

    async def _meet(self, phase: Phase) -> None:
        self._begin(phase)
        await self._reached[phase].wait()

    async def _keep_telling(self) -> NoReturn:
        work, told_s = self._work(), time.monotonic()
        while True:
            await asyncio.sleep(_TELL_S)
            earlier, earlier_s, work, told_s = work, told_s, self._work(), time.monotonic()
            self._lately = work.rate_since(earlier, told_s - earlier_s)
            self._tell(self._phase, self._progress(work))

    def _progress(self, work: Work) -> Progress:
        bots, figures = self._bots, self._figures
        deaths = sum(bot.session.survival.death_count for bot in bots)
        return Progress(
            spawned=len(bots),
            playing=sum(bot.session.in_world for bot in bots),
            audited=figures.audit.bots,
            unanswered=sum(len(bot.asked_s) for bot in bots),
            disconnects=sum(bot.client.disconnects for bot in bots),
            transfers=figures.transfers,
            deeds=figures.deeds | ({"death": deaths} if deaths else {}),
            so_far=work,
            per_s=self._lately,
            answer_s=Samples(figures.answer_s.counts.copy()),
            problems=figures.problems[:1],
        )

    async def _log_out(self) -> None:
        await asyncio.gather(*(bot.client.close() for bot in self._bots))


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A fleet holds a great many objects and makes few cycles. At the usual pace, collecting would stall every bot."""
    thresholds = gc.get_threshold()
    collect_in_small_steps(full_every=100_000)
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
