from pathlib import Path

import numpy as np
import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

from cluster.commands.map import map_body
from tests.worldgen.worlds import CONTENT, KEYS, TYPES, world
from worldgen.drawing import View, draw_map, draw_slice
from worldgen.galaxy import generate_galaxy
from worldgen.recipe import GalaxyOptions, new_recipe

BLOCKS = [CONTENT.blocks[key] for key in KEYS]
RECIPE = new_recipe(7, GalaxyOptions(), CONTENT)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STARSHARD_DATA", raising=False)


def run(arguments: str, **environment: str):
    app = typer.Typer()
    app.command()(map_body)
    return CliRunner().invoke(app, arguments, env=environment)


def save_galaxy(text: str) -> None:
    Path("saved").mkdir()
    Path("saved/galaxy.json").write_text(text)


def test_a_saved_galaxy_draws_like_its_seed_by_name_or_id() -> None:
    save_galaxy(RECIPE.model_dump_json())
    name = generate_galaxy(RECIPE).bodies["s1a1"].name.upper()
    assert run(f"{name} --size 64 --out named.png", STARSHARD_DATA="saved").exit_code == 0
    assert run("s1a1 --size 64 --seed 7").exit_code == 0
    assert run("s1a1 --size 64 --seed 8 --data saved --out other.png").exit_code == 0
    assert Path("named.png").read_bytes() == Path("s1a1.png").read_bytes() != Path("other.png").read_bytes()


def test_a_slice_reaches_the_bedrock() -> None:
    assert run("s1p1 --seed 7 --slice --centre=-3,-511,99999 --size 64").exit_code == 0
    with Image.open("s1p1.png") as image:
        assert image.size == (64, 32)
        assert bytes(image.getpixel((32, 16))) == CONTENT.blocks["bedrock"].colour.to_bytes(3)


def test_without_a_body_all_are_listed() -> None:
    rows = run("--seed 7").stdout.splitlines()[1:]
    assert [row.split()[0] for row in rows] == list(generate_galaxy(RECIPE).bodies)


def test_a_new_galaxy_takes_its_air_and_structures_from_the_options() -> None:
    assert " crag " in run("--seed 1 --preset coop").stdout.splitlines()[1]
    assert {"wreck", "settlement"} <= {row.split()[0] for row in run("s1p1 --seed 1 --sites").stdout.splitlines()}
    assert run("s1p1 --seed 1 --sites --structures off").stdout.splitlines()[1:] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("s1p1", "give --seed"),
        ("s1p1 --data saved", "generator version 99"),
        ("s1p1x --seed 7", "did you mean"),
        ("s1p1 --seed -1", "--seed"),
        ("s1p1 --seed 7 --zoom nan", "--zoom"),
        ("s1p1 --preset coop", "needs --seed"),
        ("s1p1 --seed 7 --preset cake", "no preset"),
        ("s1p1 --seed 7 --content-dir nowhere", "no such folder"),
        ("s1p1 --seed 7 --size 0", "--size"),
        ("s1p1 --seed 7 --centre here", "--centre"),
        ("s1p1 --seed 7 --out nowhere/map.png", "no folder"),
    ],
)
def test_an_error_is_one_line(arguments: str, cause: str) -> None:
    save_galaxy('{"generator_version": 99}')
    result = run(arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert cause in line


def test_a_slice_shows_the_pad_where_it_is() -> None:
    terrain = world("meadow")
    pad = terrain.pads[0]
    pixels = np.asarray(draw_slice(terrain, BLOCKS, View(41, 21, pad.x, pad.z, 1), pad.y))
    shown = (pixels == list(CONTENT.blocks["pad"].colour.to_bytes(3))).all(axis=2)
    assert np.argwhere(shown).tolist() == [[10, x] for x in range(12, 29)]


def test_planet_types_look_different() -> None:
    def colours(planet_type: str) -> np.ndarray:
        pixels = np.asarray(draw_map(world(planet_type), BLOCKS, View(200, 100, 0, 0, 0.3))).reshape(-1, 3)
        return np.histogramdd(pixels, 6, [(0, 256)] * 3)[0] / len(pixels)

    looks = {key: colours(key) for key in TYPES}
    for n, one in enumerate(TYPES):
        for other in TYPES[:n]:
            assert np.minimum(looks[one], looks[other]).sum() < 0.7, (one, other)
