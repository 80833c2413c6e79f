"""What a newcomer needs in the first hour lies near the pads."""

import numpy as np
import pytest

from tests.worldgen.worlds import CONTENT, IDS, is_any, read_box, read_heights
from worldgen.galaxy import generate_galaxy
from worldgen.recipe import GalaxyOptions, new_recipe
from worldgen.terrain import Terrain

FRUIT = [key for key, block in CONTENT.blocks.items() if block.fruit]
FIRST_HOUR = {"iron_ore": 24, "copper_ore": 7, "silicate_ore": 10, "stone": 6}


def starters(seed: int, **options: str) -> list[Terrain]:
    recipe = new_recipe(seed, GalaxyOptions(systems=4, **options), CONTENT)
    galaxy = generate_galaxy(recipe)
    return [Terrain(recipe, galaxy.bodies[body_id], IDS) for body_id in galaxy.starters]


@pytest.mark.parametrize("air", ["breathable", "toxic"])
@pytest.mark.parametrize("structures", ["very_rare", "frequent"])
def test_a_starter_has_its_air_a_settlement_and_a_wreck(air: str, structures: str) -> None:
    for terrain in (each for seed in range(10) for each in starters(seed, start_air=air, structures=structures)):
        assert CONTENT.planet_types[terrain.body.planet_type].atmosphere == air
        pad, distances = terrain.pads[0], []
        for site in terrain.sites:
            middle = site.corner[0] + site.size[0] / 2, pad.y, site.corner[2] + site.size[2] / 2
            distances.append((site.kind, terrain.body.torus.distance(middle, (pad.x, pad.y, pad.z))))
        assert any(kind == "settlement" and 150 <= far <= 400 for kind, far in distances)
        assert any(kind == "wreck" and 70 <= far <= 92 for kind, far in distances)
        assert set(terrain.plants) & set(FRUIT)


@pytest.mark.parametrize("seed", range(4))
def test_ore_and_fruit_lie_round_every_pad_of_a_toxic_starter(seed: int) -> None:
    for terrain in starters(seed, start_air="toxic")[:2]:
        for pad in terrain.pads:
            columns = [range(at // 16 - 2, at // 16 + 3) for at in (pad.x, pad.z)]
            blocks = read_box(terrain, *columns, 0, 8)
            depth = read_heights(terrain, *columns)[:, :, None] - np.arange(128)
            shallow = blocks[(depth >= 4) & (depth <= 12)]
            for key, needed in FIRST_HOUR.items():
                assert (shallow == IDS[key]).sum() >= 10 * needed, key
            assert is_any(blocks, FRUIT).sum() >= 5


def test_the_first_drill_mines_all_that_the_first_hour_needs() -> None:
    drill = CONTENT.items["drill_1"].tool
    assert all((CONTENT.blocks[key].tool, CONTENT.blocks[key].tier) == (drill.kind, drill.tier) for key in FIRST_HOUR)


def test_the_air_changes_only_the_starters() -> None:
    mild, harsh = (
        generate_galaxy(new_recipe(1, GalaxyOptions(start_air=air), CONTENT)) for air in ("breathable", "toxic")
    )
    assert {key for key, body in mild.bodies.items() if harsh.bodies[key] != body} == set(mild.starters)
    assert (mild.starters[0], mild.bodies["s1p1"].planet_type, harsh.bodies["s1p1"].planet_type) == (
        "s1p1",
        "forest",
        "crag",
    )
