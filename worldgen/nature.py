"""All that is generated for a body but its blocks: air, climate, animals, and the names of its plants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from shared.content import Content
from worldgen.dice import Dice
from worldgen.names import draw_name
from worldgen.recipe import GalaxyRecipe
from worldgen.sites import Site
from worldgen.species import Species, draw_species
from worldgen.terrain import Terrain

_SPECIES = {"none": 0, "sparse": 3, "rich": 6}
_TOXIC_CHANCE = 0.3


class Plant(NamedTuple):
    name: str
    is_toxic: bool


@dataclass(frozen=True, slots=True)
class Nature:
    seed: int = 0
    atmosphere: str = "breathable"
    air_top: int = 320
    day_s: float = 600
    storm_chance: float = 0.35
    temperature: float = 15
    is_dusty: bool = False
    weather_shifts: Mapping[str, int] = field(default_factory=dict)
    """By surface block."""
    species: Sequence[Species] = ()
    flora: Mapping[str, Plant] = field(default_factory=dict)
    sites: Sequence[Site] = ()
    is_void: bool = False
    """It has no weather, and no machine comes there."""


def draw_nature(recipe: GalaxyRecipe, terrain: Terrain, content: Content) -> Nature:
    body, seed = terrain.body, recipe.seed
    kind, dice = recipe.planet_types[body.planet_type], Dice(seed, body.id, "nature")
    sea = None if kind.sea is None else content.blocks.get(kind.sea.liquid)
    liquid = "" if sea is None else "lava" if sea.heat else "water"
    count = max(_SPECIES[kind.fauna], 3 * body.starter)
    flora, names = {}, set[str]()
    for key in terrain.plants:
        own = Dice(seed, body.id, "flora", key)
        # A newcomer who eats the first berry in sight must not be poisoned.
        is_staple = body.starter and any(key in biome.plants for biome in kind.biomes)
        flora[key] = Plant(is_toxic=own.chance(_TOXIC_CHANCE) and not is_staple, name=draw_name(own, names))
    return Nature(
        seed=seed,
        atmosphere=kind.atmosphere,
        air_top=dice.integer(220, 320),
        day_s=kind.day_s,
        storm_chance=kind.storm_chance,
        temperature=kind.temperature + dice.integer(-14, 14),
        is_dusty=kind.dusty,
        weather_shifts={biome.surface: biome.weather for biome in kind.biomes if biome.weather},
        species=draw_species(seed, body.id, count, liquid, body.starter, content),
        flora=flora,
        sites=terrain.sites,
    )
