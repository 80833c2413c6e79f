"""The client's half of terrain streaming for one visit: the sliding window, pulls, and reports on hashes."""

from loadtest.client.blobs import BlobCache, one_copy
from loadtest.client.columns import SURFACE_SECTIONS, HeldColumn
from shared.cells import Cell
from shared.geometry import MAX_Y, MIN_SECTION, MIN_Y, ColumnKey, Spot, Torus, disc
from shared.protocol import state
from shared.protocol.blobs import blob_hash, split_hashes
from shared.protocol.codec import ProtocolError
from shared.protocol.intents import Pull, Report
from shared.protocol.limits import MAX_PULL_RANGES, MAX_UNREPORTED, PULL_DEPTH
from shared.protocol.registry import Intent

_UNREAD_EDITS = 1_000


class Terrain:
    def __init__(self, torus: Torus, passable: frozenset[int], cache: BlobCache, inline: bool, prefetch: bool) -> None:
        """inline: blobs come unasked. prefetch: pull the top sections of each column as it is published."""
        self.torus = torus
        self.columns: dict[ColumnKey, HeldColumn] = {}
        self.window: state.Window | None = None
        self.columns_filled = 0
        """Since the visit began."""
        self._passable, self._cache, self._inline, self._prefetch = passable, cache, inline, prefetch
        self._awaited: dict[bytes, list[tuple[HeldColumn, int]]] = {}
        """By hash that was asked for in this visit: the sections that it was announced for."""
        self._published: list[ColumnKey] = []
        self._ranges: list[tuple[int, int, int, int]] = []
        self._hits: list[bytes] = []
        self._misses: list[bytes] = []
        self.has_requests = False

    def on_window(self, window: state.Window) -> None:
        self.window = window
        across, deep = self.torus.columns
        x_shift, z_shift, limit = across // 2 - window.cx, deep // 2 - window.cz, window.radius**2
        half_across, half_deep = across // 2, deep // 2
        # `Torus.column_offset`, written out: this is a fleet's hottest loop.
        for key in list(self.columns):
            dx, dz = (key[0] + x_shift) % across - half_across, (key[1] + z_shift) % deep - half_deep
            if dx * dx + dz * dz > limit:
                del self.columns[key]

    def on_column(self, column: state.Column) -> None:
        key = column.cx, column.cz
        self.columns[key] = HeldColumn(column.ground, column.top)
        if self._prefetch:
            self._published.append(key)
            self.has_requests = True

    def on_sections(self, sections: state.Sections) -> None:
        # Hashes are owed a report even if their column has gone.
        column = self.columns.get((sections.cx, sections.cz)) or HeldColumn(0, 0)
        column.read_edits()
        digests, awaited = split_hashes(sections.hashes), self._awaited
        column.asked |= (1 << len(digests)) - 1 << sections.first - MIN_SECTION
        column.top = max(column.top, sections.first + len(digests) - 1)
        for section, digest in enumerate(digests, sections.first):
            column.edits.pop(section, None)
            if (blob := self._cache.get(digest)) is not None:
                column.blobs[section] = blob
                column.awaited.pop(section, None)
                self._hits.append(digest)
                continue
            column.blobs.pop(section, None)
            column.awaited[section] = digest
            if digest in awaited:
                awaited[digest].append((column, section))
                self._hits.append(digest)
            else:
                awaited[digest] = [(column, section)]
                self._misses.append(digest)
        self._note_if_filled(column)
        self.has_requests = True

    def on_blob(self, message: state.Blob) -> None:
        digest = message.hash
        if blob_hash(message.data) != digest:
            raise ProtocolError(f"blob {digest.hex()} does not match its hash")
        blob = one_copy(message.data)
        self._cache.put(digest, blob)
        for column, section in self._awaited.pop(digest, ()):
            if column.awaited.get(section) == digest:
                del column.awaited[section]
                column.blobs[section] = blob
                if not column.awaited:
                    self._note_if_filled(column)

    def _note_if_filled(self, column: HeldColumn) -> None:
        if not (column.is_filled or column.awaited) and column.holds_surface():
            column.is_filled = True
            self.columns_filled += 1

    def on_edit(self, edit: state.Edit) -> None:
        if (column := self.columns.get((edit.x >> 4, edit.z >> 4))) is not None:
            column.unread.append(edit)
            if len(column.unread) > _UNREAD_EDITS:
                column.read_edits()

    def pull(self, key: ColumnKey, first: int, last: int) -> None:
        """Ask for sections of a published column, unless that was done before. key: wrapped."""
        if (column := self.columns.get(key)) is None:
            return
        first, last = max(first, MIN_SECTION), min(last, column.top)
        if first <= last and (mask := (1 << last + 1 - first) - 1 << first - MIN_SECTION) & ~column.asked:
            # Deeper sections are given only to a player who is deep too, so they may need asking for again.
            column.asked |= mask & -1 << max(column.ground - PULL_DEPTH - MIN_SECTION, 0)
            self._ranges.append((*key, first, last))
            self.has_requests = True

    def take_requests(self, visit: int) -> list[Intent]:
        """The reports and pulls that have gathered."""
        for key in self._published:
            if (column := self.columns.get(key)) is not None:
                self.pull(key, column.top + 1 - SURFACE_SECTIONS, column.top)
        hits, misses, ranges = self._hits, self._misses, self._ranges
        self._published, self._hits, self._misses, self._ranges, self.has_requests = [], [], [], [], False
        requests: list[Intent] = []
        while (hits or misses) and not self._inline:
            room = MAX_UNREPORTED - min(len(misses), MAX_UNREPORTED)
            requests.append(Report(visit, b"".join(hits[:room]), b"".join(misses[:MAX_UNREPORTED])))
            hits, misses = hits[room:], misses[MAX_UNREPORTED:]
        for start in range(0, len(ranges), MAX_PULL_RANGES):
            requests.append(Pull(visit, tuple(ranges[start : start + MAX_PULL_RANGES])))
        return requests

    def covers(self, key: ColumnKey) -> bool:
        """Whether a column is in the window, published yet or not."""
        if (window := self.window) is None:
            return False
        dx, dz = self.torus.column_offset((window.cx, window.cz), key)
        return dx * dx + dz * dz <= window.radius**2

    @property
    def share_filled(self) -> float:
        if self.window is None:
            return 0.0
        return sum([column.is_filled for column in self.columns.values()]) / len(disc(self.window.radius))

    def cell(self, spot: Spot) -> Cell | None:
        """None if it is not held."""
        x, y, z = self.torus.wrap_spot(*spot)
        column = self.columns.get((x >> 4, z >> 4))
        return column.cell(x, y, z) if column is not None and MIN_Y <= y < MAX_Y else None

    def height(self, x: int, z: int) -> int | None:
        """The y at which one stands on the highest ground here. If that cannot be told yet, it pulls what it takes."""
        key = x >> 4, z >> 4
        if (column := self.columns.get(key) or self.columns.get(key := self.torus.wrap_column(*key))) is None:
            return None
        height, section = column.height(x, z, self._passable)
        if height is None:
            self.pull(key, min(section, column.ground), section)
        return height
