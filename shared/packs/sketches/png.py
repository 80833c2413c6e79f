"""Writes a PNG with nothing compressed: builds of zlib pack the same data differently, and a pack has one hash."""

import struct
import zlib

import numpy as np

_BLOCK_BYTES, _RGBA, _INDEXED = 0xFFFF, 6, 3


def encode_png(pixels: np.ndarray, palette: np.ndarray | None = None) -> bytes:
    """pixels: (height, width, 4), or (height, width) with a palette of (colours, 4)."""
    height, width = pixels.shape[:2]
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0))).astype(np.uint8).tobytes()
    stream = b"\x78\x01"
    for start in range(0, len(rows), _BLOCK_BYTES):
        block = rows[start : start + _BLOCK_BYTES]
        stream += struct.pack("<?HH", start + len(block) == len(rows), len(block), len(block) ^ 0xFFFF) + block
    chunks = {b"IHDR": struct.pack(">IIBBxxx", width, height, 8, _RGBA if palette is None else _INDEXED)}
    if palette is not None:
        chunks |= {
            b"PLTE": palette[:, :3].astype(np.uint8).tobytes(),
            b"tRNS": palette[:, 3].astype(np.uint8).tobytes(),
        }
    chunks |= {b"IDAT": stream + zlib.adler32(rows).to_bytes(4), b"IEND": b""}
    framed = (
        len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4) for name, data in chunks.items()
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
