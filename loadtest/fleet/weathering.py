"""Tells the changes that a world makes by itself from those that only a lost edit explains."""

import numpy as np

from loadtest.client.blobs import chunk_of
from loadtest.client.catalogue import Catalogue
from loadtest.client.columns import HeldColumn
from shared.cells import AIR, Cell
from shared.geometry import Spot


def is_fleeting(cell: Cell, catalogue: Catalogue) -> bool:
    """A stream, fire, a plant or a capsule: each comes and goes with nobody mining or placing it."""
    return cell.block in catalogue.fleeting and not (catalogue.blocks[cell.block].liquid and cell.facing == 0)


def is_kept(left: Cell, column: HeldColumn, spot: Spot, catalogue: Catalogue) -> bool:
    """Whether a column shows what a bot left at a spot, or what may have become of that since."""
    if (shown := column.cell(*spot)) == left or shown is None:
        return shown == left
    block, is_vacant = catalogue.blocks[left.block], shown == AIR or is_fleeting(shown, catalogue)
    if left == AIR:
        return is_vacant
    if block.hosts and shown != AIR:
        return is_vacant
    is_burnt = is_vacant or shown.block == catalogue.block_ids["ash"]
    return block.flammable and is_burnt and _is_scorched(column, spot[1] >> 4, catalogue)


def _is_scorched(column: HeldColumn, section: int, catalogue: Catalogue) -> bool:
    cells = [*chunk_of(column.blob(section) or b"").palette, *column.edits.get(section, {}).values()]
    return any((block := catalogue.blocks[cell.block]).heat or block.key == "ash" for cell in cells)


def is_same_section(one: HeldColumn, other: HeldColumn, section: int, catalogue: Catalogue) -> bool:
    """But for what is fleeting in either, since they were not seen at the same moment."""
    if one.blob(section) == other.blob(section) and one.edits.get(section) == other.edits.get(section):
        return True
    cells, other_cells = one.cells(section), other.cells(section)
    if cells is None or other_cells is None:
        return False
    unlike = np.flatnonzero((cells != other_cells).any(axis=1))
    pairs = zip(cells[unlike].tolist(), other_cells[unlike].tolist(), strict=True)
    return all(any(is_fleeting(Cell(*fields), catalogue) for fields in pair) for pair in pairs)
