"""Draws a sketch from above its front left, in whole numbers alone."""

import math
from collections.abc import Iterable

import numpy as np

from shared.packs.sketches.paints import PAINTS
from shared.packs.sketches.png import encode_png
from shared.packs.sketches.solids import Face, dot

_PIXELS, _SAMPLES, _STEPS = 64, 2, 16
"""To a side; samples to a side of a pixel; and steps between two samples."""
_RIGHT, _DOWN, _EYE, _SUN = (60, 0, -80), (36, -89, 27), (71, 45, 53), (45, 85, 25)
"""Directions, in hundredths."""


def draw_icon(faces: Iterable[Face]) -> bytes:
    triangles, colours = [], []
    for face in (face for face in faces if dot(face.normal, _EYE) > 0):
        normal, rgb = face.normal, PAINTS[face.paint].rgb.to_bytes(3)
        light = 72 + dot(normal, _SUN) * 2 // (5 * math.isqrt(int(dot(normal, normal))))
        for n in range(2, len(face.corners)):
            triangles.append((face.corners[0], face.corners[n - 1], face.corners[n]))
            colours.append((*(min(255, value * light // 100) for value in rgb), 255))
    side = _PIXELS * _SAMPLES
    seen = np.array(triangles, np.int64) @ np.array([_RIGHT, _DOWN, _EYE]).T
    low, high = seen.min(axis=(0, 1)), seen.max(axis=(0, 1))
    seen = (seen - (low + high) // 2) * (side - 4) * _STEPS // (high - low)[:2].max() + side * _STEPS // 2
    samples = np.array([*colours, (0, 0, 0, 0)], np.int64)[_nearest(seen, side)]
    sums = samples.reshape(_PIXELS, _SAMPLES, _PIXELS, _SAMPLES, 4).sum(axis=(1, 3))
    covered = np.maximum(sums[..., 3:] // 255, 1)
    return encode_png(np.concatenate([sums[..., :3] // covered, sums[..., 3:] // _SAMPLES**2], axis=2))


def _nearest(triangles: np.ndarray, side: int) -> np.ndarray:
    """triangles: (N, 3, 3), in steps. For each sample, the one that it shows, or -1."""
    start = triangles[:, :, :2].min(axis=1) // _STEPS
    size = triangles[:, :, :2].max(axis=1) // _STEPS - start + 1
    counts = size.prod(axis=1)
    owner = np.repeat(np.arange(len(triangles)), counts)
    row, column = np.divmod(np.arange(len(owner)) - (counts.cumsum() - counts)[owner], size[owner, 0])
    x, y = start[owner, 0] + column, start[owner, 1] + row
    dx, dy = triangles[owner, :, 0] - x[:, None] * _STEPS, triangles[owner, :, 1] - y[:, None] * _STEPS
    weights = dx[:, [2, 0, 1]] * dy[:, [1, 2, 0]] - dx[:, [1, 2, 0]] * dy[:, [2, 0, 1]]
    hit = (weights >= 0).all(axis=1) & weights.any(axis=1)
    depth = (weights[hit] * triangles[owner[hit], :, 2]).sum(axis=1) // weights[hit].sum(axis=1)
    empty = np.iinfo(np.int64).min
    best = np.full((side, side), empty)
    np.maximum.at(best, (y[hit], x[hit]), depth * len(triangles) + owner[hit])
    return np.where(best == empty, -1, best % len(triangles))
