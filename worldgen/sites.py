"""Where a body's structures stand, and what happens at which of their cells."""

from typing import Literal, NamedTuple

from shared.geometry import Spot

SiteKind = Literal["settlement", "ruined_settlement", "wreck", "vault", "ruin", "chest", "factory", "core"]


class Marker(NamedTuple):
    """For a vendor or resident, the cell of air where the feet stand. Otherwise the cell of the block."""

    kind: Literal["vendor", "resident", "loot", "terminal", "core"]
    x: int
    y: int
    z: int
    detail: str = ""
    """A vendor's theme, or the key of a loot table."""


class Site(NamedTuple):
    kind: SiteKind
    name: str
    """Only settlements have one."""
    corner: Spot
    """The lowest x, y and z, wrapped. The site may reach across a seam from there."""
    size: Spot
    """All that is built, and 2 blocks under its floor."""
    markers: tuple[Marker, ...]
    model: str = ""
    hull: tuple[tuple[Spot, str], ...] = ()
    """Of a wreck: the type of ship that it was, and the block that belongs in each cell."""
