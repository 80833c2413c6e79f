"""Templates of settlements and stations in an operator's own folder."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from cluster.founding import draft_recipe
from loadtest.own_cluster import STARSHARD
from shared.content import load_content
from shared.content.catalogue import PACKAGED, read_user_content
from shared.errors import StarshardError
from shared.settings import Settings
from tests.worldgen.worlds import IDS, read_around
from worldgen.chart import chart_galaxy
from worldgen.galaxy import generate_galaxy
from worldgen.recipe import GalaxyRecipe, read_recipe
from worldgen.sites import Site
from worldgen.terrain import Terrain
from worldgen.voids import Void

CONTENT = load_content()
_MANUAL = (Path(__file__).parents[2] / "docs/content.md").read_text(encoding="utf-8")
TEXT = re.findall(r"```json\n(.*?)```", _MANUAL.partition("## Settlement templates")[2], re.DOTALL)[0]
KIOSK = json.loads(TEXT)


def save(folder: Path, template: dict | bytes, name: str = "kiosk.json") -> Path:
    file = folder / "settlements" / name
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(template if isinstance(template, bytes) else json.dumps(template).encode())
    return file


def problems(folder: Path) -> list[str]:
    return [str(problem) for problem in read_user_content(CONTENT, folder)[1]]


def with_cell(**cell: object) -> dict:
    return {"cells": [*KIOSK["cells"], cell]}


def kiosks(recipe: GalaxyRecipe) -> list[tuple[Terrain, Site]]:
    terrains = (Terrain(recipe, body, IDS) for body in generate_galaxy(recipe).bodies.values())
    return [(t, site) for t in terrains for site in t.sites if (site.kind, site.size) == ("settlement", (7, 7, 7))]


def test_a_template_is_built_in_new_galaxies_and_pinned_there(tmp_path: Path) -> None:
    file = save(tmp_path, KIOSK)
    stored = draft_recipe(Settings(seed=1, content_dir=tmp_path)).model_dump_json()
    assert kiosks(draft_recipe(Settings(seed=1))) == []
    made = [site for _, site in kiosks(read_recipe(stored))]

    file.unlink()
    save(tmp_path, KIOSK | {"key": "rival", "dimensions": [9, 5, 9]})
    found = kiosks(read_recipe(stored))
    assert [site for _, site in found] == made
    terrain, site = found[0]
    blocks, styles = read_around(terrain, site.corner, site.size)
    assert (blocks[1, 5, 3], blocks[5, 5, 3], blocks[3, 3, 6]) == (IDS["medbay"], IDS["mission_board"], IDS["fabric"])
    assert styles[3, 3, 6]
    assert [(marker.kind, marker.detail) for marker in site.markers] == [("vendor", "miners")]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"tier": "capital"}, "tier: Input should be"),
        ({"dimensions": [49, 5, 7]}, "dimensions.0: Input should be less than or equal to 48"),
        ({"dimensions": [7, 33, 7]}, "dimensions.1: Input should be less than or equal to 32"),
        ({"cells": KIOSK["cells"][:1] * 8193}, "at most 8192"),
        ({"cells": KIOSK["cells"][:-1]}, 'needs the marker "vendor"'),
        ({"key": "waystation"}, "the game has a template of this key"),
        (with_cell(at=[0, 1, 0], block="cake"), 'cells.7: uses the unknown block "cake"'),
        (with_cell(at=[7, 1, 0], block="hull"), "cells.7: [7, 1, 0] is outside"),
        (with_cell(at=[0, -1, 0], block="hull"), "is outside"),
        (with_cell(at=[2, 1, 0], to=[1, 1, 0], block="hull"), '"to" is lower'),
        (with_cell(at=[0, 1, 0], block="lava"), "cannot be part of a settlement"),
        (with_cell(at=[0, 1, 0], block="crate"), 'use the marker "loot"'),
        (with_cell(at=[0, 1, 0], block="medbay", shape="dome"), "cannot be shaped"),
        (with_cell(at=[0, 1, 0], block="hull", tint="red"), "#rrggbb"),
        (with_cell(at=[0, 1, 0], block="door", facing=16), "not two cells high"),
        (with_cell(at=[0, 1, 0], to=[0, 2, 0], block="door"), '"facing"'),
        (with_cell(at=[0, 1, 0]), 'either "block" or "marker"'),
        (with_cell(at=[0, 1, 0], marker="loot", detail="cake"), "is one of salvage"),
        (with_cell(at=[0, 2, 0], marker="resident"), "two cells of air over a solid block"),
        (with_cell(at=[3, 2, 3], block="hull"), "two cells of air over a solid block"),
        (with_cell(at=[3, 1, 3], marker="resident"), "two markers"),
        (with_cell(at=[1, 1, 5], block="air"), 'needs the block "medbay"'),
    ],
)
def test_a_problem_names_file_entry_and_cause(tmp_path: Path, fields: dict, cause: str) -> None:
    template = KIOSK | fields
    file = save(tmp_path, template)
    [problem] = problems(tmp_path)
    assert problem.startswith(f"{file}: {template['key']}: ")
    assert cause in problem
    with pytest.raises(StarshardError, match=re.escape(problem)):
        draft_recipe(Settings(content_dir=tmp_path))


def test_files_and_folders_are_capped(tmp_path: Path) -> None:
    save(tmp_path, TEXT.encode() + b" " * 2**20)
    assert "at most 1048576 are allowed" in problems(tmp_path)[0]
    for n in range(32):
        save(tmp_path, KIOSK, f"{n}.json")
    assert "holds 33 templates" in problems(tmp_path)[0]


def test_a_file_saved_on_windows_loads_alike(tmp_path: Path) -> None:
    file = save(tmp_path, TEXT.encode())
    plain = read_user_content(CONTENT, tmp_path)
    assert (list(plain[0]), plain[1]) == (["kiosk"], [])
    file.unlink()
    file = save(tmp_path, TEXT.replace("\n", "\r\n").encode("utf-8-sig"), "Kiosk.JSON")
    assert read_user_content(CONTENT, tmp_path) == plain
    file.rename(file.with_name("kiosk.json.txt"))
    assert 'ends in ".json"' in problems(tmp_path)[0]


def test_the_command_checks_a_folder_of_templates(tmp_path: Path) -> None:
    def check() -> tuple[int, list[str]]:
        done = subprocess.run([*STARSHARD, "content", "check", tmp_path], capture_output=True, text=True)
        return done.returncode, [line.removeprefix(f"{tmp_path}/settlements/") for line in done.stdout.splitlines()]

    save(tmp_path, KIOSK)
    assert check() == (0, ["no problems in 1 templates"])
    save(tmp_path, KIOSK | with_cell(at=[0, 1, 0], block="cake"))
    save(tmp_path, KIOSK | {"key": "heavy", "weight": 0}, "heavy.json")
    assert check() == (
        1,
        [
            "heavy.json: heavy: weight: Input should be greater than or equal to 1, not 0",
            'kiosk.json: kiosk: cells.7: uses the unknown block "cake"',
        ],
    )


LOOKOUT = json.loads((PACKAGED / "data/stations/lookout.json").read_text()) | {"key": "tower", "tier": "post"}


def save_station(folder: Path, *cells: dict, **fields: object) -> None:
    (folder / "stations").mkdir(exist_ok=True)
    (folder / "stations/tower.json").write_text(json.dumps(LOOKOUT | fields | {"cells": [*LOOKOUT["cells"], *cells]}))


def test_a_station_template_is_built_to_its_full_height_in_new_galaxies(tmp_path: Path) -> None:
    save_station(tmp_path, {"at": [3, 31, 3], "block": "brick"}, dimensions=[19, 32, 21])
    recipe = read_recipe(draft_recipe(Settings(seed=1, systems=64, content_dir=tmp_path)).model_dump_json())
    voids = [Void(recipe, body, IDS) for body in chart_galaxy(recipe).worlds.values() if body.kind == "station"]
    towers = [void for void in voids if void.nature.sites[0].size == (19, 34, 21)]
    assert 0 < len(towers) < len(voids) / 4
    (x, y, z), plan = towers[0].nature.sites[0].corner, towers[0].plan(8, -4)
    assert towers[0].lobby == (x + 9.5, y + 3, z + 4.5)
    assert towers[0].sections(plan, plan.top, 1)[0, 3, 3, 15] == IDS["brick"]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ({"at": [5, 0, 12], "block": "air"}, "is open to space at [5, 0, 12]"),
        ({"at": [9, 1, 0], "to": [9, 2, 0], "block": "hull"}, 'needs the block "airlock"'),
        ({"at": [7, 1, 4], "block": "hull"}, "the hangar needs 3 free cells"),
        ({"at": [9, 1, 8], "marker": "hangar"}, 'needs one marker "hangar"'),
    ],
)
def test_a_station_must_be_closed_and_have_a_way_in_and_out(tmp_path: Path, cell: dict, cause: str) -> None:
    save_station(tmp_path, cell)
    [problem] = problems(tmp_path)
    assert cause in problem
