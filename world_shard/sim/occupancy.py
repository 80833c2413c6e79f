"""What each loaded cell is to a body that meets it, as bit arrays that kernels can read."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MAX_SECTION, MAX_Y, MIN_SECTION, MIN_Y, ColumnKey, Spot, Torus
from shared.kernels import inline_kernel, kernel
from world_shard.sim.tables import with_row

OPEN, PARTIAL, FLUID, SOLID = range(4)
"""A cell's code: air or a plant; a shape, a door or a ladder; a liquid or fire; a solid cube."""
UNLOADED = -1
_NO_CHUNK, _AIR_CHUNK = 0, 1

Grid = NDArray[np.int32]
Bits = NDArray[np.uint16]
Cells = tuple[Grid, Grid, Bits]
T = TypeVar("T", bound=np.generic)


class Occupancy:
    """Two levels of tables lead from a cell to its bit. Row 0 of each means "not loaded"."""

    def __init__(self, torus: Torus) -> None:
        self.column_rows: Grid = np.zeros(torus.columns, np.int32)
        """(cx, cz) -> row of `chunk_rows`. A negative cz counts from the end, as numpy does."""
        self.chunk_rows: Grid = np.zeros((1, MAX_SECTION - MIN_SECTION), np.int32)
        """(column, section - MIN_SECTION) -> row of `bits`."""
        self.bits: Bits = np.zeros((2, 2, 256), np.uint16)
        """(chunk, bit of the code, 16 * x + z) -> one bit for each y."""
        self._free_columns: list[int] = []
        self._free_chunks: list[int] = []

    @property
    def cells(self) -> Cells:
        """For kernels, until the next change."""
        return self.column_rows, self.chunk_rows, self.bits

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

    def mark(self, spot: Spot, code: int) -> None:
        """Set one cell of a loaded chunk."""
        self._own_chunk(*spot)
        _mark(self.cells, *spot, code)

    def mark_all(self, spots: Grid, codes: NDArray[np.uint8]) -> None:
        """spots: (n, 3) of x, y, z in loaded chunks, wrapped."""
        while (first := _mark_all(self.cells, spots, codes)) >= 0:
            self._own_chunk(*spots[first].tolist())

    def _own_chunk(self, x: int, y: int, z: int) -> None:
        if self._chunk_row(x, y >> 4, z) == _AIR_CHUNK:
            self.add_chunks((x >> 4, z >> 4), y >> 4, np.zeros((1, 2, 256), np.uint16))

    def surface(self, x: int, z: int) -> int | None:
        """The y above the highest cell that is not open, or None if that lies in an unloaded chunk."""
        y = surface_under(self.cells, x, MAX_Y - 1, z)
        return None if y < MIN_Y else y

    def _chunk_row(self, x: int, section: int, z: int) -> int:
        return int(self.chunk_rows[self.column_rows[x >> 4, z >> 4], section - MIN_SECTION])


def _doubled(table: NDArray[T], free_rows: list[int]) -> NDArray[T]:
    size = len(table)
    grown = with_row(table, size)
    free_rows += range(len(grown) - 1, size - 1, -1)
    return grown


@inline_kernel
def cell_of(value: float) -> int:
    return int(np.floor(value))


@inline_kernel
def _chunk_of(cells: Cells, x: int, y: int, z: int) -> int:
    column = cells[0][(x >> 4) % cells[0].shape[0], (z >> 4) % cells[0].shape[1]]
    return int(cells[1][column, (y >> 4) - MIN_SECTION])


@inline_kernel
def probe(cells: Cells, x: int, y: int, z: int) -> int:
    """A cell's code, or UNLOADED. x and z need not be wrapped. Below the world all is solid; above it, nothing."""
    if y < MIN_Y:
        return SOLID
    if y >= MAX_Y:
        return OPEN
    chunk, pillar = _chunk_of(cells, x, y, z), (x & 15) << 4 | z & 15
    if chunk == _NO_CHUNK:
        return UNLOADED
    return int(cells[2][chunk, 0, pillar]) >> (y & 15) & 1 | (int(cells[2][chunk, 1, pillar]) >> (y & 15) & 1) << 1


@kernel
def surface_under(cells: Cells, x: int, y: int, z: int) -> int:
    """The y above the first cell from this one down that is not open. Under MIN_Y if an unloaded one comes first."""
    y, pillar = min(y, MAX_Y - 1), (x & 15) << 4 | z & 15
    while y >= MIN_Y:
        chunk = _chunk_of(cells, x, y, z)
        if chunk == _NO_CHUNK:
            return MIN_Y - 1
        word = int(cells[2][chunk, 0, pillar] | cells[2][chunk, 1, pillar])
        for level in range(y & 15 if word else -1, -1, -1):
            if word >> level & 1:
                return (y & ~15) + level + 1
        y = (y & ~15) - 1
    return MIN_Y


@kernel
def _mark(cells: Cells, x: int, y: int, z: int, code: int) -> None:
    chunk, pillar = _chunk_of(cells, x, y, z), (x & 15) << 4 | z & 15
    for plane in range(2):
        others = int(cells[2][chunk, plane, pillar]) & ~(1 << (y & 15))
        cells[2][chunk, plane, pillar] = others | (code >> plane & 1) << (y & 15)


@kernel
def _mark_all(cells: Cells, spots: Grid, codes: NDArray[np.uint8]) -> int:
    """Returns -1, or stops at a spot whose chunk is the shared one of air and returns its index."""
    for n in range(len(spots)):
        x, y, z = int(spots[n, 0]), int(spots[n, 1]), int(spots[n, 2])
        if _chunk_of(cells, x, y, z) == _AIR_CHUNK:
            return n
        _mark(cells, x, y, z, int(codes[n]))
    return -1
