"""Which loaded cells block a body and which hold it up, as bit arrays that kernels can read."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MAX_SECTION, MAX_Y, MIN_SECTION, MIN_Y, ColumnKey, Spot, Torus
from shared.kernels import inline_kernel
from world_shard.sim.tables import with_row

BLOCKING, FILLED = 0, 1
"""The two planes of a chunk's bits: solid cubes, and all but air."""
UNLOADED = -1
_NO_CHUNK, _AIR_CHUNK = 0, 1

Grid = NDArray[np.int32]
Bits = NDArray[np.uint16]
T = TypeVar("T", bound=np.generic)


class Occupancy:
    """Two levels of tables lead from a cell to its bit. Row 0 of each means "not loaded"."""

    def __init__(self, torus: Torus) -> None:
        self.column_rows: Grid = np.zeros(torus.columns, np.int32)
        """(cx, cz) -> row of `chunk_rows`. A negative cz counts from the end, as numpy does."""
        self.chunk_rows: Grid = np.zeros((1, MAX_SECTION - MIN_SECTION), np.int32)
        """(column, section - MIN_SECTION) -> row of `bits`."""
        self.bits: Bits = np.zeros((2, 2, 256), np.uint16)
        """(chunk, plane, 16 * x + z) -> one bit for each y."""
        self._free_columns: list[int] = []
        self._free_chunks: list[int] = []

    def add_column(self, key: ColumnKey, top: int) -> None:
        if not self._free_columns:
            self.chunk_rows = _doubled(self.chunk_rows, self._free_columns)
        row = self.column_rows[key] = self._free_columns.pop()
        self.chunk_rows[row, : top + 1 - MIN_SECTION] = _NO_CHUNK
        self.chunk_rows[row, top + 1 - MIN_SECTION :] = _AIR_CHUNK

    def add_chunks(self, key: ColumnKey, first: int, bits: Bits) -> None:
        while len(self._free_chunks) < len(bits):
            self.bits = _doubled(self.bits, self._free_chunks)
        rows = [self._free_chunks.pop() for _ in range(len(bits))]
        self.bits[rows] = bits
        self.chunk_rows[self.column_rows[key], first - MIN_SECTION : first - MIN_SECTION + len(rows)] = rows

    def remove_column(self, key: ColumnKey) -> None:
        row = int(self.column_rows[key])
        self.column_rows[key] = 0
        self._free_columns.append(row)
        self._free_chunks += [chunk for chunk in self.chunk_rows[row].tolist() if chunk > _AIR_CHUNK]

    def mark(self, spot: Spot, blocking: bool, filled: bool) -> None:
        """Set one cell of a loaded chunk."""
        x, y, z = spot
        if self._chunk_row(x, y >> 4, z) == _AIR_CHUNK:
            self.add_chunks((x >> 4, z >> 4), y >> 4, np.zeros((1, 2, 256), np.uint16))
        words = self.bits[self._chunk_row(x, y >> 4, z), :, (x & 15) << 4 | z & 15]
        for plane, value in ((BLOCKING, blocking), (FILLED, filled)):
            words[plane] = int(words[plane]) & ~(1 << (y & 15)) | value << (y & 15)

    def surface(self, x: int, z: int) -> int | None:
        """The y above the highest filled cell of a loaded column, or None if that lies in an unloaded chunk."""
        for section in range(MAX_SECTION - 1, MIN_SECTION - 1, -1):
            row = self._chunk_row(x, section, z)
            if row == _NO_CHUNK:
                return None
            if row != _AIR_CHUNK and (word := int(self.bits[row, FILLED, (x & 15) << 4 | z & 15])):
                return section * 16 + word.bit_length()
        return MIN_Y

    def _chunk_row(self, x: int, section: int, z: int) -> int:
        return int(self.chunk_rows[self.column_rows[x >> 4, z >> 4], section - MIN_SECTION])


def _doubled(table: NDArray[T], free_rows: list[int]) -> NDArray[T]:
    size = len(table)
    grown = with_row(table, size)
    free_rows += range(len(grown) - 1, size - 1, -1)
    return grown


@inline_kernel
def probe(column_rows: Grid, chunk_rows: Grid, bits: Bits, plane: int, x: int, y: int, z: int) -> int:
    """A cell's bit, or UNLOADED. x and z need not be wrapped. Below the world all is solid; above it, nothing."""
    if y < MIN_Y:
        return 1
    if y >= MAX_Y:
        return 0
    column = column_rows[(x >> 4) % column_rows.shape[0], (z >> 4) % column_rows.shape[1]]
    chunk = chunk_rows[column, (y >> 4) - MIN_SECTION]
    if chunk == _NO_CHUNK:
        return UNLOADED
    return int(bits[chunk, plane, (x & 15) << 4 | z & 15]) >> (y & 15) & 1
