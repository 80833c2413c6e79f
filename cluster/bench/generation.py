"""The generator alone, on one thread."""

import math
import time
from statistics import median

import numpy as np

from cluster.bench.result import Result, Setup, tell
from shared.content import load_content
from shared.geometry import SECTION_CELLS, Torus
from worldgen.galaxy import Body
from worldgen.recipe import GalaxyOptions, new_recipe
from worldgen.terrain import Terrain

_SIDE_COLUMNS, _SECTIONS, _BELOW_GROUND = 40, 10, 7
"""The box, and its place about the surface, that Luanti is timed on."""
_REPEATS = 5


async def terrain(setup: Setup) -> Result:
    """640 x 160 x 640 blocks of the costliest planet type, beside Luanti."""
    content = load_content()
    recipe = new_recipe(1, GalaxyOptions(), content)
    ids = {key: n for n, key in enumerate(sorted(content.blocks, key=lambda key: key != "air"))}
    side = max(round(_SIDE_COLUMNS * math.sqrt(setup.scale)), 2)
    generators = {
        kind: Terrain(recipe, Body("s1p1", "", "planet", "s1", None, kind, Torus.around(8000), 1.0, 1.0, 16), ids)
        for kind in content.planet_types
    }
    tell(f"generating {len(generators)} planet types")
    _fill_box(next(iter(generators.values())), 1)  # compiles or loads the kernels
    rates = {kind: _fill_box(generator, side)[0] for kind, generator in generators.items()}
    costliest = min(rates, key=rates.__getitem__)
    runs = [_fill_box(generators[costliest], side) for _ in range(_REPEATS)]
    result = Result(
        {
            "blocks_per_s": median(rate for rate, _ in runs),
            "planet_type": costliest,
            "blocks": side * side * _SECTIONS * SECTION_CELLS,
            "filled_share": runs[0][1],
            "fastest_type_blocks_per_s": max(rates.values()),
        }
    )
    tell("running Luanti")
    peer = result.peers["luanti"] = setup.peers.luanti()
    result.expect_ratio("times_luanti", result.figures["blocks_per_s"], peer.get("blocks_per_s"), ">=", 10)
    return result


def _fill_box(generator: Terrain, side: int) -> tuple[float, float]:
    """Blocks a second, and the share of them that is not air."""
    started_s = time.perf_counter()
    plans = [generator.plan(cx, cz) for cx in range(side) for cz in range(side)]
    first = int(median(plan.ground for plan in plans)) - _BELOW_GROUND
    columns = [generator.sections(plan, first, _SECTIONS) for plan in plans]
    seconds, blocks = time.perf_counter() - started_s, sum(column.size for column in columns)
    return blocks / seconds, sum(map(np.count_nonzero, columns)) / blocks
