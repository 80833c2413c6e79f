"""Grows an array that is used as a table."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T", bound=np.generic)


def with_row(table: NDArray[T], row: int) -> NDArray[T]:
    """The table, or a longer copy. Rows that `zeros` made and nobody has touched take no memory."""
    if row < len(table):
        return table
    grown = np.zeros((max(2 * row, 16), *table.shape[1:]), table.dtype)
    grown[: len(table)] = table
    return grown
