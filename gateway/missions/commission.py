"""What a model is told when it is asked for a mission, and how much of its reply is believed."""

import json
from functools import cache
from typing import Any

import msgspec

from gateway.missions.model import LANGUAGES, ModelError, clipped
from gateway.missions.plans import as_key, quoted
from shared.cells import ACCESS_ITEM
from shared.content import load_content
from shared.protocol.limits import BRIEF_CHARACTERS, TITLE_CHARACTERS

MOST_COUNT, MOST_PARTS = 25, 4


class _Objective(msgspec.Struct):
    kind: str
    target: str
    count: float = 1


class _Reward(msgspec.Struct):
    item: str
    count: float = 1


class _Reply(msgspec.Struct):
    title: str
    objectives: list[_Objective]
    rewards: list[_Reward]
    text: str = ""


@cache
def allowed_targets() -> dict[str, list[str]]:
    """By kind of objective."""
    mined, items = load_content().mined, load_content().items
    return {
        "mine": [key for key in allowed_rewards() if key in mined and items[key].category == "material"],
        "collect": allowed_rewards(),
        "deliver": allowed_rewards(),
    }


@cache
def allowed_rewards() -> list[str]:
    """No tools or gear, which would skip their research, and nothing that claims a factory."""
    kinds, items = ("material", "component", "consumable"), load_content().items.values()
    return [item.key for item in items if item.category in kinds and item.key != ACCESS_ITEM]


def instructions(language: str) -> str:
    shape = {
        "title": "...",
        "text": "...",
        "objectives": [{"kind": "mine", "target": "...", "count": 1}],
        "rewards": [{"item": "...", "count": 1}],
    }
    return "\n".join(
        [
            "You write one mission for a block-based space game that is fit for all ages.",
            f"Reply with only a JSON object of this shape: {json.dumps(shape)}",
            f"Write the title (up to {TITLE_CHARACTERS} characters) and the text (up to {BRIEF_CHARACTERS}) in "
            f"{LANGUAGES[language]}. Keep kinds, targets and items exactly as they are listed here.",
            f"Give 1 to {MOST_PARTS} objectives and 1 to {MOST_PARTS} rewards of about equal worth. "
            f"Each count is from 1 to {MOST_COUNT}.",
            *(f'Targets for the kind "{kind}": {", ".join(keys)}' for kind, keys in allowed_targets().items()),
            f"Items for rewards: {', '.join(allowed_rewards())}",
        ]
    )


def plan_in(words: str) -> dict[str, Any]:
    """Anything that is not on the lists spoils all of it. Counts, lists and texts are cut down to size."""
    try:
        # Models like to put a code fence or a sentence around it.
        reply = msgspec.json.decode(words[words.find("{") : words.rfind("}") + 1], type=_Reply, strict=False)
    except msgspec.ValidationError as error:
        raise ModelError("invalid", f"the reply is no mission: {error}") from None
    except (msgspec.DecodeError, RecursionError):
        raise ModelError("invalid", "the reply holds no JSON object") from None
    goals = {(str(as_key(each.kind)), str(as_key(each.target))): each.count for each in reply.objectives}
    rewards = {str(as_key(each.item)): each.count for each in reply.rewards}
    for kind, target in goals:
        if target not in allowed_targets().get(kind, ()):
            raise ModelError("invalid", f"the objective {quoted(f'{kind} {target}')} is not allowed")
    for item in rewards:
        if item not in allowed_rewards():
            raise ModelError("invalid", f"the reward {quoted(item)} is not allowed")
    return {
        "title": clipped(reply.title, TITLE_CHARACTERS),
        "text": clipped(reply.text, BRIEF_CHARACTERS),
        "objectives": [
            {"kind": kind, "target": target, "count": _clamped(count, MOST_COUNT)}
            for (kind, target), count in list(goals.items())[:MOST_PARTS]
        ],
        "rewards": [
            {"item": item, "count": _clamped(count, min(MOST_COUNT, load_content().items[item].stack))}
            for item, count in list(rewards.items())[:MOST_PARTS]
        ],
    }


def _clamped(count: float, most: int) -> int:
    return round(min(count, most)) if count >= 1 else 1
