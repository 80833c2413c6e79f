"""One loaded column as of the last commit, which keeps its chunks packed until an edit or a look opens them."""

import numpy as np
from numpy.typing import NDArray

from shared.cells import AIR, Cell
from world_shard.sim.slabs import AIR_CHUNK, Packed, Slab, Unpacked


class Column:
    """Loaded without gaps from `top` down to `low`. Above `top` is air."""

    __slots__ = ("_baselines", "_chunks", "_opened", "_opened_baselines", "low", "top", "unsaved")

    def __init__(self, slab: Slab) -> None:
        self.low, self.top = slab.first, slab.first + len(slab.chunks) - 1
        self._chunks = slab.chunks
        self._baselines = slab.baselines
        self._opened: dict[int, tuple[Unpacked, dict[int, Cell]]] = {}
        """By section: what `_chunks` holds, and the cells that have been set since."""
        self._opened_baselines: dict[int, Unpacked] = {}
        self.unsaved = 0
        """Edits that wait for their commit. They pin the column in memory."""

    def __len__(self) -> int:
        return len(self._chunks)

    def extend_down(self, slab: Slab) -> None:
        self.low = slab.first
        self._chunks[:0] = slab.chunks
        self._baselines |= slab.baselines

    def _open(self, section: int) -> tuple[Unpacked, dict[int, Cell]]:
        if (opened := self._opened.get(section)) is None:
            opened = self._opened[section] = Unpacked(self._chunks[section - self.low]), {}
        return opened

    def cell(self, section: int, index: int) -> Cell:
        if section > self.top:
            return AIR
        chunk, edits = self._open(section)
        return edits.get(index) or chunk.get(index)

    def blocks(self, section: int) -> NDArray[np.uint16]:
        """The ids of all its cells. It leaves a closed chunk closed."""
        chunk, edits = self._opened.get(section) or (Unpacked(self._chunks[section - self.low]), {})
        blocks: NDArray[np.uint16] = np.array([cell.block for cell in chunk.palette], np.uint16)[chunk.indices]
        blocks[list(edits)] = [cell.block for cell in edits.values()]
        return blocks

    def generated_cell(self, section: int, index: int) -> Cell:
        if section not in self._baselines:
            return AIR if section > self.top else self._open(section)[0].get(index)
        if section not in self._opened_baselines:
            self._opened_baselines[section] = Unpacked(self._baselines[section])
        return self._opened_baselines[section].get(index)

    def set_cell(self, section: int, index: int, cell: Cell) -> None:
        if section > self.top:
            self._chunks += [AIR_CHUNK] * (section - self.top)
            self.top = section
        self._open(section)[1][index] = cell

    def pack(self, section: int) -> Packed:
        """With its edits, after which it is closed again."""
        packed = self._chunks[section - self.low]
        if (opened := self._opened.pop(section, None)) is not None and opened[1]:
            chunk, edits = opened
            for index, cell in edits.items():
                chunk.set(index, cell)
            self._baselines.setdefault(section, packed)
            self._opened_baselines.pop(section, None)
            packed = self._chunks[section - self.low] = chunk.pack()
        return packed
