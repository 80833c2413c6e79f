"""A structure in its place, whose cells are laid out when a column first needs them."""

import threading
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shared.cells import SHAPES, Cell
from shared.content.structures import LOOT_BLOCKS
from shared.geometry import MIN_SECTION, SECTION, SECTION_CELLS, ColumnKey, Torus
from shared.records import Delta
from worldgen.recipe import PinnedBlock
from worldgen.sites import Marker, Site
from worldgen.structures.canvas import Canvas, Part
from worldgen.structures.siting import Placed

_UNDER_FLOOR = 2


class Piece(NamedTuple):
    """What a structure has in one column."""

    places: NDArray[np.int64]
    """Each is section * SECTION_CELLS + cell index."""
    blocks: NDArray[np.uint16]
    styles: tuple[Delta, ...]
    top: int
    """The highest section in which it has more than air."""

    def press(self, sections: NDArray[np.uint16], first: int) -> None:
        places = self.places - first * SECTION_CELLS
        inside = (places >= 0) & (places < sections.size)
        sections.reshape(-1)[places[inside]] = self.blocks[inside]


class Structure:
    def __init__(self, placed: Placed, torus: Torus, blocks: Mapping[str, PinnedBlock], ids: Mapping[str, int]) -> None:
        self._placed, self._torus, self._blocks, self._ids = placed, torus, blocks, ids
        self._pieces: dict[ColumnKey, Piece] | None = None
        self._lock = threading.Lock()
        (x, y, z), design = placed.origin, placed.design
        (width, height, depth), below = design.size, design.sunk + _UNDER_FLOOR
        markers = [Marker(m.kind, *torus.wrap_spot(x + m.x, y + m.y, z + m.z), m.detail) for m in design.markers]
        hull = tuple((torus.wrap_spot(x + dx, y + dy, z + dz), block) for (dx, dy, dz), block in design.hull)
        box = (x, y - below, z), (width, height + below, depth)
        self.site = Site(placed.kind, placed.name, *box, tuple(markers), design.model, hull)
        cxs, czs = (range(at // SECTION, (at + size - 1) // SECTION + 1) for at, size in ((x, width), (z, depth)))
        self.columns = [torus.wrap_column(cx, cz) for cx, cz in product(cxs, czs)]

    def piece(self, column: ColumnKey) -> Piece:
        with self._lock:
            if self._pieces is None:
                self._pieces = self._cut(self._draw())
            return self._pieces[column]

    def _draw(self) -> Canvas:
        design = self._placed.design
        canvas = Canvas(design.size, design.sunk, {key for key, block in self._blocks.items() if block.fragile})
        design.draw(canvas)
        for marker in design.markers:
            if marker.kind in ("loot", "terminal"):
                block = LOOT_BLOCKS[marker.detail] if marker.kind == "loot" else "factory_terminal"
                canvas.fill(Part(block), (marker.x, marker.y, marker.z))
        return canvas

    def _cell(self, part: Part) -> Cell:
        own = self._blocks[part.block].shape
        shape = part.shape if own == "cube" else own
        return Cell(self._ids[part.block], SHAPES.index(shape), part.facing * (shape != "cube"), part.tint, part.glow)

    def _cut(self, canvas: Canvas) -> dict[ColumnKey, Piece]:
        palette = [Cell(0), *map(self._cell, canvas.parts)]
        blocks = np.array([cell.block for cell in palette], np.uint16)
        styled = np.array([cell.style != 0 for cell in palette])
        x, z, y = np.nonzero(canvas.cells)
        numbers, origin = canvas.cells[x, z, y], self._placed.origin
        x, y, z = x + origin[0], y + origin[1] - canvas.sunk, z + origin[2]
        places = y // SECTION * SECTION_CELLS + ((x & 15) << 8 | (z & 15) << 4 | y & 15)
        across, deep = self._torus.columns
        pieces = {}
        for cx, cz in self.columns:
            here = ((x // SECTION - cx) % across == 0) & ((z // SECTION - cz) % deep == 0)
            shaped = here & styled[numbers]
            styles = zip(places[shaped].tolist(), numbers[shaped].tolist(), strict=True)
            pieces[cx, cz] = Piece(
                places[here],
                blocks[numbers[here]],
                tuple(Delta(place // SECTION_CELLS, place % SECTION_CELLS, palette[n]) for place, n in styles),
                int((y[here & (blocks[numbers] != 0)] // SECTION).max(initial=MIN_SECTION)),
            )
        return pieces
