"""The boxes that a vehicle is hit in: its main one, those of its file, and more wherever those leave its hull bare."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shared.geometry import Point
from shared.packs.keys import Values
from shared.packs.meshes import Floats

ORIGIN_HEIGHT = 0.35
"""Above the floor of the main box. It is the format's, and never changes."""
_CELLS, _LEAST_CELL_BLOCKS, _LEAST_HEIGHT = 10, 1.0, 0.2
"""The hull is cut into at most this many cells along its longer side."""
_SAMPLES = 8_000


class Box(NamedTuple):
    """Its middle turns with the hull, and its sides stay along the world's axes."""

    at: Point
    width: float
    height: float
    factor: float = 1.0


def declared_boxes(values: Values) -> list[Box]:
    """The main one first."""
    main = Box((0.0, values["height"] / 2 - ORIGIN_HEIGHT, 0.0), values["width"], values["height"])
    return [main, *(Box(**box) for box in values["boundingbox"])]


def filling_boxes(hull: Floats, declared: Sequence[Box]) -> list[Box]:
    """hull: (triangles, 3, 3). Each cell of a grid seen from above gets one, as high as its bare points reach."""
    if not len(hull):
        return []
    points = _points_on(hull.astype(np.float64))
    corner = points.min(axis=0)[::2]
    side = max(float((points.max(axis=0)[::2] - corner).max()) / (_CELLS - 0.01), _LEAST_CELL_BLOCKS)
    for box in declared:
        points = points[(np.abs(points - box.at) > np.array([box.width, box.height, box.width]) / 2).any(axis=1)]
    cells = ((points[:, ::2] - corner) // side).astype(int) @ (_CELLS, 1)
    boxes = []
    for cell in np.unique(cells):
        low, high = points[cells == cell].min(axis=0), points[cells == cell].max(axis=0)
        (x, y, z), (across, height, along) = ((low + high) / 2).tolist(), (high - low).tolist()
        boxes.append(Box((x, y, z), max(across, along, _LEAST_HEIGHT), max(height, _LEAST_HEIGHT)))
    return boxes


def _points_on(hull: np.ndarray) -> np.ndarray:
    """Its corners, and points spread evenly over its faces, since a wing may be one large triangle."""
    sides = hull[:, 1:] - hull[:, :1]
    areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).cumsum()
    steps = np.arange(_SAMPLES) + 0.5
    faces = np.minimum(areas.searchsorted(steps / _SAMPLES * areas[-1]), len(hull) - 1)
    shares = np.outer(steps, (0.7548776662, 0.5698402910)) % 1  # a sequence that fills a square evenly
    shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
    return np.concatenate([hull.reshape(-1, 3), hull[faces, 0] + np.einsum("nk,nkj->nj", shares, sides[faces])])
