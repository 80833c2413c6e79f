"""The blob: one chunk as a palette and an index per cell, compressed, and addressed by the hash of its bytes."""

import struct
import zlib
from collections.abc import Sequence

import numpy as np
import xxhash
from numpy.typing import NDArray

from shared.cells import Cell
from shared.geometry import SECTION_CELLS

_COUNT = struct.Struct("<H")
_ENTRY = struct.Struct("<HBBii")
_LEVEL = 4
"""A sixth smaller than at 3, for 10 microseconds a chunk. Higher levels gain little."""


def encode_blob(palette: Sequence[Cell], indices: NDArray[np.uint8] | NDArray[np.uint16]) -> bytes:
    """palette: sorted and all in use, so that equal cells give equal bytes. indices: (4096,) in X, Z, Y order."""
    parts = [_COUNT.pack(len(palette)), *(_ENTRY.pack(*cell) for cell in palette)]
    if len(palette) > 1:
        parts.append(indices.astype("u1" if len(palette) <= 256 else "<u2", copy=False).tobytes())
    return zlib.compress(b"".join(parts), _LEVEL)


def decode_blob(blob: bytes) -> tuple[list[Cell], NDArray[np.uint16]]:
    """The palette, and a writable (4096,) array of indices into it."""
    raw = zlib.decompress(blob)
    (count,) = _COUNT.unpack_from(raw)
    end = _COUNT.size + count * _ENTRY.size
    palette = [Cell._make(entry) for entry in _ENTRY.iter_unpack(raw[_COUNT.size : end])]
    if count == 1:
        return palette, np.zeros(SECTION_CELLS, np.uint16)
    return palette, np.frombuffer(raw, "u1" if count <= 256 else "<u2", SECTION_CELLS, end).astype(np.uint16)


def tidy(palette: Sequence[Cell], indices: NDArray[np.uint16]) -> tuple[list[Cell], NDArray[np.uint16]]:
    """The same cells as `encode_blob` wants them. No cell may stand in the palette twice."""
    used = sorted(np.flatnonzero(np.bincount(indices)).tolist(), key=palette.__getitem__)
    renumbered = np.zeros(len(palette), np.uint16)
    renumbered[used] = np.arange(len(used))
    return [palette[index] for index in used], renumbered[indices]


def blob_hash(blob: bytes) -> bytes:
    return xxhash.xxh64_digest(blob)


def split_hashes(hashes: bytes) -> list[bytes]:
    return [hashes[start : start + 8] for start in range(0, len(hashes), 8)]
