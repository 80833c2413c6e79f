"""A stored recipe yields the same blocks for ever. If a hash here changes, saved galaxies have been damaged."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.worldgen.worlds import HERE, STORED, galaxy_hash, stored_ids, terrain_hash
from worldgen.recipe import read_recipe

GOLDEN = {version: json.loads((HERE / f"golden_v{version}.json").read_text()) for version in STORED}
STORED_TYPES = [(version, key) for version, recipe in STORED.items() for key in sorted(recipe.planet_types)]


@pytest.mark.parametrize("version", STORED)
def test_the_galaxy_is_pinned(version: int) -> None:
    recipe = STORED[version]
    assert recipe.generator_version == version
    assert read_recipe(recipe.model_dump_json()).model_dump() == recipe.model_dump()
    assert galaxy_hash(recipe) == GOLDEN[version]["galaxy"]


@pytest.mark.parametrize(("version", "planet_type"), STORED_TYPES)
def test_terrain_is_pinned(version: int, planet_type: str) -> None:
    assert terrain_hash(STORED[version], planet_type, stored_ids(STORED[version])) == GOLDEN[version][planet_type]


@pytest.mark.parametrize(("version", "planet_type"), STORED_TYPES)
def test_block_ids_do_not_matter(version: int, planet_type: str) -> None:
    keys = list(stored_ids(STORED[version]))[1:]
    ids = dict(zip(keys, random.Random(planet_type).sample(range(1, 65536), len(keys)), strict=True))
    assert terrain_hash(STORED[version], planet_type, {"air": 0} | ids) == GOLDEN[version][planet_type]


@pytest.mark.parametrize("version", STORED)
@pytest.mark.parametrize("planet_type", ["jungle", "skylands", "brimstone"])
def test_order_and_threads_do_not_matter(version: int, planet_type: str) -> None:
    def backwards(work, jobs):
        return [work(job) for job in jobs[::-1]][::-1]

    recipe, ids = STORED[version], stored_ids(STORED[version])
    assert terrain_hash(recipe, planet_type, ids, backwards) == GOLDEN[version][planet_type]
    with ThreadPoolExecutor(4) as pool:
        assert terrain_hash(recipe, planet_type, ids, pool.map) == GOLDEN[version][planet_type]


def test_another_process_agrees() -> None:
    program = (
        "import json; from tests.worldgen.worlds import STORED, all_hashes;"
        "print(json.dumps([all_hashes(recipe) for recipe in STORED.values()]))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    output = subprocess.check_output([sys.executable, "-c", program], cwd=HERE.parent.parent, env=environment)
    assert json.loads(output) == list(GOLDEN.values())
