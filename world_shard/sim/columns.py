"""One loaded column as of the last commit, which keeps its encoded messages until an edit clears them."""

from shared.cells import AIR, Cell
from shared.protocol import codec, state
from world_shard.sim.slabs import AIR_CHUNK, Packed, Slab, Unpacked


class Column:
    """Loaded without gaps from `top` down to `low`. Above `top` is air."""

    def __init__(self, slab: Slab) -> None:
        self.key, self.ground, self.surface = slab.key, slab.ground, slab.surface
        self.low = slab.first
        self._chunks = slab.chunks
        self._baselines = slab.baselines
        self._opened: dict[int, tuple[Unpacked, Unpacked]] = {}
        """By section: the chunk, and the generated one under it."""
        self._stale: tuple[int, ...] = ()
        self._offers: dict[tuple[int, int], tuple[bytes, list[Packed]]] = {}
        self.unsaved = 0
        """Edits that wait for their commit. They pin the column in memory."""
        self._set_top(slab.first + len(slab.chunks) - 1)

    def __len__(self) -> int:
        return len(self._chunks)

    def _set_top(self, top: int) -> None:
        self.top = top
        self.header = codec.encode(state.Column(*self.key, self.ground, top))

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
            self._set_top(section)
        self._open(section)[0].set(index, cell)
        if section not in self._stale:
            self._stale += (section,)
        self._offers.clear()

    def offer(self, first: int, last: int) -> tuple[bytes, list[Packed]]:
        """The `sections` message for a loaded range, and the chunks that it announces."""
        if (offer := self._offers.get((first, last))) is None:
            for section in self._stale:
                self._chunks[section - self.low] = self._opened[section][0].pack()
            self._stale = ()
            chunks = self._chunks[first - self.low : last + 1 - self.low]
            message = state.Sections(*self.key, first, b"".join([chunk.hash for chunk in chunks]))
            if len(self._offers) >= 4:
                self._offers.clear()
            offer = self._offers[first, last] = codec.encode(message), chunks
        return offer
