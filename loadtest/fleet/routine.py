"""What a scenario is made of."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from loadtest.fleet.bot import Bot
from shared.protocol.intents import TerrainMode


class Routine:
    """What one bot does. It is stepped only while its bot is in a world and not travelling."""

    start_at: tuple[int, int]

    def walk(self, bot: Bot, elapsed_s: float) -> None:
        """Send one move. It starts as soon as the bot is in."""

    def work(self, bot: Bot, now_s: float) -> None:
        """Submit what is due. It starts once all bots are in."""

    def end(self) -> None:
        """There will be no further step."""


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
