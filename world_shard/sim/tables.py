"""Grows an array that is used as a table."""

import math
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T", bound=np.generic)
_SMALL_BYTES, _RESERVED_BYTES = 2 << 20, 256 << 20
"""Copying a large table would stall a tick, so it gets room to grow in. Rows that nobody has touched take no memory."""


def with_row(table: NDArray[T], row: int) -> NDArray[T]:
    """The table, or a longer one in its place, whose new rows are zero. It must not be a view of any other array."""
    if row < len(table):
        return table
    rows, room = max(2 * row, 16), table if table.base is None else cast(NDArray[T], table.base)
    if len(room) < rows:
        size_bytes = rows * table.itemsize * math.prod(table.shape[1:])
        spare = max(_RESERVED_BYTES // size_bytes, 1) if size_bytes > _SMALL_BYTES else 1
        room = np.zeros((rows * spare, *table.shape[1:]), table.dtype)
        room[: len(table)] = table
    return room[:rows]
