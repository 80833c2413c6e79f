"""Steps every bot from one timer, a slice of them at a time so that their moves reach the server evenly."""

import asyncio
import math
import time
from dataclasses import dataclass
from typing import NoReturn

from loadtest.client.walking import STEP_S
from loadtest.fleet.bot import Bot
from loadtest.fleet.figures import Samples
from loadtest.fleet.routine import Routine
from shared.geometry import Point

_SLICES = 4
_LONGEST_STRIDE = 3


@dataclass(slots=True)
class _Runner:
    bot: Bot
    routine: Routine
    stepped_s: float
    position: Point


class Stepper:
    def __init__(self) -> None:
        self.is_working = False
        """Until then bots only walk."""
        self.walked_blocks = 0.0
        self.step_s = Samples()
        """From one step of a bot to its next."""
        self._slices: list[list[_Runner]] = [[] for _ in range(_SLICES)]

    def add(self, bot: Bot, routine: Routine) -> None:
        min(self._slices, key=len).append(_Runner(bot, routine, time.monotonic(), bot.session.position))

    async def run(self) -> NoReturn:
        due_s = time.monotonic()
        try:
            while True:
                for runners in self._slices:
                    if runners:
                        self._step(runners, time.monotonic())
                    # A fleet that is far behind drops steps, and reports the lower rate, instead of bunching them.
                    due_s = max(due_s + STEP_S / _SLICES, time.monotonic() - STEP_S / 2)
                    await asyncio.sleep(due_s - time.monotonic())
        finally:
            for runners in self._slices:
                for runner in runners:
                    runner.routine.end()

    def _step(self, runners: list[_Runner], now_s: float) -> None:
        self.step_s.add(now_s - runners[0].stepped_s)
        for runner in runners:
            bot, elapsed_s, runner.stepped_s = runner.bot, now_s - runner.stepped_s, now_s
            session = bot.session
            if not session.in_world or session.journey is not None:
                continue
            runner.routine.walk(bot, elapsed_s)
            before, after = runner.position, session.position
            runner.position = after
            # Travel and a step across the world's seam are left out.
            if (stride := math.hypot(after[0] - before[0], after[2] - before[2])) < _LONGEST_STRIDE:
                self.walked_blocks += stride
            if self.is_working:
                runner.routine.work(bot, now_s)
            bot.client.line.flush()
