"""Reads a length of time as people type it."""

import re

_UNITS_S = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_SPAN = r"(\d+(?:\.\d+)?) *([smhdw]) *"


def duration_s(typed: str) -> float | None:
    text = typed.strip().lower()
    if not re.fullmatch(f"(?:{_SPAN})+", text):
        return None
    return sum(float(number) * _UNITS_S[unit] for number, unit in re.findall(_SPAN, text))
