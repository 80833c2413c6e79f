"""The fields of blocks, items, recipes, blueprints and presets, with the checks that need no other entry."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from shared.cells import INVENTORY_SLOTS, MAX_CONTAINER_SLOTS

Key = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Texture = Literal[
    "soil", "turf", "sand", "rock", "strata", "ore", "log", "leaves", "cap", "crystal", "ice", "liquid",
    "tuft", "flower", "bush", "mushroom",
    "panel", "plate", "planks", "brick", "cobbles", "tile", "smooth", "grate", "stripe", "cloth", "lamp",
    "glass", "frosted", "machine", "crate", "core",
]  # fmt: skip
Icon = Literal["nugget", "ingot", "plate", "coil", "chip", "cell", "cog", "lens", "drill", "scanner"]


def _read_colour(value: object, info: ValidationInfo) -> object:
    if isinstance(value, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", value):
        return int(value[1:], 16)
    # In a file, 808080 is far more likely a forgotten "#" than a decimal colour.
    if info.mode == "json" or isinstance(value, str):
        raise ValueError('a colour is written "#rrggbb"')
    return value


Colour = Annotated[int, Field(ge=0, le=0xFFFFFF), BeforeValidator(_read_colour)]


class Definition(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Entry(Definition):
    """A definition that others refer to by its key."""

    key: Key


class Amount(Definition):
    item: Key
    count: int = Field(1, ge=1, le=9_999)


class Block(Entry):
    hardness: float = Field(0, ge=0)
    mineable: bool = True
    solid: bool = True
    liquid: bool = False
    tool: Key | None = None
    tier: int = Field(0, ge=0)
    drops: tuple[Amount, ...] = ()
    colour: Colour
    texture: Texture = "soil"
    emission: float = Field(0, ge=0, le=1)
    tintable: bool = False
    shapeable: bool = False
    hosts: tuple[Key, ...] = ()
    station: Key | None = None
    slots: int = Field(0, ge=0, le=MAX_CONTAINER_SLOTS)
    landmark: Literal["base", "beacon"] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.solid and self.liquid:
            raise ValueError("a liquid cannot be solid")
        if self.mineable and self.hardness == 0:
            raise ValueError("a mineable block needs a hardness above 0")
        if self.drops and not self.mineable:
            raise ValueError("a block that cannot be mined has no drops")
        if (self.tool is None) != (self.tier == 0):
            raise ValueError("a tool and a tier above 0 go together")
        if sum(map(bool, (self.station, self.slots, self.landmark))) > 1:
            raise ValueError('a block has at most one of "station", "slots" and "landmark"')
        return self


class Tool(Definition):
    kind: Key
    tier: int = Field(ge=1)
    power: float = Field(gt=0)


class Item(Entry):
    category: Literal["block", "material", "component", "tool"]
    stack: int = Field(99, ge=1, le=999)
    block: Key | None = None
    tool: Tool | None = None
    scan: int = Field(0, ge=0, le=10)
    groups: tuple[Key, ...] = ()
    icon: Icon = "nugget"
    colour: Colour = 0xA0A0A0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.category == "block") != (self.block is not None):
            raise ValueError('the category "block" and the field "block" go together')
        if (self.category == "tool") != bool(self.tool or self.scan):
            raise ValueError('the category "tool" and the field "tool" or "scan" go together')
        return self


class Recipe(Entry):
    output: Amount
    inputs: tuple[Amount, ...] = Field(min_length=1, max_length=8)
    station: Key | None = None
    blueprint: Key | None = None
    reversible: bool = True

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({part.item for part in self.inputs}) < len(self.inputs):
            raise ValueError("an input is listed twice")
        return self


class Blueprint(Entry):
    category: Key
    knowledge: int = Field(0, ge=0, le=1_000_000)
    cost: tuple[Amount, ...] = Field((), max_length=8)
    needs: tuple[Key, ...] = ()


class Preset(Entry):
    flight: bool
    free_travel: bool
    kit: tuple[Amount, ...] = Field(max_length=INVENTORY_SLOTS)
    """What a new player carries, one inventory slot each."""

    def with_rules(self, rules: Mapping[str, bool]) -> "Preset":
        """A rule that only a newer release has is passed over."""
        return self.model_copy(update={name: rules[name] for name in ("flight", "free_travel") if name in rules})
