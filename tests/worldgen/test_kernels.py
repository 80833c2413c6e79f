"""The kernels against plain restatements of what they compute."""

from itertools import product
from typing import get_args

import numpy as np
import pytest

from shared.content.planets import TreeShape
from shared.geometry import Torus
from tests.worldgen.worlds import IDS, STORED, body_of, read_box, read_heights, stored_ids, world
from worldgen.caves import cave_lattice
from worldgen.land import land_heights
from worldgen.noise import fraction, hash_cell, lattice, mix, scatter, spread
from worldgen.ores import VEIN_CELLS, vein_shapes
from worldgen.surface import TRUNK
from worldgen.traits import draw_traits
from worldgen.trees import tree_stamps

WIDTH, DEPTH = 816, 384


def traits_of(planet_type: str):
    return draw_traits(STORED[1], body_of(planet_type, Torus.around(WIDTH)), stored_ids(STORED[1]))[0][0]


def smooth(t: float) -> float:
    return t * t * (3 - 2 * t)


def test_hashes_match_unbounded_integers() -> None:
    for value in (0, 1, -1, 2**32 - 1, 2**40 + 12345, -(2**35)):
        assert mix(value) == mix.py_func(value)


def test_gradient_noise_matches_a_sum_over_corners() -> None:
    def expected(x: int, z: int) -> float:
        total = 0.0
        for octave in range(2):
            salt, across, deep = mix(77 + octave), WIDTH * 2**octave // 50, DEPTH * 2**octave // 50
            u, v = x * across / WIDTH + fraction(salt), z * deep / DEPTH + fraction(salt >> 16)
            for i, j in product((int(u // 1), int(u // 1) + 1), (int(v // 1), int(v // 1) + 1)):
                gz, gx = divmod(hash_cell(salt, i % across, j % deep), 65536)
                slope = ((gx - 32767.5) * (u - i) + (gz - 32767.5) * (v - j)) / 32768
                total += 2 / 2**octave * slope * smooth(1 - abs(u - i)) * smooth(1 - abs(v - j))
        return total

    points = lattice(traits_of("meadow"), np.array([77, 50, 2]), WIDTH - 40, -24, 80)
    assert np.allclose(points, [[expected(WIDTH - 40 + 4 * i, 4 * j - 24) for j in range(21)] for i in range(21)])


def test_spread_is_exact_for_a_bilinear_surface() -> None:
    x, z = np.indices((9, 9)).astype(float)
    surface = 3 * x - 5 * z + x * z
    assert np.array_equal(spread(surface[::4, ::4].copy()), surface[:8, :8])


def test_cave_noise_meets_itself_on_every_face() -> None:
    traits, field = traits_of("meadow"), np.array([123456789, 22, 16])
    for x, y, z in [(WIDTH - 16, -16, DEPTH - 16), (32, 48, 160), (400, -512, 0)]:
        here = cave_lattice(traits, field, x, y, z)
        assert np.ptp(here) > 0.1
        assert np.allclose(here[-1], cave_lattice(traits, field, (x + 16) % WIDTH, y, z)[0])
        assert np.allclose(here[:, -1], cave_lattice(traits, field, x, y, (z + 16) % DEPTH)[:, 0])
        assert np.allclose(here[:, :, -1], cave_lattice(traits, field, x, y + 16, z)[:, :, 0])


@pytest.mark.parametrize("planet_type", ["forest", "mesa", "desert", "crystal", "barren"])
def test_a_cell_is_equally_high_in_every_window(planet_type: str) -> None:
    traits = traits_of(planet_type)
    whole = land_heights(traits, -128, -128, 256)
    for x, z in product(range(0, 240, 20), repeat=2):
        part = land_heights(traits, (x - 128) % WIDTH, (z - 128) % DEPTH, 16)
        assert np.array_equal(part, whole[x : x + 16, z : z + 16])


def test_every_window_finds_exactly_the_points_in_its_reach() -> None:
    traits, grid = traits_of("meadow"), np.array([9, 7, 0, 6, 50000])
    everywhere = scatter(traits, grid, -64, -64, 128).tolist()
    for x0, z0 in product(range(-48, 48, 16), repeat=2):
        moved = [[x - 64 - x0, z - 64 - z0, bits] for x, z, bits in everywhere]
        expected = [point for point in moved if -6 <= point[0] < 22 and -6 <= point[1] < 22]
        assert scatter(traits, grid, x0 % WIDTH, z0 % DEPTH, 16).tolist() == expected


def test_trees_are_whole_across_borders_and_both_seams() -> None:
    # Every tree that any column plans must be there in full, in whichever columns its cells fall.
    terrain = world("jungle")
    stamps, starts = terrain._stamps.astype(int), terrain._traits[0]["stamp_starts"]
    columns = range(-3, 3), range(14, 20)  # over both seams
    roots = {
        (x + 16 * i, y, z + 16 * j, stamp)
        for (i, cx), (j, cz) in product(*map(enumerate, columns))
        for x, y, z, stamp in terrain.plan(*terrain.body.torus.wrap_column(cx, cz)).trees.tolist()
    }
    assert len(roots) > 50
    expected = np.zeros((96, 96, 192), bool)
    for x, y, z, stamp in roots:
        for dx, dy, dz, _ in stamps[starts[stamp] : starts[stamp + 1]]:
            if 0 <= x + dx < 96 and 0 <= z + dz < 96:
                expected[x + dx, z + dz, y + dy] = True
    blocks = read_box(terrain, *columns, 0, 12)
    expected &= np.arange(192) > read_heights(terrain, *columns)[:, :, None]
    assert (expected[47] & expected[48]).any()
    assert (expected[:, 47] & expected[:, 48]).any()
    assert blocks[expected].all()
    assert expected[np.isin(blocks, [IDS[key] for key in ("log", "dark_log", "broadleaf", "fronds")])].all()


@pytest.mark.parametrize("shape", get_args(TreeShape))
def test_every_tree_shape_is_rooted(shape: TreeShape) -> None:
    assert all([0, 0, 0, TRUNK] in stamp.tolist() for stamp in tree_stamps(shape))


def test_every_vein_is_one_piece() -> None:
    for shape in vein_shapes().astype(int):
        touching = np.abs(shape[:, None] - shape[None]).sum(axis=2) <= 1
        assert np.linalg.matrix_power(touching, VEIN_CELLS).all()
