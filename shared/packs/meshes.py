"""A model as triangles, whichever format it came in."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shared.packs.findings import Findings, quoted
from shared.packs.lines import split_lines

MAX_MODEL_BYTES, MAX_TRIANGLES = 32 << 20, 500_000
TOO_MANY_TRIANGLES = f"it has more than {MAX_TRIANGLES:,} triangles, so the model is left out"
_LARGEST = 1e7
Floats = NDArray[np.float32]
Corner = tuple[float, ...]


class Piece(NamedTuple):
    part: str
    """In lower case and without its `$`. It is empty for what comes before the first part."""
    corners: Floats
    """(triangles, 3, 5): x, y, z in blocks, and u, v from the picture's top left. Fronts run counter-clockwise."""
    facet_degrees: float = 0.0
    """Faces that meet at less are shaded as one."""
    normals: Floats | None = None
    """(triangles, 3, 3), if the file has them."""


Model = Sequence[Piece]


def hull_of(model: Model) -> Floats:
    """(triangles, 3, 3)."""
    pieces = [piece for piece in model if piece.part == "body"] or model
    return np.concatenate([np.empty((0, 3, 3), np.float32), *(piece.corners[:, :, :3] for piece in pieces)])


def lines_of(data: bytes, findings: Findings) -> list[str] | None:
    """Names are often Shift-JIS, and only their ASCII matters."""
    if len(data) > MAX_MODEL_BYTES:
        findings.report(None, f"it has {len(data):,} bytes, and at most {MAX_MODEL_BYTES:,} are read")
        return None
    return split_lines(data.removeprefix(b"\xef\xbb\xbf").decode("latin-1"))


def numbers_of(words: Sequence[str], least: int) -> tuple[float, ...]:
    """Raises `ValueError`."""
    try:
        numbers = tuple(map(float, words))
    except ValueError:
        numbers = (math.nan,)
    if len(numbers) < least or not all(abs(number) < _LARGEST for number in numbers):
        raise ValueError(f"{quoted(' '.join(words[:9]))} is not {least} numbers")
    return numbers


def as_triangles(corners: Sequence[Corner], width: int) -> Floats:
    return np.array(corners, np.float32).reshape(-1, 3, width)
