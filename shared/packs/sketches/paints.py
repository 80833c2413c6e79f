"""The one texture of all sketches, which has a square for each paint."""

from typing import NamedTuple

import numpy as np

from shared.packs.sketches.png import encode_png
from shared.packs.sketches.solids import PER_BLOCK, Face


class Paint(NamedTuple):
    rgb: int
    pattern: str = "plain"
    alpha: int = 255


PAINTS = {
    "white": Paint(0xE2E0D6, "panels"),
    "orange": Paint(0xE8802A, "panels"),
    "teal": Paint(0x3F8F8C, "panels"),
    "olive": Paint(0x6E8050, "panels"),
    "sand": Paint(0xD2AE62, "panels"),
    "slate": Paint(0x56627A, "panels"),
    "steel": Paint(0xA2AAB4),
    "dark": Paint(0x3C424E),
    "black": Paint(0x23252B),
    "red": Paint(0xC8443A),
    "glow": Paint(0x7FE9F5),
    "lamp": Paint(0xFFF0B8),
    "glass": Paint(0x58B4DC, alpha=130),
    "ribs": Paint(0x3F78B4, "ribs"),
    "vent": Paint(0x5A616C, "slats"),
    "hazard": Paint(0xF0BE34, "stripes"),
}
_SIDE, _SQUARE, _MARGIN = 4, 128, 16
"""Squares to a side, and pixels. The margin keeps a neighbour's colour out of the smaller mipmaps."""
_PIXELS_PER_BLOCK, _PERIOD = 16, 32
_SHADES = 100, 98, 102, 95, 84, 110, 62, 22
"""In hundredths. The first three are the grain."""


def texture() -> bytes:
    y, x = np.indices((_SQUARE, _SQUARE)) % _PERIOD
    grain = (x * x * 7 + y * y * 13 + x * y * 5 + x) % 11 % 3
    along = (x + y // 16 * 12) % _PERIOD
    is_seam, is_rivet = (along == 0) | (y % 16 == 5), np.isin(along, (2, 30)) & np.isin(y % 16, (3, 7))
    patterns = {
        "plain": grain,
        "panels": np.select([is_seam, is_rivet, y % 16 == 6], [4, 4, 5], grain),
        "ribs": np.select([x % 4 == 0, x % 4 == 1], [4, 5], grain),
        "slats": np.where(y % 2, 6, 5),
        "stripes": np.where((x + y) % 8 < 4, 7, grain),
    }
    squares = [patterns[paint.pattern] + n * len(_SHADES) for n, paint in enumerate(PAINTS.values())]
    palette = [
        (*(min(255, value * shade // 100) for value in paint.rgb.to_bytes(3)), paint.alpha)
        for paint in PAINTS.values()
        for shade in _SHADES
    ]
    return encode_png(np.block([squares[n : n + _SIDE] for n in range(0, len(squares), _SIDE)]), np.array(palette))


def places_in_texture(face: Face) -> list[tuple[float, float]]:
    """From the top left, 0 to 1. A face is seen along its nearest axis, so a pattern runs on over its neighbours."""
    sizes = list(map(abs, face.normal))
    axes = ((2, 1), (2, 0), (0, 1))[sizes.index(max(sizes))]
    row, column = divmod(list(PAINTS).index(face.paint), _SIDE)
    found = []
    for axis, square in zip(axes, (column, row), strict=True):
        pixels = [-corner[axis] * _PIXELS_PER_BLOCK / PER_BLOCK for corner in face.corners]
        start = min(pixels) - min(pixels) % _PERIOD
        squeeze = min(1, (_SQUARE - 2 * _MARGIN) / max(max(pixels) - start, 1))
        found.append([(square * _SQUARE + _MARGIN + (at - start) * squeeze) / (_SIDE * _SQUARE) for at in pixels])
    return list(zip(found[0], found[1], strict=True))
