"""What a benchmark is given, and what it gives back."""

import operator
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from cluster.bench.peers import Peers

_HOLDS = {"<=": operator.le, ">=": operator.ge}


@dataclass(frozen=True)
class Setup:
    folder: Path
    """For clusters' data. It is removed afterwards."""
    peers: Peers
    scale: float = 1.0
    duration_s: float | None = None

    @property
    def is_standard(self) -> bool:
        return self.scale == 1 and self.duration_s is None

    def scaled(self, count: int, least: int = 2) -> int:
        return max(round(count * self.scale), least)

    def seconds(self, standard_s: float) -> float:
        return standard_s if self.duration_s is None else self.duration_s


@dataclass(frozen=True)
class Target:
    key: str
    sign: str
    bound: float
    value: float | None
    met: bool | None
    """None if it rests on a peer that could not be run."""


@dataclass
class Result:
    figures: dict[str, Any] = field(default_factory=dict)
    peers: dict[str, Any] = field(default_factory=dict)
    targets: list[Target] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """What makes the figures worthless, such as bots that were lost."""

    def expect(self, key: str, sign: Literal["<=", ">="], bound: float) -> None:
        value = self.figures[key]
        self.targets.append(Target(key, sign, bound, value, value is not None and bool(_HOLDS[sign](value, bound))))

    def expect_ratio(
        self, key: str, ours: float | None, peers: float | None, sign: Literal["<=", ">="], bound: float
    ) -> None:
        self.figures[key] = ours / peers if ours is not None and peers else None
        if peers:
            self.expect(key, sign, bound)
        else:
            self.targets.append(Target(key, sign, bound, None, None))


def tell(news: str) -> None:
    print(news, file=sys.stderr, flush=True)
