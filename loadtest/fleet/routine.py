"""What a scenario is made of."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from loadtest.client.client import Client
from loadtest.client.errors import Disconnected
from loadtest.fleet.bot import Bot
from loadtest.fleet.ledger import Ledger
from shared.protocol.intents import TerrainMode


class Routine:
    """What one bot does. It is stepped only while its bot is in a world and not travelling."""

    start_at: tuple[int, int]

    async def take_place(self, client: Client, world: str) -> None:
        """Once it has entered. A name from an earlier run starts where that left it."""
        (x, z), here = self.start_at, client.position
        if client.world != world or client.session.terrain.torus.distance(here, (x, here[1], z)) > 1:
            await client.travel(world, self.start_at)

    async def open_ledger(self, client: Client) -> Ledger:
        return Ledger(client.session)

    def walk(self, bot: Bot, elapsed_s: float) -> None:
        """Send one move. It starts as soon as the bot is in."""

    def work(self, bot: Bot, now_s: float) -> None:
        """Submit what is due. It starts once all bots are in."""

    def end(self) -> None:
        """There will be no further step."""

    async def wind_down(self, bot: Bot) -> None:
        """After the last step: bring to rest whatever would go on changing the world."""


class Player(Routine, ABC):
    """A routine that is one coroutine, which starts once all bots are in."""

    _task: asyncio.Task[None] | None = None

    @abstractmethod
    async def play(self, bot: Bot) -> None: ...

    def describe(self, error: BaseException) -> str:
        return repr(error)

    def work(self, bot: Bot, now_s: float) -> None:
        self._task = self._task or asyncio.create_task(self._run(bot))

    async def _run(self, bot: Bot) -> None:
        try:
            await self.play(bot)
        except Disconnected:
            pass  # reported as a bot that did not stay
        except (Exception, SystemExit) as error:
            bot.figures.scenario_errors += 1
            bot.figures.problems.append(f"{bot.client.name} failed in {self.describe(error)}")

    def end(self) -> None:
        if self._task is not None:
            self._task.cancel()


class Part(NamedTuple):
    """One bot's place in a run."""

    index_in_run: int
    index_in_world: int
    count_in_world: int
    seed: int
    dice: Random
    worlds: Sequence[str]


class Scenario(NamedTuple):
    terrain: TerrainMode
    routine: Callable[[Part], Routine]
    watch: bool = False
    """Every bot keeps track of the others, and not just the sample that measures them."""
    survival: bool = False
    """It needs a preset with harm, and no flight or free travel. Its bots' items are audited as one stock."""
    spacefaring: bool = False
    """It needs ships that launch, and no more. Its bots pull no terrain."""
    creative: bool | None = None
    """How it needs that rule to be. On, building uses nothing up, which an audit would take for duplication."""
