"""The fields of what generated structures are built from: architectures, and templates of settlements and stations."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from shared.content.fields import Colour, Definition, Entry, Key, Shape
from shared.geometry import Spot

Tier = Literal["hamlet", "village", "town", "city"]
StationTier = Literal["post", "dock", "depot", "port", "hub"]
Roof = Literal["gable", "hip", "flat"]
MAX_TEMPLATE_SIDE, MAX_TEMPLATE_HEIGHT, MAX_TEMPLATE_CELLS = 48, 32, 8192

LOOT_BLOCKS = {
    "salvage": "salvage",
    "module": "salvage",
    "data": "data_terminal",
    "vault": "chest",
    "ruin": "chest",
    "chest": "chest",
}
"""The loot tables that the generator names, each with the container that holds it."""
STRUCTURE_BLOCKS = (
    "air", "ash", "basalt_brick", "bunk", "carpet", "chest", "cobbles", "concrete", "data_cache", "data_terminal",
    "fabric", "factory_terminal", "floodlight", "girder", "grate", "gravel", "hazard_stripe", "light_strip", "medbay",
    "mission_board", "mossy_brick", "neon", "pipework", "salvage", "scorched_hull", "slate_tile", "smoked_glass",
    "solar_panel", "steel_door", "steel_ladder", "steel_plate", "vent",
)  # fmt: skip
STATION_BLOCKS = (
    "air", "airlock", "bunk", "fabric", "floor", "glass", "hazard_stripe", "hull", "lamp", "leaves", "log", "medbay",
    "mission_board", "moss", "sliding_door", "steel_plate", "workshop",
)  # fmt: skip
"""The blocks that the generator names itself."""


class Architecture(Entry):
    """The materials and roofs of one world's houses."""

    walls: tuple[Key, ...] = Field(min_length=1, max_length=8)
    tints: tuple[Colour, ...] = Field((), max_length=8)
    """Of walls."""
    roofs: tuple[Roof, ...] = Field(min_length=1, max_length=8)
    roofing: tuple[Key, ...] = Field(min_length=1, max_length=8)
    trim: Key
    floor: Key
    path: Key
    window: Key
    lamp: Key
    door: Key
    ladder: Key

    def materials(self) -> list[str]:
        """The blocks that are shaped and tinted."""
        return [*self.walls, *self.roofing, self.trim, self.floor, self.path, self.window, self.lamp]

    def block_keys(self) -> list[str]:
        return [*self.materials(), self.door, self.ladder]


class TemplateCell(Definition):
    at: Spot
    to: Spot | None = None
    """The far corner, where the block fills a box."""
    block: Key | None = None
    marker: Literal["vendor", "resident", "loot", "hangar"] | None = None
    detail: str = Field("", max_length=40)
    shape: Shape | None = None
    facing: int = Field(0, ge=0, le=23)
    tint: Colour | None = None
    glow: Colour | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.block is None) == (self.marker is None):
            raise ValueError('a cell has either "block" or "marker"')
        if self.marker and (self.facing or {self.to, self.shape, self.tint, self.glow} != {None}):
            raise ValueError('a marker has only "at" and "detail"')
        if self.detail and self.marker not in ("vendor", "loot"):
            raise ValueError('only a vendor or loot has a "detail"')
        return self


_Side = Annotated[int, Field(ge=1, le=MAX_TEMPLATE_SIDE)]


class Layout(Entry):
    pack: Key
    weight: int = Field(1, ge=1, le=100)
    dimensions: tuple[_Side, Annotated[int, Field(ge=1, le=MAX_TEMPLATE_HEIGHT)], _Side]
    cells: tuple[TemplateCell, ...] = Field(min_length=1, max_length=MAX_TEMPLATE_CELLS)
    """A later one replaces an earlier one. In a settlement, y = 0 is the topmost ground."""

    @cached_property
    def markers(self) -> tuple[TemplateCell, ...]:
        return tuple(cell for cell in self.cells if cell.marker)

    def block_keys(self) -> list[str]:
        return [cell.block for cell in self.cells if cell.block]


class Template(Layout):
    tier: Tier


class StationTemplate(Layout):
    tier: StationTier
