"""Writes the beginnings of messages from inside kernels, byte for byte as the codec would. Each returns its end."""

from shared.kernels import inline_kernel, kernel
from world_shard.sim.views import Bytes


@inline_kernel
def _put_marked(data: Bytes, at: int, mark: int, value: int, size: int) -> int:
    data[at] = mark
    for n in range(size):
        data[at + size - n] = value >> 8 * n & 255
    return at + 1 + size


@kernel
def put_int(data: Bytes, at: int, value: int) -> int:
    """value: from -32,768 to 65,535."""
    if -32 <= value < 128:
        return _put_marked(data, at, value & 255, 0, 0)
    if value < 0:
        return _put_marked(data, at, 0xD0, value, 1) if value >= -128 else _put_marked(data, at, 0xD1, value, 2)
    return _put_marked(data, at, 0xCC, value, 1) if value < 256 else _put_marked(data, at, 0xCD, value, 2)


@kernel
def put_bytes_length(data: Bytes, at: int, length: int) -> int:
    return _put_marked(data, at, 0xC4, length, 1) if length < 256 else _put_marked(data, at, 0xC5, length, 2)


@kernel
def put_start(data: Bytes, at: int, tag: int, fields: int, cx: int, cz: int, third: int) -> int:
    """A message's tag, the length of its array, and its first three fields."""
    at = _put_marked(data, put_int(data, at, tag), 0x90 | fields, 0, 0)
    return put_int(data, put_int(data, put_int(data, at, cx), cz), third)
