"""One column as a client holds it: blobs, with the edits since their announcement laid over them."""

import numpy as np
from numpy.typing import NDArray

from loadtest.client.blobs import AIR_BLOB, chunk_of, height_map
from shared.cells import Cell
from shared.geometry import MIN_SECTION, MIN_Y, SECTION, cell_index
from shared.protocol.state import Edit

SURFACE_SECTIONS = 4
"""A column counts as filled once this many of its top sections are held."""


class HeldColumn:
    __slots__ = ("_edits", "asked", "awaited", "blobs", "ground", "is_filled", "top", "unread")

    def __init__(self, ground: int, top: int) -> None:
        self.ground = ground
        self.top = top
        """As published. What is built higher since then is known from edits alone."""
        self.blobs: dict[int, bytes] = {}
        self.awaited: dict[int, bytes] = {}
        """By section: the hash of a blob that is still to come."""
        self._edits: dict[int, dict[int, Cell]] = {}
        self.unread: list[Edit] = []
        """Edits that are taken in only when somebody looks, which in a fleet is seldom."""
        self.asked = 0
        """A bit for each section that was pulled or announced, from MIN_SECTION up."""
        self.is_filled = False

    def blob(self, section: int) -> bytes | None:
        """What lies under a section's edits, or None if it is not held."""
        blob = self.blobs.get(section)
        if blob is None and section > self.top and section not in self.awaited:
            return AIR_BLOB
        return blob

    def holds_surface(self) -> bool:
        return all(map(self.blobs.__contains__, range(max(self.top + 1 - SURFACE_SECTIONS, MIN_SECTION), self.top + 1)))

    @property
    def edits(self) -> dict[int, dict[int, Cell]]:
        """By section and cell index."""
        if self.unread:
            self.read_edits()
        return self._edits

    def read_edits(self) -> None:
        """An edit to any other section is of no use: it will be in that section's announcement."""
        for edit in self.unread:
            section = edit.y >> 4
            if section in self.blobs or section in self.awaited or section > self.top:
                cell = Cell(edit.block, edit.shape, edit.facing, edit.tint, edit.glow)
                self._edits.setdefault(section, {})[cell_index(edit.x, edit.y, edit.z)] = cell
        self.unread.clear()

    def cell(self, x: int, y: int, z: int) -> Cell | None:
        section, index = y >> 4, cell_index(x, y, z)
        if (blob := self.blob(section)) is None:
            return None
        if section in self.edits and (edited := self.edits[section].get(index)) is not None:
            return edited
        palette, indices = chunk_of(blob)
        return palette[indices.item(index)]

    def cells(self, section: int) -> NDArray[np.int32] | None:
        """(4096, 5): the fields of every cell of a section, or None if it is not held."""
        if (blob := self.blob(section)) is None:
            return None
        palette, indices = chunk_of(blob)
        cells: NDArray[np.int32] = np.array(palette, np.int32).take(indices, axis=0)
        if edits := self.edits.get(section):
            cells[list(edits)] = list(edits.values())
        return cells

    def height(self, x: int, z: int, passable: frozenset[int]) -> tuple[int | None, int]:
        """The y above the highest ground, and its section; or None, and the section that is needed to tell."""
        shaft = (x & 15) << 4 | z & 15
        edits = self.edits
        for section in range(max(self.top, *edits) if edits else self.top, MIN_SECTION - 1, -1):
            if (blob := self.blobs.get(section) or self.blob(section)) is None:
                return None, section
            if section in edits:
                level = _edited_height(blob, edits[section], shaft, passable)
            else:
                level = height_map(blob, passable)[shaft]
            if level:
                return section * SECTION + level, section
        return MIN_Y, MIN_SECTION


def _edited_height(blob: bytes, edits: dict[int, Cell], shaft: int, passable: frozenset[int]) -> int:
    palette, indices = chunk_of(blob)
    first = shaft * SECTION
    under = indices[first : first + SECTION].tolist()
    for y in range(SECTION - 1, -1, -1):
        if (edits.get(first + y) or palette[under[y]]).block not in passable:
            return y + 1
    return 0
