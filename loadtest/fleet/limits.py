"""Bounds that a load tester sets on a report's figures."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from loadtest.fleet.report import NUMBERS, Report
from shared.errors import StarshardError


class Limit(NamedTuple):
    key: str
    is_most: bool
    bound: float
    must_be_measured: bool = True

    def __str__(self) -> str:
        return f"{self.key}{'<=' if self.is_most else '>='}{self.bound:g}"


DEFAULT_LIMITS = (
    Limit("updates_per_bot_s", False, 9, must_be_measured=False),
    Limit("window_filled", False, 0.95),
    Limit("answer_ms_p99", True, 150, must_be_measured=False),
)


def read_limit(text: str) -> Limit:
    if (found := re.fullmatch(r"\s*(\w+)\s*(<=|>=)\s*(\d+\.?\d*|\.\d+)\s*", text)) is None:
        raise StarshardError(f"{text!r} is not a limit like 'answer_ms_p99<=150' or 'window_filled>=0.95'")
    key, sign, bound = found.groups()
    if key not in NUMBERS:
        hint = get_close_matches(key, NUMBERS, cutoff=0.5) or NUMBERS
        raise StarshardError(f"a report has no figure {key}; try {', '.join(hint)}")
    return Limit(key, sign == "<=", float(bound))


def broken(limits: Sequence[Limit], report: Report) -> list[str]:
    found = []
    for limit in limits:
        if (value := getattr(report, limit.key)) is None:
            if limit.must_be_measured:
                found.append(f"{limit} was not measured")
        elif value > limit.bound if limit.is_most else value < limit.bound:
            found.append(f"{limit} but was {value:.4g}")
    return found
