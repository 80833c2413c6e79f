"""Small worlds of every planet type, and ways to read their blocks."""

import dataclasses
import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import xxhash

from shared.content import load_content
from shared.geometry import MIN_SECTION, SECTION, Torus
from worldgen.galaxy import Body, generate_galaxy
from worldgen.recipe import GalaxyOptions, GalaxyRecipe, new_recipe, read_recipe
from worldgen.terrain import Terrain

HERE = Path(__file__).parent
CONTENT = load_content()
KEYS = sorted(CONTENT.blocks, key=lambda key: key != "air")
IDS = {key: n for n, key in enumerate(KEYS)}
TYPES = sorted(CONTENT.planet_types)
STORED = read_recipe((HERE / "recipe_v1.json").read_text())
"""A recipe as a saved galaxy holds it. Neither it nor the hashes of golden_v1.json may ever change."""
SMALL = Torus.around(1136)
"""71 by 34 columns: no noise cell or plot divides it evenly."""


def body_of(planet_type: str, torus: Torus = SMALL, body_id: str = "s1p1", pads: int = 4) -> Body:
    return Body(body_id, "Test", "planet", "s1", None, planet_type, torus, 1.0, 420.0, pads)


@cache
def world(planet_type: str, seed: int = 5, torus: Torus = SMALL, **options: str) -> Terrain:
    return Terrain(new_recipe(seed, GalaxyOptions(**options), CONTENT), body_of(planet_type, torus), IDS)


def read_box(terrain: Terrain, cxs: Iterable[int], czs: Sequence[int], first: int, count: int) -> np.ndarray:
    """Whole columns as one (X, Z, Y) array. Column numbers may run past the seams."""

    def column(cx: int, cz: int) -> np.ndarray:
        plan = terrain.plan(*terrain.body.torus.wrap_column(cx, cz))
        return np.concatenate(terrain.sections(plan, first, count), axis=2)

    return np.concatenate([np.concatenate([column(cx, cz) for cz in czs], axis=1) for cx in cxs])


def read_heights(terrain: Terrain, cxs: Iterable[int], czs: Sequence[int]) -> np.ndarray:
    wrap = terrain.body.torus.wrap_column
    return np.block([[terrain.plan(*wrap(cx, cz)).heights for cz in czs] for cx in cxs]).astype(int)


def is_any(blocks: np.ndarray, keys: Iterable[str]) -> np.ndarray:
    table = np.zeros(len(KEYS), bool)
    table[[IDS[key] for key in keys]] = True
    return table[blocks]


def stored_ids(recipe: GalaxyRecipe = STORED) -> dict[str, int]:
    """Ids for the blocks of a recipe, whatever today's content holds."""
    used = {key for kind in recipe.planet_types.values() for key in kind.block_keys()}
    keys = sorted(used | set(recipe.plant_hosts) | {"bedrock", "pad", "data_cache"})
    return {key: n for n, key in enumerate(["air", *keys])}


def terrain_hash(planet_type: str, ids: dict[str, int], arrange=lambda work, jobs: map(work, jobs)) -> str:
    """A hash of the block keys in a spread of columns. `arrange` may do the jobs in any way that keeps their order."""
    terrain = Terrain(STORED, body_of(planet_type, Torus.around(2512)), ids)
    key_hashes = np.zeros(65536, "<u4")
    for key, block in ids.items():
        key_hashes[block] = xxhash.xxh32_intdigest(key.encode())
    wrap = terrain.body.torus.wrap_column
    jobs = [(wrap(-3 * n, 5 * n - 39), n % 40 == 0) for n in range(120)]
    jobs += [(wrap(pad.x // SECTION + 1, pad.z // SECTION), False) for pad in terrain.pads]

    def work(job) -> bytes:
        plan = terrain.plan(*job[0])
        first = MIN_SECTION if job[1] else plan.ground - 1
        blocks = key_hashes[terrain.sections(plan, first, plan.top - first + 1)]
        return xxhash.xxh64_digest(f"{plan.ground} {plan.top}".encode() + blocks.tobytes())

    pads = str([dataclasses.astuple(pad) for pad in terrain.pads]).encode()
    return xxhash.xxh64_hexdigest(pads + b"".join(arrange(work, jobs)))


def galaxy_hash() -> str:
    galaxy = generate_galaxy(STORED)
    systems = [(system.id, system.name, system.x, system.y) for system in galaxy.systems]
    bodies = [
        (b.id, b.name, b.kind, b.parent, b.planet_type, b.torus.width, b.torus.depth, b.gravity, b.orbit, b.pad_count)
        for b in galaxy.bodies.values()
    ]
    return xxhash.xxh64_hexdigest(json.dumps([systems, bodies, galaxy.starters]).encode())


def all_hashes() -> dict[str, str]:
    return {"galaxy": galaxy_hash()} | {key: terrain_hash(key, stored_ids()) for key in sorted(STORED.planet_types)}
