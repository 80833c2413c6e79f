"""The fields of a planet type.

Every saved galaxy holds a copy of its planet types, so a new field needs a default that leaves terrain as it was, and
a range may widen but never narrow.
"""

from typing import Literal, Self

from pydantic import Field, model_validator

from shared.content.fields import Colour, Definition, Entry, Key

Relief = Literal["flat", "rolling", "hills", "canyons", "mountains"]
Landform = Literal["none", "mesas", "dunes", "spires", "craters", "islands"]
TreeShape = Literal[
    "round", "conifer", "poplar", "umbrella", "palm", "willow", "giant", "bush", "mushroom", "cactus", "snag", "shard"
]
MAX_BIOMES, MAX_ORES, MAX_STRATA, MAX_TREE_SHAPES = 4, 11, 8, 5


class Biome(Definition):
    surface: Key
    soil: Key
    trees: float = Field(0, ge=0, le=1)
    """The chance of a tree in each plot of 6 by 6 blocks."""
    shapes: tuple[TreeShape, ...] = Field((), max_length=MAX_TREE_SHAPES)
    cover: float = Field(0, ge=0, le=0.5)
    """The share of the surface that bears a small plant."""
    plants: tuple[Key, ...] = Field((), max_length=8)
    weather: int = Field(0, ge=-1, le=2)
    """How much rougher the weather is here than on the rest of the world."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.trees) != bool(self.shapes):
            raise ValueError('"trees" and "shapes" go together')
        if bool(self.cover) != bool(self.plants):
            raise ValueError('"cover" and "plants" go together')
        return self


class Species(Definition):
    trunk: Key
    leaves: Key


class Layers(Definition):
    rock: Key
    deep: Key
    mantle: Key
    band: Key
    """The six blocks that lie on the bedrock."""
    cliff: Key | None = None
    """Takes the place of soil on steep slopes."""
    peak: Key | None = None
    """Covers high ground."""
    strata: tuple[Key, ...] = Field((), max_length=MAX_STRATA)
    """Level stripes that take the place of rock above the base height."""


class Sea(Definition):
    liquid: Key
    abundance: float = Field(ge=0, le=1.6)
    """The sea stands at base + (abundance - 0.95) x amplitude."""
    shore: Key
    floor: Key
    crust: Key | None = None
    ponds: float = Field(0, ge=0, le=1)
    """The chance of a pond in each plot of 72 by 72 blocks, where the land is level enough."""
    rivers: float = Field(0, ge=0, le=1)
    """The chance of a river in each region of 512 by 512 blocks, where one could drain."""


class Ore(Definition):
    block: Key
    rarity: float = Field(ge=0.01, le=0.07)
    depth: tuple[int, int]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 2 <= self.depth[0] < self.depth[1] <= 2048:
            raise ValueError("a depth band runs from at least 2 down to at most 2048")
        return self


class PlanetType(Entry):
    group: Literal["common", "exotic", "asteroid"]
    weight: int = Field(ge=1, le=100)
    starter: bool = False
    atmosphere: Literal["breathable", "toxic", "none"]
    sky: tuple[Colour, Colour] = Field((0x3F7FD6, 0xC4DDF2), exclude=True)
    """Overhead and at the horizon. It shapes no terrain, so a galaxy's recipe leaves it out."""
    day_s: int = Field(600, ge=480, le=700)
    storm_chance: float = Field(0.35, ge=0, le=1)
    temperature: int = Field(15, ge=-38, le=115)
    """In degrees Celsius."""
    fauna: Literal["none", "sparse", "rich"] = Field(
        default_factory=lambda fields: "none" if fields.get("atmosphere") == "none" else "sparse"
    )
    dusty: bool = False
    """Its storms are sandstorms."""
    architectures: tuple[Key, ...] = ()
    """A world draws one of these for its houses, or with none listed, one of all."""
    base: int = Field(ge=48, le=72)
    amplitude: int = Field(ge=4, le=30)
    scale: int = Field(ge=36, le=70)
    reliefs: tuple[Relief, ...] = Field(min_length=2, max_length=5)
    landform: Landform = "none"
    layers: Layers
    sea: Sea | None = None
    caves: float = Field(ge=0.64, le=0.82)
    """The noise threshold: the higher, the fewer caves."""
    caches: float = Field(0.002, ge=0, le=0.003)
    ores: tuple[Ore, ...] = Field(max_length=MAX_ORES)
    biomes: tuple[Biome, ...] = Field(min_length=1, max_length=MAX_BIOMES)
    species: tuple[Species, ...] = ()
    """A world draws one of these for all its trees."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        shapes = {shape for biome in self.biomes for shape in biome.shapes}
        if shapes and not self.species:
            raise ValueError('a type with trees needs "species"')
        if len(shapes) > MAX_TREE_SHAPES:
            raise ValueError(f"a type has at most {MAX_TREE_SHAPES} tree shapes")
        if len(set(self.reliefs)) < len(self.reliefs):
            raise ValueError("a relief is listed twice")
        if self.starter and (self.atmosphere == "none" or self.group != "common"):
            raise ValueError("a starter type is common and has air")
        if self.atmosphere == "none" and self.fauna != "none":
            raise ValueError('an airless type has "fauna": "none"')
        if self.starter and self.sea and self.sea.abundance > 0.95:
            raise ValueError("a starter type needs dry land: its sea's abundance is at most 0.95")
        return self

    def block_keys(self) -> list[str]:
        """Every block that the type names."""
        layers, sea = self.layers, self.sea
        keys = [layers.rock, layers.deep, layers.mantle, layers.band, layers.cliff, layers.peak, *layers.strata]
        keys += [sea.liquid, sea.shore, sea.floor, sea.crust] if sea else []
        keys += [ore.block for ore in self.ores]
        keys += [key for biome in self.biomes for key in (biome.surface, biome.soil, *biome.plants)]
        keys += [key for species in self.species for key in (species.trunk, species.leaves)]
        return [key for key in keys if key is not None]
