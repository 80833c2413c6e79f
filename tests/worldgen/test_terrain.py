import dataclasses

import numpy as np
import pytest

from shared.geometry import MAX_SECTION, MIN_SECTION, SECTION, Torus
from tests.worldgen.worlds import (
    CONTENT,
    IDS,
    KEYS,
    SMALL,
    TYPES,
    body_of,
    is_any,
    read_around,
    read_box,
    read_heights,
    world,
)
from worldgen.galaxy import generate_galaxy
from worldgen.pads import PAD_RADIUS
from worldgen.recipe import GalaxyOptions, new_recipe
from worldgen.terrain import Terrain
from worldgen.traits import ORE_SHARE

LIQUIDS = [key for key, block in CONTENT.blocks.items() if block.liquid]
PLANTS = [key for key, block in CONTENT.blocks.items() if block.hosts]
ACROSS, DEEP = SMALL.columns
ALL_CX, ALL_CZ = range(ACROSS), range(-DEEP // 2, DEEP // 2)


def some_plans(terrain: Terrain, count: int) -> list:
    return [terrain.plan(*terrain.body.torus.wrap_column(7 * n, 3 * n)) for n in range(count)]


@pytest.mark.parametrize("planet_type", TYPES)
def test_top_and_ground_are_true(planet_type: str) -> None:
    terrain = world(planet_type)
    for plan in some_plans(terrain, 150):
        assert plan.ground == plan.heights.min() // SECTION
        # A plan that claims a higher top makes the kernel fill the sections that the real one rules out.
        sections = terrain.sections(
            dataclasses.replace(plan, top=plan.top + 3), plan.ground, plan.top - plan.ground + 4
        )
        assert sections[-4].any()
        assert not sections[-3:].any()


@pytest.mark.parametrize("planet_type", TYPES)
def test_heights_are_those_of_the_open_ground(planet_type: str) -> None:
    terrain = world(planet_type, structures="off")
    for plan in some_plans(terrain, 150):
        blocks = np.concatenate(terrain.sections(plan, plan.ground, plan.top - plan.ground + 2), axis=2)
        y = plan.heights[:, :, None] - plan.ground * SECTION
        assert not is_any(np.take_along_axis(blocks, y, 2), ["air", *LIQUIDS, *PLANTS]).any()
        kind = CONTENT.planet_types[planet_type]
        trees = [key for species in kind.species for key in (species.trunk, species.leaves)]
        crust = [kind.sea.crust] if kind.sea and kind.sea.crust else []
        assert is_any(np.take_along_axis(blocks, y + 1, 2), ["air", *LIQUIDS, *PLANTS, *trees, *crust]).all()


@pytest.mark.parametrize("planet_type", ["jungle", "skylands", "volcanic"])
def test_sections_are_the_same_in_any_range(planet_type: str) -> None:
    terrain = world(planet_type)
    for plan in some_plans(terrain, 6):
        whole = terrain.sections(plan, MIN_SECTION, MAX_SECTION - MIN_SECTION)
        assert (whole.dtype, whole.shape, whole.flags.c_contiguous) == (np.uint16, (96, 16, 16, 16), True)
        for first in range(MAX_SECTION - 1, MIN_SECTION - 1, -1):
            assert np.array_equal(terrain.sections(plan, first, 1)[0], whole[first - MIN_SECTION])


@pytest.mark.parametrize("planet_type", TYPES)
def test_a_column_one_lap_away_is_the_same(planet_type: str) -> None:
    # Together with windows that agree wherever they overlap, this leaves nowhere for a seam to be.
    terrain = world(planet_type)
    for cx, cz in [(0, 0), (0, -1), (ACROSS - 1, DEEP // 2 - 1), (0, -DEEP // 2), (30, 5)]:
        here, lapped = terrain.plan(cx, cz), terrain.plan(cx - ACROSS, cz + DEEP)
        assert np.array_equal(terrain.sections(here, 0, 12), terrain.sections(lapped, 0, 12))


@pytest.mark.parametrize("planet_type", ["meadow", "desert", "barren", "glacier", "mesa", "crystal"])
@pytest.mark.parametrize("circumference", [800, 1136])
def test_no_line_of_the_ground_is_rougher_than_the_rest(planet_type: str, circumference: int) -> None:
    torus = Torus.around(circumference)
    across, deep = torus.columns
    heights = read_heights(world(planet_type, torus=torus), range(across), range(-deep // 2, deep // 2))
    for axis in (0, 1):
        steps = np.abs(heights - np.roll(heights, 1, axis)).mean(axis=1 - axis)
        borders, inner = steps[::SECTION], np.delete(steps, np.s_[::SECTION])
        assert borders.max() <= 1.15 * inner.max()


def test_caves_and_veins_run_on_through_both_seams() -> None:
    terrain, ores = world("fungal"), [ore.block for ore in CONTENT.planet_types["fungal"].ores]
    faces = [read_box(terrain, (-1, 0), ALL_CZ, -4, 6)]
    faces += [read_box(terrain, ALL_CX, (cz - 1, cz), -4, 6).swapaxes(0, 1) for cz in (0, DEEP // 2)]
    for blocks in faces:
        for found in (blocks == 0, is_any(blocks, ores)):
            goes_on = (found[1:] & found[:-1]).sum(axis=(1, 2)) / found[:-1].sum(axis=(1, 2))
            assert goes_on[SECTION - 1] > 0.8 * np.median(goes_on) > 0.4


@pytest.mark.parametrize("planet_type", TYPES)
@pytest.mark.parametrize("seed", [5, 6])
def test_pads_are_flat_dry_and_clear(planet_type: str, seed: int) -> None:
    terrain = world(planet_type, seed)
    assert len(terrain.pads) == 4
    for pad in terrain.pads:
        assert SMALL.wrap_spot(pad.x, pad.y, pad.z) == (pad.x, pad.y, pad.z)
        cx, cz = pad.x // SECTION, pad.z // SECTION
        blocks = read_box(terrain, range(cx - 1, cx + 2), range(cz - 1, cz + 2), 0, 14)
        x, z = np.ogrid[:48, :48]
        squared = (x - 16 - pad.x % SECTION) ** 2 + (z - 16 - pad.z % SECTION) ** 2
        assert np.array_equal(blocks[:, :, pad.y] == IDS["pad"], squared <= PAD_RADIUS**2)
        near = blocks[squared <= 2 * PAD_RADIUS**2]
        assert not near[:, pad.y + 1 :].any()
        assert not is_any(near[:, pad.y - 6 : pad.y + 1], ["air", *LIQUIDS]).any()


def test_real_bodies_have_their_pads_apart_and_a_home_on_dry_land() -> None:
    recipe = new_recipe(11, GalaxyOptions(systems=4), CONTENT)
    galaxy = generate_galaxy(recipe)
    for body in galaxy.bodies.values():
        terrain = Terrain(recipe, body, IDS)
        spots = [(pad.x, 0, pad.z) for pad in terrain.pads]
        assert len(spots) == body.pad_count
        assert body.torus.distance(spots[0], (0, 0, 0)) < 350
        assert all(body.torus.distance(a, b) >= 60 for n, a in enumerate(spots) for b in spots[:n])
        if body.id in galaxy.starters:
            wet = [is_any(terrain.sections(plan, plan.ground, 3), LIQUIDS).any() for plan in some_plans(terrain, 300)]
            assert np.mean(wet) < 0.5


@pytest.mark.parametrize("planet_type", ["meadow", "swamp", "tundra", "volcanic", "brimstone", "jungle"])
def test_liquids_are_held_in_and_plants_stand_on_their_hosts(planet_type: str) -> None:
    blocks, styles = read_around(world(planet_type), (-192, 16, -192), (384, 96, 384))
    liquid, loose = is_any(blocks, LIQUIDS), is_any(blocks, ["air", *PLANTS])
    assert liquid.any()
    assert not (liquid[:, :, 1:] & loose[:, :, :-1]).any()
    still = liquid & (styles == 0)  # test_rivers follows what falls
    for one, other in ((still, loose), (loose, still)):
        assert not (one[1:] & other[:-1]).any()
        assert not (one[:, 1:] & other[:, :-1]).any()
    planted = is_any(blocks[:, :, 1:], PLANTS)
    pairs = set(zip(blocks[:, :, 1:][planted].tolist(), blocks[:, :, :-1][planted].tolist(), strict=True))
    assert pairs
    assert all(KEYS[host] in CONTENT.blocks[KEYS[plant]].hosts for plant, host in pairs)


def test_ponds_lie_above_the_sea_and_are_at_most_five_deep() -> None:
    blocks, styles = read_around(world("meadow"), (0, 32, -240), (480, 80, 480))
    water = (blocks == IDS["water"]) & (styles == 0)
    depth, surface = water.sum(axis=2), water.shape[2] - water[:, :, ::-1].argmax(axis=2)
    ponds = (depth > 0) & (surface > surface[depth > 0].min())
    assert ponds.sum() > 500
    assert 3 <= depth[ponds].max() <= 5


@pytest.mark.parametrize("planet_type", ["meadow", "volcanic", "asteroid"])
def test_layers_lie_in_order_on_unbroken_bedrock(planet_type: str) -> None:
    terrain, layers = world(planet_type), CONTENT.planet_types[planet_type].layers
    blocks = read_box(terrain, (20,), (3,), MIN_SECTION, 44)
    ground = int(terrain.plan(20, 3).heights.min()) - MIN_SECTION * SECTION
    bedrock = int((blocks[0, 0] == IDS["bedrock"]).sum())
    assert bedrock > 0
    assert ground - bedrock >= 256
    assert (blocks[:, :, :bedrock] == IDS["bedrock"]).all()
    assert (blocks[:, :, bedrock : bedrock + 6] == IDS[layers.band]).all()
    assert blocks[:, :, bedrock + 6 : bedrock + 9].all()
    for key, low in ((layers.mantle, bedrock + 10), (layers.deep, bedrock + 140), (layers.rock, ground - 22)):
        stone = blocks[:, :, low : low + 16]
        assert np.bincount(stone[stone != 0]).argmax() == IDS[key]


def ore_shares(terrain: Terrain, planet_type: str) -> np.ndarray:
    """Each ore's share of the rock from 20 to 90 deep, where every band is open, for each unit of its rarity."""
    counts = np.zeros(len(KEYS))
    for plan in some_plans(terrain, 200):
        blocks = np.concatenate(terrain.sections(plan, plan.ground - 4, 3))
        counts += np.bincount(blocks.ravel(), minlength=len(KEYS))
    return (
        np.array([counts[IDS[o.block]] / o.rarity for o in CONTENT.planet_types[planet_type].ores]) / counts[1:].sum()
    )


@pytest.mark.parametrize("planet_type", ["meadow", "desert", "crystal"])
def test_ores_take_shares_by_their_rarity(planet_type: str) -> None:
    shares = ore_shares(world(planet_type), planet_type) / ORE_SHARE
    assert 0.65 < shares.mean() < 1.4
    assert shares == pytest.approx(shares.mean(), rel=0.2)


def test_ores_keep_to_their_depth() -> None:
    terrain = world("meadow")
    blocks, heights = read_box(terrain, range(12), range(12), -6, 12), read_heights(terrain, range(12), range(12))
    depth = heights[:, :, None] - np.arange(-96, 96)
    for ore in CONTENT.planet_types["meadow"].ores:
        found = depth[blocks == IDS[ore.block]]
        assert ore.depth[0] <= found.min() <= ore.depth[0] + 3
        assert found.max() <= ore.depth[1]
    assert depth[(blocks == 0) & (depth >= 0)].min() == 2
    assert (blocks == IDS["data_cache"]).any()


def test_options_scale_ore_and_flora() -> None:
    rich, usual = (ore_shares(world("meadow", ore=step), "meadow").mean() for step in ("frequent", "normal"))
    assert rich / usual == pytest.approx(1.8, rel=0.08)
    growth = [
        is_any(read_box(world("jungle", flora=step), range(8), range(8), 3, 5), [*PLANTS, "broadleaf", "fronds"]).sum()
        for step in ("off", "rare", "normal")
    ]
    assert 0 == growth[0] < growth[1] < growth[2]


def test_bodies_of_one_type_differ() -> None:
    recipe = new_recipe(5, GalaxyOptions(), CONTENT)
    sibling = Terrain(recipe, body_of("meadow", body_id="s1p2"), IDS)
    here, *others = (read_heights(t, range(9), range(9)) for t in (world("meadow"), sibling, world("meadow", 6)))
    assert all((here == other).mean() < 0.3 for other in others)


def test_only_sky_isles_have_ground_in_the_air() -> None:
    for planet_type, floating in (("skylands", True), ("ocean", False)):
        blocks = read_box(world(planet_type), range(20), range(20), 5, 5)
        assert ((blocks[:, :, 1:] == IDS["limestone"]) & (blocks[:, :, :-1] == 0)).any() == floating
