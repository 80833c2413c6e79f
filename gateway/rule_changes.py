"""Checks the rules of play as an operator gives them, through the admin API or in chat."""

import re
from typing import Any, get_args

from pydantic import ConfigDict, field_validator

from shared.content import load_content
from shared.content.presets import NO_STORY, PlayRules
from shared.names import is_printable
from shared.packs.goods import RIG


def _without_defaults(schema: dict[str, Any]) -> None:
    for rule in schema["properties"].values():
        del rule["default"]


RULE_CHOICES = {
    name: choices for name, rule in PlayRules.model_fields.items() if (choices := get_args(rule.annotation))
} | {"story": (*load_content().stories, NO_STORY)}
NO_VEHICLES = "none"


class RuleChanges(PlayRules):
    """What is left out stays as it is."""

    model_config = ConfigDict(strict=False, json_schema_extra=_without_defaults)

    @field_validator("story")
    @classmethod
    def _is_told(cls, story: str) -> str:
        if story not in RULE_CHOICES["story"]:
            raise ValueError(f"it is one of {', '.join(RULE_CHOICES['story'])}")
        return story

    @field_validator("disabled_vehicles")
    @classmethod
    def _as_ids(cls, typed: str) -> str:
        ids = [each for given in re.split(r"[,;\r\n]", typed.lower()) if (each := given.strip().removeprefix(RIG))]
        if not all(map(is_printable, ids)):
            raise ValueError("give ids of vehicles, with commas between them")
        return "" if ids == [NO_VEHICLES] else ",".join(dict.fromkeys(ids))
