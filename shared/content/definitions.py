"""The fields of blocks, items, recipes and blueprints, with the checks that need no other entry."""

from typing import Literal, Self

from pydantic import Field, model_validator

from shared.cells import CUBE, DOOR_FACINGS, MAX_CONTAINER_SLOTS, SHAPES
from shared.content.equipment import Effect, Gadget, Gear, Tool, Vehicle, Weapon
from shared.content.fields import Amount, Colour, Entry, Key, Shape, VendorTheme

Texture = Literal[
    "soil", "turf", "sand", "rock", "strata", "ore", "log", "leaves", "cap", "crystal", "ice", "liquid",
    "tuft", "flower", "bush", "mushroom", "flame", "ladder",
    "panel", "plate", "planks", "brick", "cobbles", "tile", "smooth", "grate", "stripe", "cloth", "lamp",
    "glass", "frosted", "machine", "crate", "core",
]  # fmt: skip
Icon = Literal[
    "nugget", "ingot", "plate", "coil", "chip", "cell", "cog", "lens", "drill", "scanner", "blade", "gun",
    "tank", "armour", "helmet", "boots", "jetpack", "torch", "gadget", "bike",
    "berry", "meat", "ration", "flask", "medpack",
    "can", "parachute", "chain", "controller", "binoculars",
    "helicopter", "plane", "tracks", "rover", "boat", "turret", "drone", "container", "grenade",
]  # fmt: skip
MARKET, FACTORY = "market", "factory"
"""The stations that are a vendor or a ship, and a generated terminal."""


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
    landmark: Literal["base", "beacon", "beam", "capsule", "core"] | None = None
    use: Literal["medbay", "bunk", "missions", "hold", "airlock"] | None = None
    door: Literal["hinged", "sliding"] | None = None
    shape: Shape = "cube"
    climb: bool = False
    flammable: bool = False
    heat: float = Field(0, ge=0, le=100)
    """Health that it costs in a second."""
    fruit: tuple[Key, Key] | None = None
    """What a wild one also yields: where it is wholesome, and where it is toxic."""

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
        if sum(map(bool, (self.station, self.slots, self.landmark not in (None, "capsule"), self.use, self.door))) > 1:
            raise ValueError('a block has at most one of "station", "slots", "landmark", "use" and "door"')
        if self.shape != "cube" and self.shapeable:
            raise ValueError("a block with a shape of its own is not shapeable")
        if self.door and self.shape != "panel":
            raise ValueError('a door has the shape "panel"')
        if self.solid and (self.climb or self.heat):
            raise ValueError("a solid block can be neither climbed nor hot")
        if self.flammable and (self.slots or self.landmark):
            raise ValueError("a container or a landmark cannot burn")
        if self.fruit and not self.hosts:
            raise ValueError('only a plant, which has "hosts", bears fruit')
        return self

    @property
    def suits_ships(self) -> bool:
        return not (self.slots or self.landmark or self.liquid or self.heat or self.hosts or self.door == "hinged")

    def placed(self, shape: int, up: int, turn: int) -> tuple[int, int]:
        """The shape and facing that it takes."""
        shape = shape or SHAPES.index(self.shape)
        return shape, DOOR_FACINGS[turn] if self.door else 0 if shape == CUBE else 4 * up + turn


class Item(Entry):
    category: Literal["block", "material", "component", "tool", "gear", "consumable"]
    stack: int = Field(99, ge=1, le=999)
    block: Key | None = None
    tool: Tool | None = None
    scan: int = Field(0, ge=0, le=10)
    weapon: Weapon | None = None
    effect: Effect | None = None
    gear: Gear | None = None
    gadget: Gadget | None = None
    vehicle: Vehicle | None = None
    bait: bool = False
    prey: Literal["food", "poison", "material"] | None = None
    """Animals of that sort may drop it."""
    groups: tuple[Key, ...] = ()
    icon: Icon = "nugget"
    colour: Colour = 0xA0A0A0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.category == "block") != (self.block is not None):
            raise ValueError('the category "block" and the field "block" go together')
        if (self.category == "tool") != bool(self.tool or self.scan or self.weapon):
            raise ValueError('the category "tool" and the field "tool", "scan" or "weapon" go together')
        if (self.category == "gear") != bool(self.gear or self.gadget or self.vehicle):
            raise ValueError('the category "gear" and the field "gear", "gadget" or "vehicle" go together')
        if (self.category == "consumable") != bool(self.effect):
            raise ValueError('the category "consumable" and the field "effect" go together')
        if self.gadget and self.gadget.effect == "blast" and self.gadget.radius > 4:
            raise ValueError("a blast's radius is at most 4")
        return self


class Recipe(Entry):
    output: Amount
    inputs: tuple[Amount, ...] = Field(min_length=1, max_length=8)
    station: Key | None = None
    blueprint: Key | None = None
    reversible: bool = True
    vendor: VendorTheme | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({part.item for part in self.inputs}) < len(self.inputs):
            raise ValueError("an input is listed twice")
        if self.vendor and self.station != MARKET:
            raise ValueError(f'only a recipe of the station "{MARKET}" has a vendor')
        if self.reversible and self.station in (MARKET, FACTORY):
            raise ValueError(f'a recipe of the station "{self.station}" needs "reversible": false')
        return self


class Blueprint(Entry):
    category: Key
    knowledge: int = Field(0, ge=0, le=1_000_000)
    cost: tuple[Amount, ...] = Field((), max_length=8)
    needs: tuple[Key, ...] = ()
