"""A stored recipe yields the same blocks for ever. If a hash here changes, saved galaxies have been damaged."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.worldgen.worlds import HERE, STORED, galaxy_hash, stored_ids, terrain_hash
from worldgen.recipe import GENERATOR_VERSION

GOLDEN = json.loads((HERE / f"golden_v{GENERATOR_VERSION}.json").read_text())
STORED_TYPES = sorted(STORED.planet_types)


def test_the_galaxy_is_pinned() -> None:
    assert galaxy_hash() == GOLDEN["galaxy"]


@pytest.mark.parametrize("planet_type", STORED_TYPES)
def test_terrain_is_pinned(planet_type: str) -> None:
    assert terrain_hash(planet_type, stored_ids()) == GOLDEN[planet_type]


@pytest.mark.parametrize("planet_type", STORED_TYPES)
def test_block_ids_do_not_matter(planet_type: str) -> None:
    keys = list(stored_ids())[1:]
    ids = dict(zip(keys, random.Random(planet_type).sample(range(1, 65536), len(keys)), strict=True))
    assert terrain_hash(planet_type, {"air": 0} | ids) == GOLDEN[planet_type]


@pytest.mark.parametrize("planet_type", ["jungle", "skylands", "brimstone"])
def test_order_and_threads_do_not_matter(planet_type: str) -> None:
    def backwards(work, jobs):
        return [work(job) for job in jobs[::-1]][::-1]

    assert terrain_hash(planet_type, stored_ids(), backwards) == GOLDEN[planet_type]
    with ThreadPoolExecutor(4) as pool:
        assert terrain_hash(planet_type, stored_ids(), pool.map) == GOLDEN[planet_type]


def test_another_process_agrees() -> None:
    program = "import json; from tests.worldgen.worlds import all_hashes; print(json.dumps(all_hashes()))"
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    output = subprocess.check_output([sys.executable, "-c", program], cwd=HERE.parent.parent, env=environment)
    assert json.loads(output) == GOLDEN
