"""Prints the generator's figures for docs/worlds.md: `python -m tests.worldgen.measure`."""

import time
import zlib

import numpy as np

from shared.geometry import SECTION_CELLS, Torus
from tests.worldgen.worlds import CONTENT, IDS, TYPES, body_of, is_any
from worldgen.recipe import GalaxyOptions, new_recipe
from worldgen.terrain import Terrain

COLUMNS = [(7 * x, 7 * z) for x in range(25) for z in range(20)]


def main() -> None:
    recipe = new_recipe(1, GalaxyOptions(), CONTENT)
    start = time.thread_time()
    terrain = Terrain(recipe, body_of("meadow"), IDS)
    terrain.sections(terrain.plan(0, 0), 0, 1)
    print(f"compiling or loading the kernels: {time.thread_time() - start:.1f} s")
    print("type        new ms  column µs  M blocks/s  ore %  caves %  zlib bytes/chunk")
    for key in TYPES:
        start = time.thread_time()
        terrain = Terrain(recipe, body_of(key, Torus.around(8000), pads=16), IDS)
        built = time.thread_time()
        for _ in range(3):
            for column in COLUMNS:
                plan = terrain.plan(*column)
                terrain.sections(plan, plan.ground - 2, 4)
        column_s = (time.thread_time() - built) / (3 * len(COLUMNS))

        plans = [terrain.plan(*column) for column in COLUMNS]
        rock = np.stack([terrain.sections(plan, plan.ground - 4, 3) for plan in plans])
        ore = is_any(rock, [ore.block for ore in CONTENT.planet_types[key].ores]).sum() / np.count_nonzero(rock)
        chunks = [chunk for plan in plans[::5] for chunk in terrain.sections(plan, plan.ground - 2, 4)]
        packed = np.mean([len(zlib.compress(chunk.astype(np.uint8).tobytes())) for chunk in chunks])
        print(
            f"{key:10} {(built - start) * 1e3:7.0f} {column_s * 1e6:10.0f} {4 * SECTION_CELLS / column_s / 1e6:11.0f}"
            f" {ore * 100:6.1f} {(rock == 0).mean() * 100:8.1f} {packed:17.0f}"
        )


if __name__ == "__main__":
    main()
