"""Ends the play of a run so that it can be audited: every answer in, and then every edit seen by every bot."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress

from loadtest.client.errors import Disconnected
from loadtest.fleet.bot import Bot
from loadtest.fleet.figures import Figures
from loadtest.fleet.routine import Routine
from shared.protocol.intents import MoveStack


async def wind_down(routines: Mapping[Bot, Routine], patience_s: float) -> None:
    await _for_all(list(routines), lambda bot: routines[bot].wind_down(bot), patience_s)


async def await_answers(bots: Sequence[Bot], patience_s: float) -> None:
    async def get_answers(bot: Bot) -> None:
        await bot.client.until(lambda: bot.is_settled)
        bot.note_arrival()

    await _for_all(bots, get_answers, patience_s)


async def catch_up(bots: Sequence[Bot], patience_s: float, figures: Figures) -> None:
    """Call once the whole fleet has its answers."""

    async def ask(bot: Bot) -> None:
        if bot.is_settled:
            bot.session.numbered.witness = None
            # It changes nothing, but its answer comes after every edit that was committed before it.
            await bot.client.submit(lambda seq: MoveStack(seq, bot.session.world, 0, 0, 1))
            bot.is_current, bot.edits_at_end = True, bot.session.edits_seen

    await _for_all(bots, ask, patience_s)
    for bot in bots:
        figures.stayed += bot.is_current
        figures.disconnects += bot.client.disconnects
        figures.resumes += bot.client.resumes
        figures.unanswered += len(bot.asked_s)
        for asked_s in bot.asked_s:
            figures.unanswered_s.add(time.monotonic() - asked_s)
        for reason, count in bot.session.snaps.items():
            figures.snaps[str(reason)] = figures.snaps.get(reason, 0) + count
        if deaths := bot.session.survival.death_count:
            figures.deeds["death"] = figures.deeds.get("death", 0) + deaths
        if not bot.is_current:
            figures.problems.append(f"{bot.client.name} did not stay: {bot.client.ended or 'its world gave no answer'}")
    figures.worlds = sorted({world for bot in bots for world in bot.ledger.visited})


async def _for_all(bots: Sequence[Bot], stage: Callable[[Bot], Awaitable[None]], patience_s: float) -> None:
    async def unless_ended(bot: Bot) -> None:
        with suppress(Disconnected):
            await stage(bot)

    with suppress(TimeoutError):
        async with asyncio.timeout(patience_s):
            await asyncio.gather(*map(unless_ended, bots))
