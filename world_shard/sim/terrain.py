"""The part of a world's terrain that is in memory: committed columns, under the edits that await their commit."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from shared.cells import Cell
from shared.geometry import MAX_Y, MIN_SECTION, ColumnKey, Spot, Torus, cell_index
from shared.protocol.limits import MAX_RADIUS
from shared.records import Change
from world_shard.sim.columns import Column
from world_shard.sim.occupancy import Occupancy
from world_shard.sim.shelf import TOP, Shelf
from world_shard.sim.slabs import SURFACE_ONLY, Codes, Load, Slab, code_of

_EVICTIONS_AT_ONCE = 1_000


class TerrainCache:
    def __init__(self, torus: Torus, codes: Codes) -> None:
        self._torus = torus
        self.columns: dict[ColumnKey, Column] = {}
        self.occupancy = Occupancy(torus)
        """Includes unsaved edits, so a new block bears weight at once."""
        self.shelf = Shelf()
        self.chunk_count = 0
        self.has_more_to_forget = False
        self.pins = np.zeros(torus.columns, np.int16)
        """(cx, cz): how many ships stand there. They are marked in the occupancy, so the column must stay."""
        self._codes = codes
        self._unsaved: dict[Spot, Change] = {}
        self._wanted: list[dict[ColumnKey, int]] = [{} for _ in range(MAX_RADIUS + 1)]
        """By distance in columns from whoever wants it: the lowest section wanted."""
        self._loading: set[ColumnKey] = set()

    @property
    def backlog(self) -> int:
        return sum(map(len, self._wanted))

    def want(self, key: ColumnKey, distance: int, lowest: int = SURFACE_ONLY) -> None:
        ring = self._wanted[distance]
        ring[key] = min(lowest, ring.get(key, lowest))

    def ensure(self, key: ColumnKey, lowest: int = SURFACE_ONLY) -> bool:
        """Whether a column is loaded that far down. If not, it is wanted before all else."""
        column = self.columns.get(key)
        if column is not None and column.low <= lowest:
            return True
        self.want(key, 0, lowest)
        return False

    def ensure_box(self, low: Spot, high: Spot) -> bool:
        """The same for all cells from one corner to the other, which need not be wrapped."""
        xs, zs = (range(low[axis] >> 4, (high[axis] >> 4) + 1) for axis in (0, 2))
        lowest = max(low[1] >> 4, MIN_SECTION)
        lacking = [(cx, cz) for cx in xs for cz in zs if not self.ensure(self._torus.wrap_column(cx, cz), lowest)]
        return not lacking

    def take_loads(self, most: int) -> list[Load]:
        """The most urgent wants. Each must come back through `install`; until then its column is asked for no more."""
        loads: list[Load] = []
        for ring in self._wanted:
            while ring and len(loads) < most:
                key = next(iter(ring))
                lowest = ring.pop(key)
                column = self.columns.get(key)
                if key not in self._loading and (column is None or lowest < column.low):
                    self._loading.add(key)
                    loads.append(Load(key, lowest, None if column is None else column.low))
        return loads

    def install(self, slab: Slab) -> None:
        self._loading.remove(slab.key)
        if (column := self.columns.get(slab.key)) is not None:
            column.extend_down(slab)
        else:
            column = self.columns[slab.key] = Column(slab)
            self.occupancy.add_column(slab.key, column.top)
            self.shelf.add_column(self._row(slab.key), slab.ground, slab.surface, column.top)
        self.occupancy.add_chunks(slab.key, slab.first, slab.bits)
        self.shelf.put(self._row(slab.key), slab.first, slab.chunks)
        self.chunk_count += len(slab.chunks)

    def _row(self, key: ColumnKey) -> int:
        return self.occupancy.column_rows.item(key)

    def supply(self, key: ColumnKey, lowest: int) -> bool:
        """Have a column's sections shelved from `lowest` up. Returns whether any are at once, being in memory."""
        column, row = self.columns[key], self._row(key)
        if lowest < column.low:
            self.want(key, 1, lowest)
        edited = [n for n in range(max(lowest, column.low), column.top + 1) if self.shelf.is_absent(row, n)]
        for section in edited:
            self.shelf.put(row, section, [column.pack(section)])
        return bool(edited)

    def has(self, spot: Spot) -> bool:
        x, y, z = spot
        return (column := self.columns.get((x >> 4, z >> 4))) is not None and column.low <= y >> 4 and y < MAX_Y

    def cell(self, spot: Spot) -> Cell:
        """Of a loaded chunk, unsaved edits included."""
        if (change := self._unsaved.get(spot)) is not None:
            return change.after
        x, y, z = spot
        return self.columns[x >> 4, z >> 4].cell(y >> 4, cell_index(x, y, z))

    def is_generated(self, spot: Spot) -> bool:
        x, y, z = spot
        return self.cell(spot) == self.columns[x >> 4, z >> 4].generated_cell(y >> 4, cell_index(x, y, z))

    def edit(self, spot: Spot, cell: Cell, player: int | None) -> Change:
        """Change a cell for the simulation. Viewers are sent the old one until `settle`."""
        x, y, z = spot
        column = self.columns[x >> 4, z >> 4]
        generated = column.generated_cell(y >> 4, cell_index(x, y, z))
        before = self.cell(spot)
        change = self._unsaved[spot] = Change(spot, before, cell, cell == generated, player, before == generated)
        column.unsaved += 1
        self.occupancy.mark(spot, code_of(cell, self._codes))
        return change

    def settle(self, changes: Iterable[Change]) -> None:
        """Take in edits that Postgres has committed."""
        for change in changes:
            x, y, z = change.spot
            column, row = self.columns[x >> 4, z >> 4], self._row((x >> 4, z >> 4))
            if y >> 4 > column.top:
                self.chunk_count += (y >> 4) - column.top
                self.shelf.levels[row, TOP] = y >> 4
            column.set_cell(y >> 4, cell_index(x, y, z), change.after)
            self.shelf.withdraw(row, y >> 4)
            column.unsaved -= 1
            if self._unsaved[change.spot] is change:
                del self._unsaved[change.spot]

    def forget(self, watched: NDArray[np.bool_], keep_chunks: int) -> None:
        """Drop the wants for unwatched columns, and the oldest such columns themselves. watched: (cx, cz)."""
        for distance in range(1, len(self._wanted)):
            self._wanted[distance] = {key: low for key, low in self._wanted[distance].items() if watched[key]}
        doomed: list[ColumnKey] = []
        for key, column in self.columns.items():
            if self.chunk_count <= keep_chunks or len(doomed) == _EVICTIONS_AT_ONCE:
                break
            if not (watched[key] or column.unsaved or self.pins[key] or key in self._loading):
                doomed.append(key)
                self.chunk_count -= len(column)
        self.has_more_to_forget = len(doomed) == _EVICTIONS_AT_ONCE
        for key in doomed:
            del self.columns[key]
            self.shelf.remove_column(self._row(key))
            self.occupancy.remove_column(key)
