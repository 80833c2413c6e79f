"""One loaded column as of the last commit, which keeps its chunks packed until an edit or a look opens them."""

from shared.cells import AIR, Cell
from world_shard.sim.slabs import AIR_CHUNK, Packed, Slab, Unpacked


class Column:
    """Loaded without gaps from `top` down to `low`. Above `top` is air."""

    __slots__ = ("_baselines", "_chunks", "_opened", "low", "top", "unsaved")

    def __init__(self, slab: Slab) -> None:
        self.low, self.top = slab.first, slab.first + len(slab.chunks) - 1
        self._chunks = slab.chunks
        self._baselines = slab.baselines
        self._opened: dict[int, tuple[Unpacked, Unpacked]] = {}
        """By section: the chunk, and the generated one under it."""
        self.unsaved = 0
        """Edits that wait for their commit. They pin the column in memory."""

    def __len__(self) -> int:
        return len(self._chunks)

    def extend_down(self, slab: Slab) -> None:
        self.low = slab.first
        self._chunks[:0] = slab.chunks
        self._baselines |= slab.baselines

    def _open(self, section: int) -> tuple[Unpacked, Unpacked]:
        if (opened := self._opened.get(section)) is None:
            packed = self._chunks[section - self.low]
            opened = self._opened[section] = Unpacked(packed), Unpacked(self._baselines.get(section, packed))
        return opened

    def cell(self, section: int, index: int) -> Cell:
        return AIR if section > self.top else self._open(section)[0].get(index)

    def generated_cell(self, section: int, index: int) -> Cell:
        return AIR if section > self.top else self._open(section)[1].get(index)

    def set_cell(self, section: int, index: int, cell: Cell) -> None:
        if section > self.top:
            self._chunks += [AIR_CHUNK] * (section - self.top)
            self.top = section
        self._open(section)[0].set(index, cell)

    def pack(self, section: int) -> Packed:
        return self._opened[section][0].pack() if section in self._opened else self._chunks[section - self.low]
