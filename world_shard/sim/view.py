"""What one client holds of the terrain, is still owed, and has yet to report on."""

from dataclasses import dataclass, field

from shared.geometry import ColumnKey
from shared.protocol.blobs import split_hashes
from world_shard.sim.slabs import Packed

UNPUBLISHED = -1


@dataclass(slots=True)
class View:
    radius: int
    mode: str
    centre: ColumnKey | None = None
    section: int = 0
    held: dict[ColumnKey, int] = field(default_factory=dict)
    """Each column of the window: a bit for every section that was announced, or UNPUBLISHED."""
    owed: dict[ColumnKey, int] = field(default_factory=dict)
    """The sections that are wanted of columns in the window, most urgent first."""
    unreported: int = 0
    _offered: dict[bytes, tuple[bytes, int]] = field(default_factory=dict)
    """By hash: its `blob` message, and how many announcements of it are unreported."""

    def hold(self, chunks: list[Packed]) -> None:
        """Keep announced blobs, which an edit or an eviction would otherwise take away before they are asked for."""
        offered = self._offered
        for digest, message in chunks:
            offered[digest] = (message, offered[digest][1] + 1 if digest in offered else 1)
        self.unreported += len(chunks)

    def release(self, hashes: bytes) -> list[bytes]:
        """The `blob` messages of reported hashes. One that was never announced has none."""
        offered, messages = self._offered, []
        for digest in split_hashes(hashes):
            if (held := offered.pop(digest, None)) is not None:
                messages.append(held[0])
                if held[1] > 1:
                    offered[digest] = (held[0], held[1] - 1)
        self.unreported -= len(messages)
        return messages
