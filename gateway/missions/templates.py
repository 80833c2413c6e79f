"""Draws a mission without a model, at the rates of the boards' contracts."""

import re
from typing import Any

from gateway.missions.commission import MOST_COUNT
from shared.content import load_content
from worldgen.dice import Dice

_WORDINGS = 3


def draw_plan(seed: int, wish: str, language: str) -> dict[str, Any]:
    """The same seed and wish give the same mission. It is about the items that the wish names, if any contract is."""
    content, dice = load_content(), Dice(seed, "mission")
    texts = content.locales.get(language, content.locales["en"])

    def is_wished(item: str) -> bool:
        names = item, item.replace("_", " "), texts[f"item.{item}"]
        return any(re.search(rf"\b{re.escape(name)}", wish, re.IGNORECASE) for name in names)

    fits = {key: is_wished(each.wants) + is_wished(each.pays) for key, each in content.contracts.items()}
    contract = content.contracts[dice.pick(sorted(key for key, fit in fits.items() if fit == max(fits.values())))]
    kind = dice.pick(("deliver", "mine") if contract.wants in content.mined else ("deliver",))
    paid = min(dice.integer(*contract.pay_count) + 1, content.items[contract.pays].stack)
    wanted = min(paid * contract.rate + dice.integer(0, contract.spread), MOST_COUNT)
    names = texts[f"item.{contract.wants}"], texts[f"item.{contract.pays}"]
    key = f"template.{kind}.{dice.integer(1, _WORDINGS)}"
    return {
        "title": texts[f"{key}.title"].format(*names),
        "text": texts[f"{key}.text"].format(*names),
        "objectives": [{"kind": kind, "target": contract.wants, "count": wanted}],
        "rewards": [{"item": contract.pays, "count": paid}],
    }
