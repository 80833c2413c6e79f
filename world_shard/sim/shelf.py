"""What can be announced of the loaded columns, as of the last commit, in arrays that kernels can read."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MIN_SECTION
from world_shard.sim.slabs import Packed
from world_shard.sim.tables import with_row
from world_shard.sim.views import SECTIONS

ABSENT = 0
"""In `numbers`: the section is not loaded, or has been edited since it was packed."""
GROUND, SURFACE, TOP = range(3)
"""Kernels read these, and naming `shared.kernels` here has a change to them compiled."""


class Shelf:
    """A column has the same row here as in the occupancy."""

    def __init__(self) -> None:
        self.levels: NDArray[np.int32] = np.zeros((0, 3), np.int32)
        """(row, GROUND | SURFACE | TOP) -> section."""
        self.numbers: NDArray[np.int32] = np.zeros((0, SECTIONS), np.int32)
        """(row, section - MIN_SECTION) -> index of the two below."""
        self.hashes: NDArray[np.uint64] = np.zeros(0, np.uint64)
        """Their bytes lie in memory as they do on the wire."""
        self.messages: list[bytes] = [b""]
        self.retired: list[int] = []
        """No column has these any more, but a client may yet ask for them."""
        self._free: list[int] = []

    def add_column(self, row: int, ground: int, surface: int, top: int) -> None:
        self.levels, self.numbers = with_row(self.levels, row), with_row(self.numbers, row)
        self.levels[row] = ground, surface, top

    def put(self, row: int, first: int, chunks: Sequence[Packed]) -> None:
        """Fill sections that are absent."""
        for level, (digest, message) in enumerate(chunks, first - MIN_SECTION):
            if not self._free:
                self._free.append(len(self.messages))
                self.hashes = with_row(self.hashes, len(self.messages))
                self.messages.append(b"")
            number = self.numbers[row, level] = self._free.pop()
            self.hashes[number], self.messages[number] = int.from_bytes(digest, "little"), message

    def is_absent(self, row: int, section: int) -> bool:
        return bool(self.numbers.item(row, section - MIN_SECTION) == ABSENT)

    def withdraw(self, row: int, section: int) -> None:
        if (number := self.numbers.item(row, section - MIN_SECTION)) != ABSENT:
            self.retired.append(number)
            self.numbers[row, section - MIN_SECTION] = ABSENT

    def remove_column(self, row: int) -> None:
        self.retired += filter(None, self.numbers[row].tolist())
        self.numbers[row] = ABSENT

    def clear_retired(self, offered: NDArray[np.bool_]) -> None:
        """offered: by number, whether any client has yet to report on it."""
        retired, self.retired = self.retired, []
        for number, is_offered in zip(retired, offered[retired].tolist(), strict=True):
            if is_offered:
                self.retired.append(number)
            else:
                self.messages[number] = b""
                self._free.append(number)
