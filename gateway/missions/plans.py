"""A mission as an operator or a model gives it, and the one check that it passes on every way in."""

import difflib
import json
import re
from collections.abc import Collection
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from shared.cells import Stack
from shared.content import load_content
from shared.errors import StarshardError
from shared.letters import Goal, GoalKind
from shared.names import is_printable
from shared.protocol import limits
from shared.store.own_postings import Brief
from worldgen.chart import Chart

_SHOWN_CHARACTERS = 40
_CAUSES = {
    "extra_forbidden": "unknown field",
    "missing": "it is missing",
    "model_type": "expected an object in { }",
    "list_type": "expected a list in [ ]",
    "too_short": "give at least one",
    "too_long": f"give at most {limits.MISSION_PARTS}",
}


class BadMissionError(StarshardError):
    """Its message has a line for each problem."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


def quoted(value: object) -> str:
    """Short and printable, whatever it is."""
    text = json.dumps(value, ensure_ascii=not is_printable(str(value)))
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


def as_key(typed: object) -> object:
    """`Iron ore` is `iron_ore`."""
    return "_".join(typed.lower().replace("-", " ").split()) if isinstance(typed, str) else typed


def _as_whole(typed: object) -> object:
    """Not `"1.000"`, which may be one or a thousand."""
    if isinstance(typed, str) and re.fullmatch(r" *[0-9]{1,18} *", typed):
        return int(typed)
    return int(typed) if isinstance(typed, float) and typed.is_integer() else typed


def _as_paragraph(typed: object) -> object:
    if typed is None:
        return ""
    if not isinstance(typed, str):
        return typed
    if not is_printable(text := " ".join(typed.split())):
        raise ValueError("it holds a character that cannot be shown")
    return text


def _require_known(key: str, known: Collection[str], what: str) -> str:
    if key not in known:
        near = difflib.get_close_matches(key, known, 1, 0.75)
        raise ValueError(f"there is no {what} {quoted(key)}" + "".join(f'; did you mean "{each}"?' for each in near))
    return key


def _require_item(key: str) -> str:
    return _require_known(key, load_content().items, "item")


Key = Annotated[str, Field(max_length=64), BeforeValidator(as_key)]
Count = Annotated[int, Field(strict=True, ge=1, le=limits.MISSION_AMOUNT), BeforeValidator(_as_whole)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Objective(_Part):
    kind: Annotated[GoalKind, BeforeValidator(as_key)]
    target: Key = Field(validation_alias=AliasChoices("target", "item"), description="An item, or a world's id.")
    count: Count = 1

    @model_validator(mode="after")
    def _is_possible(self, info: ValidationInfo) -> Self:
        if self.kind != "travel":
            if _require_item(self.target) not in load_content().mined and self.kind == "mine":
                raise ValueError(f'no block yields "{self.target}", so it cannot be mined')
        elif self.count != 1:
            raise ValueError("a journey has the count 1")
        elif isinstance(chart := info.context, Chart) and not chart.is_known(self.target):
            raise ValueError(f"this galaxy has no world with the id {quoted(self.target)}")
        return self


class Reward(_Part):
    item: Annotated[Key, AfterValidator(_require_item)]
    count: Count = Field(1, description="At most one stack.")

    @model_validator(mode="after")
    def _fits_a_slot(self) -> Self:
        if self.count > (stack := load_content().items[self.item].stack):
            raise ValueError(f'"{self.item}" stacks to {stack}; for more, list it again')
        return self


class Plan(_Part):
    """One of the galaxy's own missions. Every player may do it once."""

    title: Annotated[str, Field(min_length=1, max_length=limits.TITLE_CHARACTERS), BeforeValidator(_as_paragraph)]
    text: Annotated[str, Field(max_length=limits.BRIEF_CHARACTERS), BeforeValidator(_as_paragraph)] = ""
    objectives: list[Objective] = Field(min_length=1, max_length=limits.MISSION_PARTS)
    rewards: list[Reward] = Field(min_length=1, max_length=limits.MISSION_PARTS)
    draft: bool = Field(False, description="Players do not see a draft.")

    @field_validator("objectives")
    @classmethod
    def _differ(cls, objectives: list[Objective]) -> list[Objective]:
        aims = [(objective.kind, objective.target) for objective in objectives]
        if twice := [aim for aim in aims if aims.count(aim) > 1]:
            raise ValueError(f'"{" ".join(twice[0])}" is there twice')
        return objectives


def read_plan(given: object, chart: Chart) -> Brief:
    try:
        plan = Plan.model_validate(given, context=chart)
    except ValidationError as error:
        raise BadMissionError(*map(_describe, error.errors())) from None
    goals = tuple(Goal(each.kind, each.target, each.count) for each in plan.objectives)
    return Brief(plan.title, plan.text, goals, tuple(Stack(each.item, each.count) for each in plan.rewards), plan.draft)


def write_plan(brief: Brief) -> dict[str, Any]:
    return {
        "title": brief.title,
        "text": brief.text,
        "objectives": [{"kind": kind, "target": target, "count": count} for kind, target, count in brief.objectives],
        "rewards": [{"item": stack.item, "count": stack.amount} for stack in brief.rewards],
        "draft": brief.is_draft,
    }


def _describe(problem: ErrorDetails) -> str:
    """As in `rewards 2, count: ...`, counting from 1."""
    place = ""
    for part in problem["loc"]:
        if isinstance(part, int):
            place += f" {part + 1}"
        else:
            place += ", " + (part if part.isidentifier() and len(part) < _SHOWN_CHARACTERS else quoted(part))
    if problem["type"] == "value_error":
        cause = problem["msg"].removeprefix("Value error, ")
    elif (cause := _CAUSES.get(problem["type"], "")) == "":
        cause = problem["msg"][0].lower() + problem["msg"][1:]
        cause += "" if isinstance(problem["input"], list | dict) else f", not {quoted(problem['input'])}"
    return f"{place.removeprefix(', ')}: {cause}" if place else cause
