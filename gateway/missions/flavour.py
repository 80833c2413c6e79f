"""A line for a mission board or a settler: the model's where one is at hand or can be afforded, else a scripted one."""

import asyncio
import re
import time
from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from gateway import metrics
from gateway.guest import Guest
from gateway.missions.model import AT_ONCE, LANGUAGES, LanguageModel, ModelError, clipped
from shared.content import load_content
from shared.protocol import limits
from shared.protocol.flavour import AskFlavour, Flavour
from shared.settings import Settings
from shared.tasks import spawn
from worldgen.chart import Chart

CACHED_LINES = 4_096
PATIENCE_S = 2.0
"""After this the player gets the scripted line, and the model's is kept for the next."""
_HOUR_S, _SHARES, _WAITING = 3600.0, 10, 200
_RULES = (
    "You write flavour text for a block-based space game that is fit for all ages. Reply with one plain sentence of at "
    "most 25 words, in {}, and nothing else. Promise no rewards and give no directions."
)
_SPEAKERS = {"board": "A note pinned to the mission board", "settler": "What a settler says to a visiting pilot"}
_MOODS = "cheerful", "weary", "wry", "proud", "curious", "wistful"


class Subject(NamedTuple):
    """All that goes into a prompt. No part of it is a player's writing."""

    topic: str
    variant: int
    language: str
    world: str


class Budget:
    """Requests in any hour, of which one player may cause a tenth."""

    def __init__(self, per_hour: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_hour, self._clock = per_hour, clock
        self._spent: deque[tuple[float, int]] = deque()
        self._by_player: Counter[int] = Counter()

    def spend(self, player: int) -> bool:
        while self._spent and self._spent[0][0] <= self._clock() - _HOUR_S:
            self._by_player[earlier := self._spent.popleft()[1]] -= 1
            if not self._by_player[earlier]:
                del self._by_player[earlier]
        if len(self._spent) >= self._per_hour or self._by_player[player] * _SHARES >= self._per_hour:
            return False
        self._spent.append((self._clock(), player))
        self._by_player[player] += 1
        return True


class FlavourLines:
    def __init__(self, settings: Settings, chart: Chart, model: LanguageModel) -> None:
        self._chart, self._model = chart, model
        self._budget = Budget(0 if settings.llm_level == "off" else settings.llm_lines_per_hour)
        self._cached: OrderedDict[Subject, str] = OrderedDict()
        self._writing: dict[Subject, asyncio.Task[None]] = {}
        self._answering: set[asyncio.Task[None]] = set()

    def take(self, guest: Guest, intent: AskFlavour) -> None:
        guest.connection.allowance -= limits.COMMAND_COST

        async def answer() -> None:
            guest.connection.send(await self.line_for(guest.login.player, guest.world, intent))

        spawn(self._answering, answer())

    async def line_for(self, player: int, world: str, intent: AskFlavour) -> Flavour:
        language, locales = intent.language.lower().partition("-")[0], load_content().locales
        language = language if language in LANGUAGES and language in locales else "en"
        subject = Subject(intent.topic, intent.variant, language, world)
        is_new = subject not in self._cached and subject not in self._writing
        if is_new and len(self._writing) < AT_ONCE and self._budget.spend(player):
            self._writing[subject] = asyncio.create_task(self._write(subject))
        if subject in self._writing and len(self._answering) <= _WAITING:
            await asyncio.wait([self._writing[subject]], timeout=PATIENCE_S)
        if is_generated := subject in self._cached:
            self._cached.move_to_end(subject)
            text = self._cached[subject]
        else:
            text = locales[language][f"flavour.{intent.topic}.{intent.variant}"].format(self._chart.worlds[world].name)
        metrics.FLAVOUR_LINES.labels("model" if is_generated else "script").inc()
        return Flavour(intent.topic, intent.variant, text, is_generated)

    async def _write(self, subject: Subject) -> None:
        body = self._chart.worlds[subject.world]
        kind = {"space": "star system", "station": "space station"}.get(body.kind, f"{body.planet_type} world")
        request = f"{_SPEAKERS[subject.topic]} at {body.name}, a {kind}. Make it {_MOODS[subject.variant]}."
        try:
            with suppress(ModelError):
                rules = _RULES.format(LANGUAGES[subject.language])
                self._cached[subject] = await self._model.ask("flavour", rules, request, _line_in)
        finally:
            del self._writing[subject]
        if len(self._cached) > CACHED_LINES:
            self._cached.popitem(last=False)

    def stop(self) -> None:
        for task in (*self._writing.values(), *self._answering):
            task.cancel()


def _line_in(words: str) -> str:
    line = clipped(words.strip().strip('"“”„«»*'), limits.FLAVOUR_CHARACTERS)
    if not re.search(r"[^\W\d]{2}.* ", line) or re.search(r"[<>{}`]|://|www\.", line):
        raise ModelError("invalid", "the reply is no plain sentence")
    return line
