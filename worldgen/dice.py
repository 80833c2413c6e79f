"""Repeatable draws: the same seed and labels give the same numbers in every process, on every machine."""

from collections.abc import Sequence
from typing import TypeVar

import xxhash

T = TypeVar("T")


class Dice:
    """One stream of draws. Each feature takes a stream of its own, so that a new feature moves no old one."""

    def __init__(self, seed: int, *labels: str) -> None:
        self._seed = xxhash.xxh64_intdigest("/".join(labels).encode(), seed)
        self._drawn = 0

    def bits(self, count: int) -> int:
        self._drawn += 1
        return xxhash.xxh64_intdigest(self._drawn.to_bytes(8, "little"), self._seed) >> (64 - count)

    def integer(self, low: int, high: int) -> int:
        """Both ends are included."""
        return low + self.bits(64) % (high - low + 1)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * (self.bits(53) / 2**53)

    def chance(self, probability: float) -> bool:
        return self.between(0, 1) < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def weighted(self, options: Sequence[tuple[T, int]]) -> T:
        """Weights are whole numbers, because Python versions differ in how they sum floats."""
        roll = self.integer(0, sum(weight for _, weight in options) - 1)
        for option, weight in options:
            if (roll := roll - weight) < 0:
                return option
        raise AssertionError("the roll is below the sum of the weights")

    def shuffled(self, options: Sequence[T]) -> list[T]:
        left = list(options)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in options]

    def some(self, options: Sequence[T], least: int) -> list[T]:
        """From `least` (or as many as there are) to all of the options, in their given order."""
        kept = list(options)
        for _ in range(len(kept) - self.integer(min(least, len(kept)), len(kept))):
            del kept[self.integer(0, len(kept) - 1)]
        return kept
