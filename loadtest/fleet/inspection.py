"""A fresh login of one bot, and what it is shown of the terrain."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from loadtest.client.client import Client
from loadtest.client.columns import HeldColumn
from loadtest.client.session import Session
from loadtest.fleet.figures import Audit
from loadtest.fleet.plan import RADIUS, Plan
from loadtest.fleet.weathering import is_kept
from shared.cells import Cell
from shared.geometry import SECTION, ColumnKey, Spot
from shared.protocol import limits
from shared.protocol.intents import Hello
from shared.protocol.state import Window

AT_ONCE = 100


@asynccontextmanager
async def log_in_afresh(plan: Plan, index: int, audit: Audit, to_walk: bool = False) -> AsyncIterator[Client]:
    hello = Hello(limits.VERSION, plan.name(index), plan.token(index), RADIUS, "pulled")
    fresh = Client(
        plan.urls_for(index), Session(hello, prefetch=to_walk, watch=False), None, plan.load_test_token, plan.ca_file
    )
    # A server that has failed one audit is not waited for by each of the rest.
    await fresh.open(plan.patience_s, await_server=not audit.unaudited)
    try:
        yield fresh
    finally:
        await fresh.close()


async def fetch(fresh: Client, wanted: dict[ColumnKey, list[int]]) -> dict[ColumnKey, HeldColumn]:
    """Those of the columns that are in the window, once they hold the wanted sections, each list in rising order."""
    window: Window | None = None
    missing: dict[ColumnKey, list[int]] = {}

    def has_all() -> bool:
        nonlocal window, missing
        if (terrain := fresh.session.terrain).window is None:
            return False
        if window is not terrain.window:  # the world has changed its shard, or the bot has died and woken elsewhere
            window = terrain.window
            missing = {key: sections for key, sections in wanted.items() if terrain.covers(key)}
        for key, sections in list(missing.items()):
            if (column := terrain.columns.get(key)) is not None:
                lowest = min(column.ground, fresh.spot[1] // SECTION) - limits.PULL_DEPTH
                if all(section < lowest or column.blob(section) is not None for section in sections):
                    del missing[key]
                else:
                    terrain.pull(key, max(sections[0], lowest), sections[-1])
        return not missing

    while not has_all():  # more frames may have come before this task got its turn
        await fresh.until(has_all)
    columns = fresh.session.terrain.columns
    return {key: columns[key] for key in wanted if key in columns}


async def compare_cells_in_view(fresh: Client, owner: str, left: dict[Spot, Cell], audit: Audit) -> None:
    """Takes them out of `left`."""
    sections: dict[ColumnKey, set[int]] = {}
    for x, y, z in left:
        sections.setdefault((x >> 4, z >> 4), set()).add(y >> 4)
    columns = await fetch(fresh, {key: sorted(wanted) for key, wanted in sections.items()})
    for spot in [spot for spot in left if (spot[0] >> 4, spot[2] >> 4) in columns]:
        audit.cells += 1
        if not is_kept(cell := left.pop(spot), column := columns[spot[0] >> 4, spot[2] >> 4], spot, fresh.catalogue):
            audit.edits_lost += 1
            audit.findings.append(f"{owner} left {cell} at {spot} in {fresh.world}, which shows {column.cell(*spot)}")
