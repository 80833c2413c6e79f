"""Steps every bot from one timer, a slice of them at a time so that their moves reach the server evenly."""

import asyncio
import math
import time
from dataclasses import dataclass
from typing import NoReturn

from loadtest.client.walking import STEP_S
from loadtest.fleet.bot import Bot, Tally
from loadtest.fleet.scenarios import Routine

_SLICES = 4


@dataclass(slots=True)
class _Runner:
    bot: Bot
    routine: Routine
    stepped_s: float


class Stepper:
    def __init__(self, tally: Tally) -> None:
        self.is_working = False
        """Until then bots only walk."""
        self._tally = tally
        self._slices: list[list[_Runner]] = [[] for _ in range(_SLICES)]

    def add(self, bot: Bot, routine: Routine) -> None:
        min(self._slices, key=len).append(_Runner(bot, routine, time.monotonic()))

    async def run(self) -> NoReturn:
        due_s = time.monotonic()
        while True:
            for runners in self._slices:
                self._step(runners, time.monotonic())
                # A fleet that is far behind drops steps, and reports the lower rate, instead of bunching them.
                due_s = max(due_s + STEP_S / _SLICES, time.monotonic() - STEP_S / 2)
                await asyncio.sleep(due_s - time.monotonic())

    def _step(self, runners: list[_Runner], now_s: float) -> None:
        tally = self._tally
        for runner in runners:
            bot, elapsed_s, runner.stepped_s = runner.bot, now_s - runner.stepped_s, now_s
            session = bot.session
            if not session.in_world or session.journey is not None:
                continue
            before = session.position
            runner.routine.walk(bot, elapsed_s)
            tally.moves += 1
            # A step across the world's seam looks like a lap, and is left out.
            if (stride := math.hypot(session.position[0] - before[0], session.position[2] - before[2])) < 1:
                tally.walked_blocks += stride
            if self.is_working:
                runner.routine.work(bot, now_s)
            bot.client.line.flush()
