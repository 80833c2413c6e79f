"""The animals and plants that are drawn for a body."""

import dataclasses
from collections import Counter

import pytest

from tests.worldgen.worlds import CONTENT, IDS, TYPES, body_of, world
from worldgen.nature import draw_nature
from worldgen.recipe import GalaxyOptions, new_recipe
from worldgen.species import draw_species
from worldgen.terrain import Terrain


def nature_of(terrain, seed=5):
    return draw_nature(new_recipe(seed, GalaxyOptions(), CONTENT), terrain, CONTENT)


@pytest.mark.parametrize("planet_type", TYPES)
def test_a_body_has_the_life_of_its_type_and_the_same_each_time(planet_type):
    kind, nature = CONTENT.planet_types[planet_type], nature_of(world(planet_type))
    assert nature == nature_of(world(planet_type)) != nature_of(world(planet_type), seed=6)
    assert len({species.name for species in nature.species}) == {"none": 0, "sparse": 3, "rich": 6}[kind.fauna]
    assert nature.flora.keys() == set(world(planet_type).plants)
    if kind.sea is None:
        assert {species.habitat for species in nature.species} <= {"land", "air", "cave"}


@pytest.mark.parametrize("seed", range(8))
def test_a_starter_has_a_gentle_animal_by_day_and_no_poisonous_staple(seed):
    recipe = new_recipe(seed, GalaxyOptions(), CONTENT)
    nature = nature_of(Terrain(recipe, dataclasses.replace(body_of("crag"), starter=True), IDS), seed)
    assert nature.species[0][2:5] == ("land", "day", "passive")
    staples = {key for biome in recipe.planet_types["crag"].biomes for key in biome.plants} & nature.flora.keys()
    assert staples
    assert not any(nature.flora[key].is_toxic for key in staples)


def test_species_span_every_trait_and_each_can_be_tamed_and_hunted():
    drawn = [species for n in range(100) for species in draw_species(1, f"s{n}p1", 6, "water", False, CONTENT)]
    assert {species.habitat for species in drawn} == {"land", "air", "cave", "water", "shore"}
    tempers = Counter(species.temper for species in drawn)
    assert [temper for temper, _ in tempers.most_common()] == [
        "passive",
        "skittish",
        "territorial",
        "aggressive",
        "pack",
    ]
    for species in drawn:
        assert CONTENT.items[species.bait].bait
        assert species.needed >= 2
        assert species.drops
        assert all(item in CONTENT.items for item, _ in species.drops)
