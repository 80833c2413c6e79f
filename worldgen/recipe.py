"""Everything that decides a galaxy's generated blocks, in a form that is stored with the galaxy."""

import json
from typing import Literal, Self

from pydantic import Field, model_validator

from shared.content import Content, PlanetType
from shared.content.fields import Definition

GENERATOR_VERSION = 1
"""Names the blocks that a recipe yields. Golden hashes pin it: code that yields other blocks is another version."""

Frequency = Literal["off", "very_rare", "rare", "normal", "frequent"]

ORE_FACTOR: dict[Frequency, float] = {"off": 0.55, "very_rare": 0.7, "rare": 0.85, "normal": 1, "frequent": 1.8}
"""Even "off" leaves ore, since nothing could be made without it."""
FLORA_FACTOR: dict[Frequency, float] = {"off": 0, "very_rare": 0.3, "rare": 0.6, "normal": 1, "frequent": 1.6}
_TYPE_PERCENT: dict[Frequency, int] = {"off": 0, "very_rare": 25, "rare": 50, "normal": 100, "frequent": 250}


class UnknownGeneratorError(Exception):
    """The galaxy was made by a generator that this release does not have."""

    def __init__(self, version: object) -> None:
        super().__init__(version)
        self.version = version

    def __str__(self) -> str:
        return f"this galaxy needs generator version {self.version}, and this release has version {GENERATOR_VERSION}"


class GalaxyOptions(Definition):
    systems: int = Field(8, ge=1, le=64)
    ore: Frequency = "normal"
    flora: Frequency = "normal"
    exotic: Frequency = "normal"
    planet_types: dict[str, Frequency] = Field(default_factory=dict)
    """How often each type is drawn; "normal" for one that is not listed."""


class GalaxyRecipe(Definition):
    seed: int = Field(ge=0, lt=2**64)
    generator_version: int
    options: GalaxyOptions
    planet_types: dict[str, PlanetType]
    """A copy of the content as it was, so that later changes to content move no terrain."""
    plant_hosts: dict[str, tuple[str, ...]]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key in self.options.planet_types:
            if key not in self.planet_types:
                raise ValueError(f'unknown planet type "{key}"')
        if not any(kind.starter for kind, _ in self.weights()):
            raise ValueError("every starter planet type is off, so players would have nowhere to begin")
        if not any(kind.group == "asteroid" for kind, _ in self.weights()):
            raise ValueError("asteroids need a type that is not off")
        return self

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
    return GalaxyRecipe(
        seed=seed,
        generator_version=GENERATOR_VERSION,
        options=options,
        planet_types=content.planet_types,
        plant_hosts={key: block.hosts for key, block in content.blocks.items() if block.hosts},
    )


def read_recipe(text: str) -> GalaxyRecipe:
    """Read what `model_dump_json` wrote. Raises UnknownGeneratorError, or ValueError for text that is no recipe."""
    document = json.loads(text)
    # The version comes first: another version's recipe may have other fields, and they are not the real problem.
    if isinstance(document, dict) and document.get("generator_version", GENERATOR_VERSION) != GENERATOR_VERSION:
        raise UnknownGeneratorError(document["generator_version"])
    return GalaxyRecipe.model_validate(document)
