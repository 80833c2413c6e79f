"""Whether a world that has been built on for years opens as fast as a new one."""

import time
from statistics import median

from cluster.bench.result import Result, Setup, tell
from cluster.bench.stage import Stage, own_stage
from loadtest.client.client import Client
from shared.store.ageing import Patch, scatter_deltas
from shared.store.database import Database

_DELTAS, _IN_VIEW, _IN_A_FAR_COLUMN = 10_000_000, 10_000, 250
_OPENINGS = 15
_START = 808, 8
_BLOCK = "glass"


async def age(setup: Setup) -> Result:
    """One world, new and then with 10 million deltas: from dialling until the window is full."""
    with own_stage(setup, "--linger-s=0") as stage:
        new_ms, client = await _openings(stage)
        in_view = setup.scaled(_IN_VIEW)
        near, far = _in_view(client, in_view), _far_off(client, setup.scaled(_DELTAS) - in_view)
        tell("ageing the world")
        database = Database(stage.cluster.postgres_url, size=1)
        try:
            deltas = await scatter_deltas(database, client.world, _BLOCK, near + far)
        finally:
            await database.close()
        old_ms, client = await _openings(stage)
    result = Result({"deltas": deltas, "deltas_seen": _count_seen(client)})
    result.figures |= {"new_ms_p50": median(new_ms), "old_ms_p50": median(old_ms), "old_ms_first": old_ms[0]}
    result.expect_ratio("times_new", median(old_ms), median(new_ms), "<=", 1.5)
    if result.figures["deltas_seen"] != in_view:
        result.failures.append(f"the first view did not hold {in_view} deltas")
    return result


async def _openings(stage: Stage) -> tuple[list[float], Client]:
    times_ms = []
    for _ in range(stage.setup.scaled(_OPENINGS)):
        await stage.until(lambda status: not status["worlds"], "the world to close")
        await stage.until_warm()
        started_s = time.monotonic()
        async with stage.visitor(start_world="s1p1", start_at=_START) as client:
            await client.wait_for_window()
            times_ms.append((time.monotonic() - started_s) * 1000)
    return times_ms, client


def _in_view(client: Client, count: int) -> list[Patch]:
    columns = sorted(client.session.terrain.columns.items())
    return [Patch(*key, held.top - 1, len(range(n, count, len(columns)))) for n, (key, held) in enumerate(columns)]


def _far_off(client: Client, count: int) -> list[Patch]:
    terrain = client.session.terrain
    across, deep = terrain.torus.columns
    keys = [(cx, cz) for cx in range(across) for cz in range(-deep // 2, deep // 2) if (cx, cz) not in terrain.columns]
    keys = keys[: -(-count // _IN_A_FAR_COLUMN)]
    return [Patch(*key, 3, len(range(n, count, len(keys)))) for n, key in enumerate(keys)]


def _count_seen(client: Client) -> int:
    block = next(number for number, block in client.catalogue.blocks.items() if block.key == _BLOCK)
    held = (column.cells(column.top - 1) for column in client.session.terrain.columns.values())
    return sum(int((cells[:, 0] == block).sum()) for cells in held if cells is not None)
