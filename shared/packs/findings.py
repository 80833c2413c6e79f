"""What is wrong with a pack's files, short of refusing it."""

from collections import Counter
from typing import NamedTuple

from shared.errors import StarshardError

PROBLEMS_PER_FILE = 50
_QUOTED_CHARACTERS = 40


class PackError(StarshardError):
    """The pack as a whole is refused."""


class Problem(NamedTuple):
    file: str
    line: int | None
    """From 1. None if it concerns the whole file."""
    message: str


class Findings:
    """Of one file."""

    def __init__(self, file: str = "") -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.unknown_keys = Counter[str]()

    def report(self, line: int | None, message: str) -> None:
        if line is None or len(self.problems) < PROBLEMS_PER_FILE:
            self.problems.append(Problem(self.file, line, message))
        elif len(self.problems) == PROBLEMS_PER_FILE:
            self.problems.append(Problem(self.file, line, "there are more problems from here on"))


def quoted(text: str) -> str:
    """Short, and with nothing in it that a terminal would act on."""
    return repr(text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…")
