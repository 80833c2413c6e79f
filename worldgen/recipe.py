"""Everything that decides a galaxy's generated blocks, in a form that is stored with the galaxy."""

import json
from typing import Literal, Self

from pydantic import Field, model_validator

from shared.content import Block, Content, PlanetType
from shared.content.fields import Definition, Shape
from shared.content.ships import CABIN, Ship
from shared.content.structures import STRUCTURE_BLOCKS, Architecture, StationTemplate, Template

GENERATOR_VERSION = 2
"""Of new galaxies. A version names the blocks that a recipe yields, and golden hashes pin each one."""
KNOWN_VERSIONS = range(1, GENERATOR_VERSION + 1)

Frequency = Literal["off", "very_rare", "rare", "normal", "frequent"]

ORE_FACTOR: dict[Frequency, float] = {"off": 0.55, "very_rare": 0.7, "rare": 0.85, "normal": 1, "frequent": 1.8}
"""Even "off" leaves ore, since nothing could be made without it."""
FLORA_FACTOR: dict[Frequency, float] = {"off": 0, "very_rare": 0.3, "rare": 0.6, "normal": 1, "frequent": 1.6}
STRUCTURE_FACTOR: dict[Frequency, float] = {"off": 0, "very_rare": 0.4, "rare": 0.7, "normal": 1, "frequent": 1.7}
_TYPE_PERCENT: dict[Frequency, int] = {"off": 0, "very_rare": 25, "rare": 50, "normal": 100, "frequent": 250}


class UnknownGeneratorError(Exception):
    """The galaxy was made by a generator that this release does not have."""

    def __init__(self, version: object) -> None:
        super().__init__(version)
        self.version = version

    def __str__(self) -> str:
        return f"this galaxy needs generator version {self.version}, and this release has 1 to {GENERATOR_VERSION}"


class GalaxyOptions(Definition):
    systems: int = Field(8, ge=1, le=64)
    ore: Frequency = "normal"
    flora: Frequency = "normal"
    exotic: Frequency = "normal"
    structures: Frequency = "normal"
    stations: Frequency = "rare"
    derelicts: Frequency = "normal"
    start_air: Literal["breathable", "toxic"] = "breathable"
    planet_types: dict[str, Frequency] = Field(default_factory=dict)
    """How often each type is drawn; "normal" for one that is not listed."""


class PinnedBlock(Definition):
    """What structures need to know of a block."""

    shape: Shape = "cube"
    fragile: bool = False
    """A ruin has none of it left."""


class GalaxyRecipe(Definition):
    seed: int = Field(ge=0, lt=2**64)
    generator_version: int
    options: GalaxyOptions
    planet_types: dict[str, PlanetType]
    """A copy of the content as it was, so that later changes to content move no terrain."""
    plant_hosts: dict[str, tuple[str, ...]]
    architectures: dict[str, Architecture] = Field(default_factory=dict)
    templates: tuple[Template, ...] = ()
    stations: tuple[StationTemplate, ...] = ()
    wrecks: tuple[Ship, ...] = ()
    structure_blocks: dict[str, PinnedBlock] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key in self.options.planet_types:
            if key not in self.planet_types:
                raise ValueError(f'unknown planet type "{key}"')
        if not any(self.can_start_on(kind) for kind, _ in self.weights()):
            raise ValueError(f"no starter planet type has {self.options.start_air} air, so there is nowhere to begin")
        if not any(kind.group == "asteroid" for kind, _ in self.weights()):
            raise ValueError("asteroids need a type that is not off")
        return self

    @property
    def is_bare(self) -> bool:
        """Version 1 has no structures, rivers or cave mouths, and promises a starter no plants."""
        return self.generator_version == 1

    def can_start_on(self, kind: PlanetType) -> bool:
        return kind.starter and kind.atmosphere == self.options.start_air

    def weights(self) -> list[tuple[PlanetType, int]]:
        """The types that can be drawn, by key, each with its weight under the options."""
        weights = []
        for key, kind in sorted(self.planet_types.items()):
            group = self.options.exotic if kind.group == "exotic" else "normal"
            weight = kind.weight * _TYPE_PERCENT[group] * _TYPE_PERCENT[self.options.planet_types.get(key, "normal")]
            if weight:
                weights.append((kind, weight))
        return weights


def new_recipe(seed: int, options: GalaxyOptions, content: Content) -> GalaxyRecipe:
    templates = tuple(template for _, template in sorted(content.templates.items()))
    stations = tuple(template for _, template in sorted(content.stations.items()))
    wrecks = tuple(_strip(ship, content) for _, ship in sorted(content.ships.items()))
    used = {*STRUCTURE_BLOCKS, *(part.block for ship in wrecks for part in ship.legend.values())}
    used.update(*(style.block_keys() for style in content.architectures.values()))
    used.update(*(template.block_keys() for template in (*templates, *stations)))
    return GalaxyRecipe(
        seed=seed,
        generator_version=GENERATOR_VERSION,
        options=options,
        planet_types=content.planet_types,
        plant_hosts={key: block.hosts for key, block in content.blocks.items() if block.hosts},
        architectures=content.architectures,
        templates=templates,
        stations=stations,
        wrecks=wrecks,
        structure_blocks={key: _pin(content.blocks[key]) for key in sorted(used)},
    )


def _is_fitting(block: Block) -> bool:
    return bool(block.use or block.station or block.door or not block.mineable)


def _pin(block: Block) -> PinnedBlock:
    fragile = _is_fitting(block) or not block.solid or block.emission > 0 or block.texture == "cloth"
    return PinnedBlock(shape=block.shape, fragile=fragile)


def _strip(ship: Ship, content: Content) -> Ship:
    """The ship without anything that a player could use."""
    legend = {letter: part for letter, part in ship.legend.items() if not _is_fitting(content.blocks[part.block])}
    gone = {ord(letter): CABIN for letter in ship.legend if letter not in legend}
    layers = tuple(tuple(row.translate(gone) for row in layer) for layer in ship.layers)
    return Ship(key=ship.key, hold=ship.hold, legend=legend, layers=layers)


def read_recipe(text: str) -> GalaxyRecipe:
    """Read what `model_dump_json` wrote. Raises UnknownGeneratorError, or ValueError for text that is no recipe."""
    document = json.loads(text)
    # The version comes first: another version's recipe may have other fields, and they are not the real problem.
    if isinstance(document, dict) and document.get("generator_version", GENERATOR_VERSION) not in KNOWN_VERSIONS:
        raise UnknownGeneratorError(document["generator_version"])
    recipe = GalaxyRecipe.model_validate(document)
    if recipe.is_bare:
        return recipe.model_copy(update={"options": recipe.options.model_copy(update={"structures": "off"})})
    return recipe
