"""Rivers and cave mouths, judged by the blocks that they leave."""

import numpy as np
import pytest

from shared.cells import FALLING, Cell
from shared.geometry import Torus
from tests.worldgen.walking import walk
from tests.worldgen.worlds import CONTENT, IDS, TYPES, is_any, mouths_of, read_around, rivers_of, world
from worldgen.rivers import LEVEL, POOL_RADIUS, RADIUS
from worldgen.terrain import Terrain

TORUS = Torus.around(3120)
WET = [key for key, kind in sorted(CONTENT.planet_types.items()) if kind.sea and kind.sea.rivers]
LIQUIDS = [key for key, block in CONTENT.blocks.items() if block.liquid]
LOOSE = [key for key, block in CONTENT.blocks.items() if not (block.solid or block.liquid)]
LIP, FALL = Cell(0, facing=1).style, Cell(0, facing=FALLING).style


def read_river(terrain: Terrain, river: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Its blocks, their styles, and its nodes as indices into both."""
    low, high = river[:, :3].min(axis=0) - (20, 20, 8), river[:, :3].max(axis=0) + np.array((20, 20, 8))
    corner, size = (tuple(each[[0, 2, 1]].tolist()) for each in (low, high - low))
    return *read_around(terrain, corner, size), river[:, :3] - low


def beside(cells: np.ndarray) -> np.ndarray:
    padded = np.pad(cells, ((1, 1), (1, 1), (0, 0)))
    return padded[2:, 1:-1] | padded[:-2, 1:-1] | padded[1:-1, 2:] | padded[1:-1, :-2]


def check_at_rest(blocks: np.ndarray, styles: np.ndarray) -> None:
    liquid, loose = is_any(blocks, LIQUIDS), is_any(blocks, LOOSE)
    sources, lips, falls = (liquid & (styles == style) for style in (0, LIP, FALL))
    assert np.array_equal(sources | lips | falls, liquid)
    assert not (liquid[:, :, 1:] & loose[:, :, :-1]).any()
    assert not (sources & beside(loose)).any()
    # What flows is fed, and lands in the reach below.
    assert beside(sources)[1:-1, 1:-1][lips[1:-1, 1:-1]].all()
    assert (lips | falls)[:, :, 1:][falls[:, :, :-1]].all()
    assert liquid[:, :, :-1][(lips | falls)[:, :, 1:]].all()


@pytest.mark.parametrize("planet_type", WET)
def test_rivers_run_downhill_unbroken_and_at_rest(planet_type: str) -> None:
    terrain, sea = world(planet_type, 7, TORUS), CONTENT.planet_types[planet_type].sea
    rivers = rivers_of(terrain)
    assert rivers
    for river in rivers[:3]:
        blocks, styles, nodes = read_river(terrain, river)
        check_at_rest(blocks, styles)
        assert (np.diff(river[:, LEVEL]) <= 0).all()
        assert river[-1, RADIUS] == POOL_RADIUS or river[-1, LEVEL] <= terrain._traits["sea_level"][0]
        wet = is_any(blocks, filter(None, (sea.liquid, sea.crust))).any(axis=2, keepdims=True)
        reached = np.zeros_like(wet)
        reached[nodes[0, 0], nodes[0, 1]] = True
        while not np.array_equal(reached, grown := reached | (beside(reached) & wet)):
            reached = grown
        assert (reached & wet)[nodes[:, 0], nodes[:, 1]].all()


def test_rivers_widen_from_one_block_to_seven_and_fall_on_the_way() -> None:
    terrain, widths, tallest = world("meadow", 7, TORUS), [], 0
    for river in rivers_of(terrain):
        blocks, styles, nodes = read_river(terrain, river)
        tallest = max(tallest, (styles == FALL).sum(axis=2).max())
        wet = (blocks == IDS["water"]).any(axis=2)
        for n in np.flatnonzero(river[:-2, LEVEL] > terrain._traits["sea_level"][0] + 1):
            x, z, _ = nodes[n]
            dry = np.argwhere(~wet[x - 8 : x + 9, z - 8 : z + 9]) - 8
            widths.append(2 * int(np.ceil(np.hypot(*dry.T).min() - 0.5)) - 1)
    assert (min(widths), max(widths)) == (1, 7)
    assert tallest > 4


@pytest.mark.parametrize("axis", [0, 1])
def test_rivers_cross_the_seams(axis: int) -> None:
    period, seam = (TORUS.width, 0) if axis == 0 else (TORUS.depth, TORUS.depth // 2)
    crossing = [
        (terrain, river)
        for terrain in (world("meadow", seed, TORUS) for seed in range(12))
        for river in rivers_of(terrain)
        if np.ptp((river[:, axis] - seam) // period)
    ]
    assert crossing
    for terrain, river in crossing[:3]:
        blocks, styles, nodes = read_river(terrain, river)
        check_at_rest(blocks, styles)
        assert (blocks == IDS["water"]).any(axis=2)[nodes[:, 0], nodes[:, 1]].all()


@pytest.mark.parametrize("planet_type", sorted(set(TYPES) - set(WET)))
def test_some_types_have_no_rivers(planet_type: str) -> None:
    assert rivers_of(world(planet_type, 7, TORUS)) == []


@pytest.mark.parametrize("planet_type", ["meadow", "crag", "forest", "mesa", "barren", "volcanic", "glacier"])
def test_one_can_walk_into_a_cave_mouth_and_out_again(planet_type: str) -> None:
    terrain = world(planet_type, 7, TORUS)
    mouths = mouths_of(terrain)[:10]
    assert len(mouths) >= 3
    ways_out = 0
    for x, z, floor, out_x, out_z in mouths:
        blocks, styles = read_around(terrain, (x - 26, floor - 12, z - 26), (53, 60, 53))
        check_at_rest(blocks, styles)
        assert not blocks[26, 26, 13:16].any()
        assert blocks[26, 26, 16:].any()
        assert not blocks[26 + out_x, 26 + out_z, 14:16].any()
        ways_out += any(max(abs(i - 26), abs(j - 26)) == 26 for i, j, _ in walk(blocks, (26, 26, 13), jumps=True))
    assert ways_out == len(mouths)
