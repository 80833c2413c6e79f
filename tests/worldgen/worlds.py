"""Small worlds of every planet type, and ways to read their blocks."""

import dataclasses
import json
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import xxhash

from shared.content import load_content
from shared.geometry import MIN_SECTION, SECTION, ColumnKey, Spot, Torus
from worldgen.galaxy import Body, generate_galaxy
from worldgen.recipe import KNOWN_VERSIONS, GalaxyOptions, GalaxyRecipe, new_recipe, read_recipe
from worldgen.sites import Site
from worldgen.terrain import Terrain

HERE = Path(__file__).parent
CONTENT = load_content()
KEYS = sorted(CONTENT.blocks, key=lambda key: key != "air")
IDS = {key: n for n, key in enumerate(KEYS)}
TYPES = sorted(CONTENT.planet_types)
STORED = {version: read_recipe((HERE / f"recipe_v{version}.json").read_text()) for version in KNOWN_VERSIONS}
"""Recipes as saved galaxies hold them. Neither they nor the hashes of golden_v*.json may ever change."""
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


def read_around(terrain: Terrain, corner: Spot, size: Spot) -> tuple[np.ndarray, np.ndarray]:
    """The (X, Z, Y) blocks of any box, and their styles."""
    (x, y, z), (width, height, depth) = corner, size
    cxs, sections, czs = (
        range(at // SECTION, (at + side - 1) // SECTION + 1) for at, side in zip(corner, size, strict=True)
    )
    blocks = read_box(terrain, cxs, czs, sections[0], len(sections))
    styles = np.zeros(blocks.shape, np.int64)
    for (i, cx), (j, cz) in product(enumerate(cxs), enumerate(czs)):
        for section, index, cell in terrain.styles(terrain.plan(*terrain.body.torus.wrap_column(cx, cz))):
            if section in sections:
                at = 16 * i + (index >> 8), 16 * j + (index >> 4 & 15), 16 * (section - sections[0]) + (index & 15)
                assert blocks[at] == cell.block
                styles[at] = cell.style
    box = np.s_[x % 16 : x % 16 + width, z % 16 : z % 16 + depth, y % 16 : y % 16 + height]
    return blocks[box], styles[box]


def columns_of(terrain: Terrain, site: Site) -> list[ColumnKey]:
    spans = (range(site.corner[n] // SECTION, (site.corner[n] + site.size[n] - 1) // SECTION + 1) for n in (0, 2))
    return [terrain.body.torus.wrap_column(cx, cz) for cx, cz in product(*spans)]


def _features(terrain: Terrain, which: int) -> list[np.ndarray]:
    columns = product(*(range(0, count, 8) for count in terrain.body.torus.columns))
    found = (terrain.regions.features(cx, cz)[which] for cx, cz in columns)
    return list({rows.tobytes(): rows for rows in found if len(rows)}.values())


def rivers_of(terrain: Terrain) -> list[np.ndarray]:
    return _features(terrain, 0)


def mouths_of(terrain: Terrain) -> list[list[int]]:
    return [mouth for mouths in _features(terrain, 1) for mouth in mouths.tolist()]


def is_any(blocks: np.ndarray, keys: Iterable[str]) -> np.ndarray:
    table = np.zeros(len(KEYS), bool)
    table[[IDS[key] for key in keys]] = True
    return table[blocks]


def stored_ids(recipe: GalaxyRecipe) -> dict[str, int]:
    """Ids for the blocks of a recipe, whatever today's content holds."""
    used = {key for kind in recipe.planet_types.values() for key in kind.block_keys()}
    keys = sorted(used | set(recipe.plant_hosts) | {"bedrock", "pad", "data_cache", *recipe.structure_blocks} - {"air"})
    return {key: n for n, key in enumerate(["air", *keys])}


def terrain_hash(recipe: GalaxyRecipe, planet_type: str, ids: dict[str, int], arrange=map) -> str:
    """A hash of the block keys in a spread of columns. `arrange` may do the jobs in any way that keeps their order."""
    terrain = Terrain(recipe, dataclasses.replace(body_of(planet_type, Torus.around(2512)), starter=True), ids)
    key_hashes = np.zeros(65536, "<u4")
    for key, block in ids.items():
        key_hashes[block] = xxhash.xxh32_intdigest(key.encode())
    wrap = terrain.body.torus.wrap_column
    jobs = [(wrap(-3 * n, 5 * n - 39), n % 40 == 0) for n in range(120)]
    jobs += [(wrap(pad.x // SECTION + 1, pad.z // SECTION), False) for pad in terrain.pads]
    jobs += [(column, False) for site in terrain.sites for column in columns_of(terrain, site)]
    spots = [*(node for river in rivers_of(terrain) for node in river[::6]), *mouths_of(terrain)]
    jobs += [(wrap(int(spot[0]) // SECTION, int(spot[1]) // SECTION), False) for spot in spots]

    def work(job) -> bytes:
        plan = terrain.plan(*job[0])
        first = MIN_SECTION if job[1] else plan.ground - 1
        blocks = key_hashes[terrain.sections(plan, first, plan.top - first + 1)]
        styles = "".join(f" {section} {index} {cell.style}" for section, index, cell in sorted(terrain.styles(plan)))
        return xxhash.xxh64_digest(f"{plan.ground} {plan.top}{styles}".encode() + blocks.tobytes())

    pads = str([dataclasses.astuple(pad) for pad in terrain.pads]).encode()
    return xxhash.xxh64_hexdigest(
        pads + "".join(json.dumps(site[:5]) for site in terrain.sites).encode() + b"".join(arrange(work, jobs))
    )


def galaxy_hash(recipe: GalaxyRecipe) -> str:
    galaxy = generate_galaxy(recipe)
    systems = [(system.id, system.name, system.x, system.y) for system in galaxy.systems]
    bodies = [
        (b.id, b.name, b.kind, b.parent, b.planet_type, b.torus.width, b.torus.depth, b.gravity, b.orbit, b.pad_count)
        for b in galaxy.bodies.values()
    ]
    return xxhash.xxh64_hexdigest(json.dumps([systems, bodies, galaxy.starters]).encode())


def all_hashes(recipe: GalaxyRecipe) -> dict[str, str]:
    terrains = {key: terrain_hash(recipe, key, stored_ids(recipe)) for key in sorted(recipe.planet_types)}
    return {"galaxy": galaxy_hash(recipe)} | terrains
