"""Blobs as a client keeps them: in a bounded cache, and decoded only when somebody looks inside."""

from collections import OrderedDict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shared.cells import AIR, Cell
from shared.geometry import SECTION, SECTION_CELLS
from shared.protocol.blobs import decode_blob, encode_blob

AIR_BLOB = encode_blob([AIR], np.zeros(SECTION_CELLS, np.uint8))
_LEVELS = np.arange(1, SECTION + 1, dtype=np.uint8)


class BlobCache:
    """Blobs by hash; the least recently used goes first. Pass one to `connect` again to start warm."""

    def __init__(self, capacity: int = 16_384) -> None:
        self._capacity = capacity
        self._blobs: OrderedDict[bytes, bytes] = OrderedDict()

    def __len__(self) -> int:
        return len(self._blobs)

    def get(self, digest: bytes) -> bytes | None:
        if (blob := self._blobs.get(digest)) is not None:
            self._blobs.move_to_end(digest)
        return blob

    def put(self, digest: bytes, blob: bytes) -> None:
        self._blobs[digest] = blob
        if len(self._blobs) > self._capacity:
            self._blobs.popitem(last=False)


class Chunk(NamedTuple):
    palette: list[Cell]
    indices: NDArray[np.uint16]
    """(4096,) in X, Z, Y order. Shared, so read-only."""


# The three below are memoised for the whole process, so a thousand bots on one hill store and decode it once.


@lru_cache(maxsize=65_536)
def one_copy(data: bytes) -> bytes:
    return data


@lru_cache(maxsize=4_096)
def chunk_of(blob: bytes) -> Chunk:
    palette, indices = decode_blob(blob)
    indices.flags.writeable = False
    return Chunk(palette, indices)


@lru_cache(maxsize=65_536)
def height_map(blob: bytes, passable: frozenset[int]) -> bytes:
    """For each 16 * x + z: the height above the chunk's floor of its highest ground, or 0 if it has none."""
    palette, indices = chunk_of(blob)
    is_ground = np.array([cell.block not in passable for cell in palette])
    heights: bytes = (is_ground.take(indices).reshape(-1, SECTION) * _LEVELS).max(axis=1).tobytes()
    return heights
