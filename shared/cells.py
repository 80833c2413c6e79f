"""What fills one cell of a world, and what fills one slot of an inventory."""

from collections.abc import Sequence
from typing import Any, NamedTuple

NO_COLOUR = -1
SHAPES = (
    "cube", "slab", "pyramid", "dome", "sphere", "ramp", "stairs",
    "cone", "cylinder", "panel", "post", "beam", "low_ramp", "quarter_cube",
)  # fmt: skip
CUBE = 0
INVENTORY_SLOTS = 24
MAX_CONTAINER_SLOTS, MAX_HOLD_SLOTS = 54, 108
GLOW_ITEM = "crystal"
"""What a new glow costs, one for each item."""
ACCESS_ITEM = "access_code"
"""What claims a factory."""
DOOR_FACINGS = (16, 8, 20, 12)
"""Of a door, by the turn that it is placed with. A hinged one swings between the first two, or the last two."""
FALLING = 8
"""A liquid's facing is 0 in a source, 1 to 7 as it spreads and thins, and this where it falls."""

_COLOUR_MASK = (1 << 25) - 1


class Cell(NamedTuple):
    block: int
    shape: int = CUBE
    facing: int = 0
    """4 * up face + quarter turns."""
    tint: int = NO_COLOUR
    glow: int = NO_COLOUR

    @property
    def style(self) -> int:
        """All but the block, in 59 bits, as Postgres stores it. A plain cube is 0."""
        return self.shape | self.facing << 4 | (self.tint + 1) << 9 | (self.glow + 1) << 34

    @classmethod
    def styled(cls, block: int, style: int) -> "Cell":
        return cls(block, style & 15, style >> 4 & 31, (style >> 9 & _COLOUR_MASK) - 1, (style >> 34) - 1)


AIR = Cell(0)


class Stack(NamedTuple):
    item: str
    amount: int
    shape: int = CUBE
    tint: int = NO_COLOUR
    glow: int = NO_COLOUR

    def is_like(self, other: "Stack") -> bool:
        """Whether the two may share a slot: variants stack separately."""
        return self.item == other.item and self[2:] == other[2:]


Inventory = tuple[Stack | None, ...]


def read_inventory(slots: Sequence[Any]) -> Inventory:
    return tuple(None if stack is None else Stack(*stack) for stack in slots)
