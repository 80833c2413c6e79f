"""The cells of each tree shape, as stamps that the kernels press into the land."""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from shared.content.planets import TreeShape
from shared.geometry import Spot
from worldgen.dice import Dice
from worldgen.surface import LEAVES, TREE_REACH, TREE_VARIANTS, TRUNK

_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
_CORNERS = ((1, 1), (-1, 1), (-1, -1), (1, -1))


class _Sketch:
    """A tree in the making. y = 0 is the cell above the ground at its root."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.cells: dict[Spot, int] = {}

    def trunk(self, x: int, z: int, bottom: int, top: int) -> None:
        for y in range(bottom, top):
            self.cells[x, y, z] = TRUNK

    def leaf(self, x: int, y: int, z: int) -> None:
        self.cells.setdefault((x, y, z), LEAVES)

    def layers(self, x: int, y: int, z: int, *radii: float) -> None:
        """Discs of leaves, one above the other from y up."""
        for dy, radius in enumerate(radii):
            for dx, dz in _disc(radius):
                self.leaf(x + dx, y + dy, z + dz)

    def sides(self, count: int) -> list[tuple[int, int]]:
        first = self.dice.integer(0, 3)
        return [_SIDES[(first + n * (2 if count == 2 else 1)) % 4] for n in range(count)]


def _disc(radius: float) -> list[tuple[int, int]]:
    span = range(-int(radius), int(radius) + 1)
    return [(x, z) for x, z in product(span, span) if x * x + z * z <= radius * radius]


def _round(tree: _Sketch, size: int) -> None:
    tall, wide = 5 + size, 2.4 + 0.4 * size
    tree.trunk(0, 0, 0, tall)
    tree.layers(0, tall - 2 - size // 2, 0, wide - 0.9, *[wide] * (2 + size // 2), wide - 0.8, wide - 1.4)


def _conifer(tree: _Sketch, size: int) -> None:
    tiers = 3 + (size + 1) // 2
    tree.trunk(0, 0, 0, 2 + size % 2 + 2 * tiers)
    radii = [radius for tier in range(tiers, 0, -1) for radius in (0.6 + 0.6 * tier, max(1, 0.45 * tier))]
    tree.layers(0, 2 + size % 2, 0, *radii, 0, 0)


def _poplar(tree: _Sketch, size: int) -> None:
    tree.trunk(0, 0, 0, 7 + size)
    tree.layers(0, 2, 0, 1, 1.5, *[2.1] * (2 + size), 1.5, 1.5, 1, 0)


def _umbrella(tree: _Sketch, size: int) -> None:
    fork = 3 + size // 2
    tree.trunk(0, 0, 0, fork)
    for n, (dx, dz) in enumerate(tree.sides(1 + size % 2)):
        top = fork + 3 - n
        tree.trunk(dx, dz, fork - 1, fork + 1)
        tree.trunk(2 * dx, 2 * dz, fork, top)
        tree.layers(2 * dx, top, 2 * dz, 3.7 - n, 2.3 - n)


def _palm(tree: _Sketch, size: int) -> None:
    tall, [(x, z)] = 6 + size, tree.sides(1)
    tree.trunk(0, 0, 0, tall // 2 + 1)
    tree.trunk(x, z, tall // 2, tall)
    tree.layers(x, tall, z, 1.5, 0)
    for (dx, dz), (out, dy) in product(_SIDES, ((2, 0), (3, 0), (3, -1), (4, -1))):
        tree.leaf(x + dx * out, tall + dy, z + dz * out)
    for (dx, dz), dy in product(_CORNERS, (0, -1)):
        tree.leaf(x + 2 * dx, tall + dy, z + 2 * dz)


def _willow(tree: _Sketch, size: int) -> None:
    tall, wide = 5 + size, 3.2 + 0.3 * size
    tree.trunk(0, 0, 0, tall + 1)
    tree.layers(0, tall, 0, wide, wide - 0.9, wide - 2)
    for x, z in sorted(set(_disc(wide)) - set(_disc(wide - 1))):
        for y in range(tall - tree.dice.integer(0, 4), tall):
            tree.leaf(x, y, z)


def _giant(tree: _Sketch, size: int) -> None:
    tall = 13 + 2 * size
    # The trunk is wider than the one cell known to be on the ground, so it starts below that.
    for x, z in product((0, 1), (0, 1)):
        tree.trunk(x, z, -3, tall)
    for x, z in ((-1, 0), (2, 1), (1, -1), (0, 2)):
        tree.trunk(x, z, -3, tree.dice.integer(1, 3))
    tree.layers(0, tall - 1, 0, 4.3, 5.6, 4.7, 2.9)
    for n, (dx, dz) in enumerate(tree.sides(2)):
        y = tall - 5 - 2 * n
        for out in (1, 2, 3):
            tree.trunk(dx * out, dz * out, y, y + 1)
        tree.layers(3 * dx, y + 1, 3 * dz, 2.3, 1.5)


def _bush(tree: _Sketch, size: int) -> None:
    tree.trunk(0, 0, 0, 1)
    tree.layers(0, 0, 0, 1.1 + 0.4 * size, 0.6 + 0.3 * size)


def _mushroom(tree: _Sketch, size: int) -> None:
    tall, wide = 4 + 2 * size, 2.4 + 0.8 * size
    tree.trunk(0, 0, 0, tall)
    tree.layers(0, tall, 0, wide - 0.5, wide - 1.4)
    for x, z in sorted(set(_disc(wide)) - set(_disc(wide - 1.3))):
        tree.leaf(x, tall - 1, z)


def _cactus(tree: _Sketch, size: int) -> None:
    tall = 3 + size
    tree.trunk(0, 0, 0, tall)
    for n, (dx, dz) in enumerate(tree.sides(min(size, 2))):
        tree.trunk(dx, dz, 1 + n, 2 + n)
        tree.trunk(2 * dx, 2 * dz, 1 + n, tall - 1)
    if size % 2:
        tree.leaf(0, tall, 0)


def _snag(tree: _Sketch, size: int) -> None:
    tall = 4 + size
    tree.trunk(0, 0, 0, tall)
    for n, (dx, dz) in enumerate(tree.sides(1 + (size + 1) // 2)):
        y = tall - 2 - n
        tree.trunk(dx, dz, y, y + 1)
        tree.trunk(2 * dx, 2 * dz, y, y + 2)


def _shard(tree: _Sketch, size: int) -> None:
    tall = 3 + 2 * size
    tree.trunk(0, 0, 0, tall)
    tree.leaf(0, tall, 0)
    for x, z in _SIDES + _CORNERS[:size]:
        top = tree.dice.integer(0, tall // (1 + abs(x) + abs(z)))
        tree.trunk(x, z, -2, top)
        tree.leaf(x, top, z)


_SHAPES: dict[TreeShape, Callable[[_Sketch, int], None]] = {
    "round": _round,
    "conifer": _conifer,
    "poplar": _poplar,
    "umbrella": _umbrella,
    "palm": _palm,
    "willow": _willow,
    "giant": _giant,
    "bush": _bush,
    "mushroom": _mushroom,
    "cactus": _cactus,
    "snag": _snag,
    "shard": _shard,
}


@cache
def tree_stamps(shape: TreeShape) -> tuple[NDArray[np.int8], ...]:
    """One stamp for each size of a shape: rows of x, y, z and TRUNK or LEAVES, highest first."""
    stamps = []
    for size in range(TREE_VARIANTS):
        tree = _Sketch(Dice(size, "tree", shape))
        _SHAPES[shape](tree, size)
        assert all(max(abs(x), abs(z)) <= TREE_REACH for x, _, z in tree.cells)
        rows = sorted(((*spot, part) for spot, part in tree.cells.items()), key=lambda row: -row[1])
        stamps.append(np.array(rows, np.int8))
    return tuple(stamps)
