"""The fields of a ship."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from shared.cells import AIR, MAX_CONTAINER_SLOTS, NO_COLOUR, SHAPES, Cell
from shared.content.definitions import Block
from shared.content.fields import Amount, Colour, Definition, Entry, Key, Shape
from shared.geometry import Spot

OUTSIDE, CABIN = " ", "."
MAX_SIDE = 15
"""It must fit on a pad."""


class ShipPart(Definition):
    block: Key
    shape: Shape = "cube"
    turn: int = Field(0, ge=0, le=3)
    tint: Colour | None = None


Row = Annotated[str, Field(min_length=1, max_length=MAX_SIDE)]
Layer = Annotated[tuple[Row, ...], Field(min_length=1, max_length=MAX_SIDE)]


class Ship(Entry):
    hold: int = Field(ge=1, le=MAX_CONTAINER_SLOTS)
    legend: dict[Annotated[str, Field(pattern=r"^[^ .]$")], ShipPart]
    layers: tuple[Layer, ...] = Field(min_length=1, max_length=MAX_SIDE)
    """From the bottom up. Rows follow each other along z, and their letters along x."""
    hull: int = Field(100, ge=1, le=10_000)
    shield: int = Field(0, ge=0, le=10_000)
    speed: float = Field(1, ge=0.3, le=2)
    handling: float = Field(1, ge=0.3, le=3)
    modules: tuple[Key, ...] = ()
    blueprint: Key | None = None
    cost: tuple[Amount, ...] = Field((), max_length=8)
    """With none it cannot be built."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({(len(layer), len(row)) for layer in self.layers for row in layer}) > 1:
            raise ValueError("every layer has as many rows, and every row as many letters")
        if unknown := set(self.letters.values()) - {CABIN, *self.legend}:
            raise ValueError(f'the letter "{min(unknown)}" is not in the legend')
        if CABIN not in self.letters.values():
            raise ValueError(f'a ship needs a cabin, drawn with "{CABIN}"')
        return self

    @cached_property
    def letters(self) -> dict[Spot, str]:
        """By offset from the middle of its lowest layer."""
        return {
            (x - len(row) // 2, y, z - len(layer) // 2): letter
            for y, layer in enumerate(self.layers)
            for z, row in enumerate(layer)
            for x, letter in enumerate(row)
            if letter != OUTSIDE
        }

    def cells(self, blocks: Mapping[str, Block], block_ids: Mapping[str, int]) -> dict[Spot, Cell]:
        cells = {CABIN: AIR}
        for letter, part in self.legend.items():
            form = blocks[part.block].placed(SHAPES.index(part.shape), 0, part.turn)
            cells[letter] = Cell(block_ids[part.block], *form, NO_COLOUR if part.tint is None else part.tint)
        return {offset: cells[letter] for offset, letter in self.letters.items()}
