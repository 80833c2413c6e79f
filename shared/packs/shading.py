"""Compiles a model to what a browser draws: one run of triangles for each part, with their normals."""

import math
from collections import defaultdict

import msgpack
import numpy as np

from shared.packs.meshes import Floats, Model, Piece

_NEIGHBOURS = 48
"""A corner is compared with at most this many to each side, among those in its place."""
_SLACK = 1e-4
"""Of a cosine, so that rounding does not decide for faces that meet at just the facet angle."""


def compile_model(model: Model, is_smooth: bool = True) -> bytes:
    parts = defaultdict[str, list[Floats]](list)
    for piece in model:
        parts[piece.part].append(np.concatenate([piece.corners, normals_of(piece, is_smooth)], axis=2))
    columns = {"positions": slice(0, 3), "normals": slice(5, 8), "uvs": slice(3, 5)}
    joined = ((part, np.concatenate(pieces).astype("<f4")) for part, pieces in parts.items())
    packed: bytes = msgpack.packb(
        [{"part": part} | {name: each[:, :, at].tobytes() for name, at in columns.items()} for part, each in joined]
    )
    return packed


def normals_of(piece: Piece, is_smooth: bool = True) -> Floats:
    """(triangles, 3, 3), each of length 1."""
    places = piece.corners[:, :, :3].astype(np.float64)
    faces = _unit(np.cross(places[:, 1] - places[:, 0], places[:, 2] - places[:, 0]), (0.0, 1.0, 0.0))
    normals = flat = np.repeat(faces[:, None], 3, axis=1)
    if is_smooth and piece.normals is not None:
        normals = _unit(piece.normals.astype(np.float64), flat)
    elif is_smooth and piece.facet_degrees:
        normals = _unit(_blended(places, flat.reshape(-1, 3), piece.facet_degrees).reshape(flat.shape), flat)
    return normals.astype(np.float32)


def _blended(places: np.ndarray, flat: np.ndarray, facet_degrees: float) -> np.ndarray:
    """Each face counts by its angle at the corner, so it does not matter how a quad was cut."""
    ahead, behind = (np.roll(places, step, axis=1) - places for step in (-1, 1))
    angles = np.arctan2(np.linalg.norm(np.cross(ahead, behind), axis=2), (ahead * behind).sum(axis=2))
    angles[np.abs(np.cross(ahead[:, 0], behind[:, 0])).max(axis=1) == 0] = 0  # with no area it has no direction
    order = np.lexsort((points := places.reshape(-1, 3)).T)
    points, flat, weighted = points[order], flat[order], (flat * angles.reshape(-1, 1))[order]
    sums, first = weighted.copy(), np.arange(len(order))
    for gap in range(1, _NEIGHBOURS + 1):
        first = first[first + gap < len(order)]
        if not len(first := first[(points[first] == points[first + gap]).all(axis=1)]):
            break
        near = first[(flat[first] * flat[first + gap]).sum(axis=1) >= math.cos(math.radians(facet_degrees)) - _SLACK]
        sums[near] += weighted[near + gap]
        sums[near + gap] += weighted[near]
    return np.asarray(sums[order.argsort()])


def _unit(vectors: np.ndarray, otherwise: np.ndarray | tuple[float, ...]) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.where(lengths > 0, vectors / np.where(lengths > 0, lengths, 1), otherwise)
