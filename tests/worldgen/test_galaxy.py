import json
import subprocess
import sys
from collections import Counter

import pytest

from tests.worldgen.worlds import CONTENT
from worldgen.galaxy import Galaxy, generate_galaxy
from worldgen.recipe import GalaxyOptions, UnknownGeneratorError, new_recipe, read_recipe

RULES = {
    "planet": ((5000, 12000), (0.8, 1.6), (8, 16)),
    "moon": ((2500, 4000), (0.55, 0.85), (4, 8)),
    "asteroid": ((800, 1600), (0.35, 0.55), (2, 4)),
}


def galaxy_of(seed: int, **options) -> Galaxy:
    return generate_galaxy(new_recipe(seed, GalaxyOptions(**options), CONTENT))


def groups(galaxy: Galaxy) -> Counter:
    return Counter(CONTENT.planet_types[body.planet_type].group for body in galaxy.bodies.values())


@pytest.mark.parametrize("seed", [0, 1, 2**64 - 1])
def test_figures_keep_to_the_rules(seed: int) -> None:
    galaxy = galaxy_of(seed, systems=64)
    bodies = galaxy.bodies.values()
    for body in bodies:
        for value, (low, high) in zip((body.torus.width, body.gravity, body.pad_count), RULES[body.kind], strict=True):
            assert low <= value <= high
        assert body.torus.width % 16 == 0
        assert (body.kind == "asteroid") == (body.planet_type == "asteroid")
        assert (body.kind == "moon") == (body.parent in galaxy.bodies)
        if body.kind == "planet":
            assert abs(body.orbit - 420 - 520 * (int(body.id.partition("p")[2]) - 1)) <= 70
    assert set(Counter(body.system for body in bodies if body.kind == "planet").values()) == {2, 3, 4, 5, 6}
    assert set(Counter(body.system for body in bodies if body.kind == "asteroid").values()) == {2, 3}
    assert set(Counter(body.parent for body in bodies if body.parent).values()) == {1, 2, 3}
    assert {body.planet_type for body in bodies} == set(CONTENT.planet_types)
    assert all(0 <= system.x < 1000 and 0 <= system.y < 1000 for system in galaxy.systems)
    names = [named.name.casefold() for named in (*galaxy.systems, *bodies)]
    assert len(set(names)) == len(names)


def test_every_system_has_a_pleasant_starter() -> None:
    galaxy = galaxy_of(3, systems=30)
    starters = [galaxy.bodies[body_id] for body_id in galaxy.starters]
    assert [body.system for body in starters] == [system.id for system in galaxy.systems]
    assert all(body.kind == "planet" and CONTENT.planet_types[body.planet_type].starter for body in starters)


def test_more_systems_leave_the_first_ones_as_they_were() -> None:
    few, many = galaxy_of(9, systems=2), galaxy_of(9, systems=12)
    assert list(few.bodies.values()) == list(many.bodies.values())[: len(few.bodies)]


def test_frequencies_steer_the_types() -> None:
    exotic = [groups(galaxy_of(4, systems=64, exotic=step))["exotic"] for step in ("off", "rare", "normal", "frequent")]
    assert 0 == exotic[0] < exotic[1] < exotic[2] < exotic[3]
    galaxy = galaxy_of(4, systems=64, planet_types={"meadow": "off"})
    assert "meadow" not in {body.planet_type for body in galaxy.bodies.values()}


@pytest.mark.parametrize(
    ("frequencies", "cause"),
    [
        ({"cheese": "rare"}, "unknown planet type"),
        ({"asteroid": "off"}, "asteroids need a type"),
        ({key: "off" for key, kind in CONTENT.planet_types.items() if kind.starter}, "nowhere to begin"),
    ],
)
def test_impossible_options_are_refused(frequencies: dict, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        galaxy_of(1, planet_types=frequencies)


def test_a_recipe_survives_storage_with_its_keys_in_any_order() -> None:
    recipe = new_recipe(2**64 - 1, GalaxyOptions(ore="rare", planet_types={"salt": "frequent"}), CONTENT)
    assert read_recipe(recipe.model_dump_json()).model_dump() == recipe.model_dump()
    document = json.loads(recipe.model_dump_json())
    document["planet_types"] = dict(reversed(document["planet_types"].items()))
    assert generate_galaxy(read_recipe(json.dumps(document))) == generate_galaxy(recipe)


def test_an_unknown_version_is_named_before_anything_else_is_checked() -> None:
    with pytest.raises(UnknownGeneratorError, match="version 99"):
        read_recipe('{"generator_version": 99, "something_new": true}')


def test_the_galaxy_needs_no_numba() -> None:
    subprocess.run([sys.executable, "-c", "import sys, worldgen.galaxy; sys.exit('numba' in sys.modules)"], check=True)
