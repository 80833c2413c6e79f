"""A scenario from a user's own Python file."""

import inspect
import runpy
import traceback
from collections.abc import Callable, Coroutine
from functools import cache
from pathlib import Path
from typing import Any, get_args

from loadtest.client.client import Client
from loadtest.fleet.bot import Bot
from loadtest.fleet.routine import Part, Player, Scenario
from shared.errors import StarshardError
from shared.protocol.intents import TerrainMode

MAX_SCRIPT_BYTES = 1 << 20
_FARTHEST = 1_000_000
_START_SPACING, _STARTS_IN_A_ROW, _FIRST_START = 16, 64, 200


@cache
def load_script(path: str) -> Scenario:
    try:
        if Path(path).stat().st_size > MAX_SCRIPT_BYTES:
            raise StarshardError(f"it is larger than {MAX_SCRIPT_BYTES:,} bytes")
        names = runpy.run_path(path, run_name="scenario")
    except (Exception, SystemExit) as error:
        raise StarshardError(f"cannot load the scenario {_described(error, path)}") from None
    play, terrain = names.get("play"), names.get("TERRAIN", "mixed")
    if not inspect.iscoroutinefunction(play) or len(inspect.signature(play).parameters) != 2:
        raise StarshardError(f"{path} must define `async def play(bot, part)`")
    if terrain not in get_args(TerrainMode):
        raise StarshardError(f"{path}: TERRAIN must be one of {', '.join(get_args(TerrainMode))}")
    start_at, watch = names.get("start_at", _start_apart), bool(names.get("WATCH", True))
    return Scenario(terrain, lambda part: _Script(path, play, start_at, part), watch)


def _start_apart(part: Part) -> tuple[int, int]:
    row, place = divmod(part.index_in_run, _STARTS_IN_A_ROW)
    return _FIRST_START + place * _START_SPACING, row * _START_SPACING


def _described(error: BaseException, path: str) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    cause = error.strerror if isinstance(error, OSError) and not lines else f"{type(error).__name__}: {error}"
    return f"{path}, line {lines[-1]}: {cause}" if lines else f"{path}: {cause}"


class _Script(Player):
    def __init__(
        self,
        path: str,
        play: Callable[[Client, Part], Coroutine[Any, Any, object]],
        start_at: Callable[[Part], tuple[int, int]],
        part: Part,
    ) -> None:
        try:
            x, z = start_at(part)
            self.start_at = int(x), int(z)
            if max(map(abs, self.start_at)) > _FARTHEST:
                raise ValueError(f"they must be within {_FARTHEST:,} of 0")
        except Exception as error:
            raise StarshardError(f"`start_at(part)` gave no x and z in {_described(error, path)}") from None
        self._path, self._play, self._part = path, play, part

    async def play(self, bot: Bot) -> None:
        await self._play(bot.client, self._part)

    def describe(self, error: BaseException) -> str:
        return _described(error, self._path)
