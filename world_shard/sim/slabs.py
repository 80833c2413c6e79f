"""Makes a run of a column's chunks from the generator and the stored deltas. This runs outside the tick."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from shared.cells import AIR, CUBE, Cell
from shared.geometry import MAX_SECTION, MIN_SECTION, SECTION_CELLS, ColumnKey
from shared.kernels import thread_kernel
from shared.protocol import codec, state
from shared.protocol.blobs import blob_hash, decode_blob, encode_blob, tidy
from shared.records import Delta
from world_shard.sim.occupancy import PARTIAL, SOLID, Bits

SURFACE_SECTIONS = 4
"""At least this many of a column's top sections count as its surface."""
SURFACE_ONLY = MAX_SECTION
Codes = NDArray[np.uint8]
"""By block id, what a cube of it is to the occupancy."""


class Plan(Protocol):
    @property
    def ground(self) -> int: ...
    @property
    def top(self) -> int: ...


P = TypeVar("P", bound=Plan)


class Generator(Protocol[P]):
    def plan(self, cx: int, cz: int) -> P: ...
    def sections(self, plan: P, first: int, count: int) -> NDArray[np.uint16]: ...
    def styles(self, plan: P) -> Sequence[Delta]: ...


class Packed(NamedTuple):
    """A chunk as every viewer gets it."""

    hash: bytes
    message: bytes
    """Its encoded `blob`."""


class Unpacked:
    """A chunk whose cells can be read and changed."""

    __slots__ = ("_numbers", "indices", "palette")

    def __init__(self, packed: Packed) -> None:
        (blob,) = codec.decode_trusted(packed.message)
        assert isinstance(blob, state.Blob)
        self._take(*decode_blob(blob.data))

    def _take(self, palette: list[Cell], indices: NDArray[np.uint16]) -> None:
        self.palette, self.indices = palette, indices
        self._numbers = {cell: number for number, cell in enumerate(palette)}

    def get(self, index: int) -> Cell:
        return self.palette[self.indices.item(index)]

    def set(self, index: int, cell: Cell) -> None:
        if cell not in self._numbers:
            if len(self.palette) >= 2 * SECTION_CELLS:
                self._take(*tidy(self.palette, self.indices))
            self._numbers[cell] = len(self.palette)
            self.palette.append(cell)
        self.indices[index] = self._numbers[cell]

    def pack(self) -> Packed:
        return _pack(*tidy(self.palette, self.indices))


class Load(NamedTuple):
    key: ColumnKey
    lowest: int
    """The lowest section wanted, or SURFACE_ONLY."""
    below: int | None
    """For a column that is loaded from the top down to this section; None for a new one."""


class Slab(NamedTuple):
    key: ColumnKey
    ground: int
    surface: int
    """The lowest section of the column's surface."""
    first: int
    chunks: list[Packed]
    baselines: dict[int, Packed]
    """By section, the generated chunk under each one that has deltas."""
    bits: Bits


def build_slab(generator: Generator[P], codes: Codes, load: Load, deltas: Sequence[Delta]) -> Slab:
    plan = generator.plan(*load.key)
    surface = max(MIN_SECTION, min(plan.ground, plan.top + 1 - SURFACE_SECTIONS))
    first = max(MIN_SECTION, min(load.lowest, surface))
    end = max([plan.top, *(delta.section for delta in deltas)]) + 1 if load.below is None else load.below

    blocks = generator.sections(plan, first, end - first).reshape(-1, SECTION_CELLS)
    palettes, sizes, indices = _make_palettes(blocks)
    chunks = [
        _pack([Cell(block) for block in palettes[n, :size].tolist()], indices[n])
        if size > 1
        else _uniform(blocks.item(n, 0))
        for n, size in enumerate(sizes.tolist())
    ]
    slab = Slab(load.key, plan.ground, surface, first, chunks, {}, _make_bits(blocks, codes))
    _lay_over(slab, generator.styles(plan), codes)
    slab.baselines.update(_lay_over(slab, deltas, codes))
    return slab


def _lay_over(slab: Slab, deltas: Sequence[Delta], codes: Codes) -> dict[int, Packed]:
    """Returns the chunks that it has replaced, by section."""
    by_section: dict[int, list[Delta]] = defaultdict(list)
    for delta in deltas:
        by_section[delta.section].append(delta)
    replaced = {n: slab.chunks[n - slab.first] for n in by_section if 0 <= n - slab.first < len(slab.chunks)}
    for section, packed in replaced.items():
        chunk = Unpacked(packed)
        for delta in by_section[section]:
            chunk.set(delta.cell_index, delta.cell)
        slab.chunks[section - slab.first] = chunk.pack()
        by_index = np.array([code_of(cell, codes) for cell in chunk.palette], np.uint8)
        slab.bits[section - slab.first] = _make_bits(chunk.indices.reshape(1, -1), by_index)[0]
    return replaced


def code_of(cell: Cell, codes: Codes) -> int:
    """Only whole cubes stop a move on the server, since a body may share a cell with any other shape."""
    code: int = codes.item(cell.block)
    return PARTIAL if code == SOLID and cell.shape != CUBE else code


def _pack(palette: Sequence[Cell], indices: NDArray[np.uint16]) -> Packed:
    blob = encode_blob(palette, indices)
    digest = blob_hash(blob)
    return Packed(digest, codec.encode(state.Blob(digest, blob)))


@lru_cache(maxsize=1024)
def _uniform(block: int) -> Packed:
    return _pack([Cell(block)], np.zeros(0, np.uint16))


AIR_CHUNK = _uniform(AIR.block)


@thread_kernel
def _make_palettes(blocks: NDArray[np.uint16]) -> tuple[NDArray[np.uint16], NDArray[np.int64], NDArray[np.uint16]]:
    """blocks: (chunks, 4096) ids. Returns each chunk's sorted ids, how many those are, and an index for each cell."""
    palettes = np.empty_like(blocks)
    indices = np.empty_like(blocks)
    sizes = np.zeros(len(blocks), np.int64)
    numbers = np.empty(int(blocks.max()) + 1, np.uint16)
    for chunk in range(len(blocks)):
        numbers[:] = 0
        for cell in range(SECTION_CELLS):
            numbers[blocks[chunk, cell]] = 1
        for block in range(len(numbers)):
            if numbers[block]:
                numbers[block] = sizes[chunk]
                palettes[chunk, sizes[chunk]] = block
                sizes[chunk] += 1
        for cell in range(SECTION_CELLS):
            indices[chunk, cell] = numbers[blocks[chunk, cell]]
    return palettes, sizes, indices


@thread_kernel
def _make_bits(blocks: NDArray[np.uint16], codes: Codes) -> Bits:
    """blocks: (chunks, 4096) ids in X, Z, Y order. Returns (chunks, 2, 256) as `Occupancy` holds them."""
    bits = np.empty((len(blocks), 2, 256), np.uint16)
    for chunk in range(len(blocks)):
        for pillar in range(256):
            low = high = 0
            for y in range(16):
                code = int(codes[blocks[chunk, pillar * 16 + y]])
                low |= (code & 1) << y
                high |= (code >> 1) << y
            bits[chunk, 0, pillar], bits[chunk, 1, pillar] = low, high
    return bits
