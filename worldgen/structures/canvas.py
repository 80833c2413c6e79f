"""The box of cells that a structure is drawn in. y = 0 is the topmost ground."""

import copy
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from shared.cells import NO_COLOUR
from shared.geometry import Spot
from worldgen.sites import Marker

UNTOUCHED = 0
DOOR_FACING = 16
"""Of a door in a wall that runs along x."""
_TURNED_FACE = (0, 1, 5, 4, 2, 3)
"""Where a quarter turn takes each up face."""


class Part(NamedTuple):
    """A cell, by names in place of ids."""

    block: str
    shape: str = "cube"
    facing: int = 0
    tint: int = NO_COLOUR
    glow: int = NO_COLOUR


AIR = Part("air")


class Frame(NamedTuple):
    """A square of a canvas with coordinates of its own, turned by quarters that each take +z to +x."""

    x: int = 0
    z: int = 0
    side: int = 0
    turns: int = 0
    inset: tuple[int, int] = (0, 0)
    """The x and z of the origin in the square, before it is turned."""

    def spot(self, x: int, y: int, z: int) -> Spot:
        x, z = x + self.inset[0], z + self.inset[1]
        for _ in range(self.turns):
            x, z = z, self.side - 1 - x
        return self.x + x, y, self.z + z

    def turned(self, part: Part) -> Part:
        if part.shape == "cube" and not part.facing:
            return part
        face, turn = divmod(part.facing, 4)
        if face == 0:
            return part._replace(facing=(turn + self.turns) % 4)
        for _ in range(self.turns):
            face = _TURNED_FACE[face]
        return part._replace(facing=4 * face + turn)


class Canvas:
    def __init__(self, size: Spot, sunk: int, fragile: Collection[str]) -> None:
        self.cells = np.zeros((size[0], size[2], sunk + size[1]), np.uint16)
        """(X, Z, Y) numbers of parts, from y = -sunk up."""
        self.sunk, self.fragile = sunk, fragile
        self.parts: dict[Part, int] = {}
        self._frame = Frame()

    def within(self, frame: Frame) -> "Canvas":
        """The same cells, in the frame's coordinates."""
        view = copy.copy(self)
        view._frame = frame
        return view

    def number(self, part: Part) -> int:
        return self.parts.setdefault(part, len(self.parts) + 1)

    def fill(self, part: Part, start: Spot, end: Spot | None = None) -> None:
        """One cell, or the box between two corners."""
        a, b = self._frame.spot(*start), self._frame.spot(*(end or start))
        x, y, z = (
            slice(min(a[n], b[n]) + lift, max(a[n], b[n]) + lift + 1) for n, lift in enumerate((0, self.sunk, 0))
        )
        for span, size in zip((x, z, y), self.cells.shape, strict=True):
            assert 0 <= span.start < span.stop <= size, f"{part} at {a} to {b} is off the canvas"
        self.cells[x, z, y] = self.number(self._frame.turned(part))

    def ring(self, part: Part, start: Spot, end: Spot) -> None:
        """The four upright sides of a box."""
        (x0, y0, z0), (x1, y1, z1) = start, end
        for x, z in ((x0, z1), (x1, z0)):
            self.fill(part, (x0, y0, z0), (x, y1, z))
            self.fill(part, (x1, y0, z1), (x, y1, z))


class Design(NamedTuple):
    """A structure as far as it must be known at once. Its cells wait until `draw` is called, which is once at most."""

    size: Spot
    """From y = 0 up."""
    markers: list[Marker]
    """In the canvas's coordinates. Their containers and terminals need not be drawn."""
    draw: Callable[[Canvas], None]
    sunk: int = 0
    """How far its floor lies below y = 0."""
    model: str = ""
    hull: tuple[tuple[Spot, str], ...] = ()
    """As of a `Site`."""
