"""Writes a mission at an admin's wish and stores it: the model's if it gives a good one, and else a template's."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from gateway import metrics
from gateway.missions.commission import instructions, plan_in
from gateway.missions.model import LanguageModel, ModelError
from gateway.missions.plans import BadMissionError, read_plan
from gateway.missions.templates import draw_plan
from shared.names import name_key
from shared.protocol.limits import TITLE_CHARACTERS
from shared.settings import Settings
from shared.store.database import Database
from shared.store.own_postings import Brief, load_own, put_own, require_room
from worldgen.chart import Chart


class Written(NamedTuple):
    id: int
    brief: Brief
    why_template: str | None
    """None for the model's."""


class Author:
    def __init__(self, settings: Settings, database: Database, chart: Chart, model: LanguageModel) -> None:
        self._settings, self._database, self._chart, self._model = settings, database, chart, model

    async def write(self, wish: str, seed: int | None = None) -> Written:
        require_room(len(await load_own(self._database)) + 1)  # before the model is paid for it
        brief, why_template = await self._compose(wish, secrets.randbits(64) if seed is None else seed)
        taken = {name_key(each.title) for each in (await load_own(self._database)).values()}
        brief = brief._replace(title=_free_title(brief.title, taken), is_draft=self._settings.llm_level != "auto")
        (put,) = await put_own(self._database, [brief])
        metrics.MISSIONS_WRITTEN.labels("template" if why_template else "model").inc()
        return Written(put.id, brief, why_template)

    async def _compose(self, wish: str, seed: int) -> tuple[Brief, str | None]:
        level, language = self._settings.llm_level, self._settings.mission_language
        why = f"llm_level is {level}"
        if level in ("suggest", "auto"):
            try:
                return await self._model.ask("mission", instructions(language), wish or "Any.", self._read), None
            except ModelError as error:
                why = str(error)
        return read_plan(draw_plan(seed, wish, language), self._chart), why

    def _read(self, words: str) -> Brief:
        try:
            return read_plan(plan_in(words), self._chart)
        except BadMissionError as error:
            raise ModelError("invalid", f"the reply is no mission: {error.problems[0]}") from None


def _free_title(title: str, taken: Collection[str]) -> str:
    free, number = title, 1
    while name_key(free) in taken:
        suffix = f" {(number := number + 1)}"
        free = title[: TITLE_CHARACTERS - len(suffix)].rstrip() + suffix
    return free
