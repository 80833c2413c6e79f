"""Logs every bot in afresh, with a cold cache, and compares what the server shows with what the bot was promised."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from loadtest.client.client import Client
from loadtest.client.columns import HeldColumn
from loadtest.client.session import Session
from loadtest.client.terrain import Terrain
from loadtest.fleet.bot import Bot
from loadtest.fleet.figures import Audit
from loadtest.fleet.plan import RADIUS, Plan
from shared.cells import Cell
from shared.errors import StarshardError
from shared.geometry import SECTION, ColumnKey, Spot
from shared.protocol import limits
from shared.protocol.intents import Hello

_AT_ONCE = 100
_LISTEN_S = 2.0


async def audit_bots(plan: Plan, bots: Sequence[Bot], audit: Audit) -> None:
    """bots: with every answer in. `audit` fills as it goes."""
    turns = asyncio.Semaphore(max(_AT_ONCE // plan.processes, 1))

    async def take_turn(bot: Bot) -> None:
        async with turns:
            try:
                await _audit_bot(plan, bot, audit)
                audit.bots += 1
            except (StarshardError, TimeoutError) as error:
                audit.unaudited += 1
                audit.findings.append(f"{bot.client.name} could not be audited: {str(error) or 'timed out'}")

    await asyncio.gather(*map(take_turn, bots))


async def _audit_bot(plan: Plan, bot: Bot, audit: Audit) -> None:
    await bot.client.close()  # only now, so that its window has kept up with what others build
    hello = Hello(limits.VERSION, plan.name(bot.index), plan.token(bot.index), RADIUS, "pulled")
    fresh = Client(plan.urls_for(bot.index), Session(hello, prefetch=False, watch=False), None, plan.load_test_token)
    # A server that has failed one audit is not waited for by each of the rest.
    await fresh.open(plan.patience_s, await_server=not audit.unaudited)
    try:
        _compare_items(fresh, bot.ledger.items, audit)
        if fresh.world != bot.ledger.world:
            audit.misplaced += 1
            audit.findings.append(f"{fresh.name} is in {fresh.world}, not in {bot.ledger.world}")
        # The window of a bot that dropped out has missed the edits since.
        elif bot.is_current:
            async with asyncio.timeout(plan.patience_s):
                await _compare_sections(fresh, bot, audit)
        for world in sorted(bot.ledger.cells, key=lambda world: world != fresh.world):
            await _compare_cells(fresh, world, bot.ledger.cells[world], audit, plan.patience_s)
    finally:
        await fresh.close()


def _compare_items(fresh: Client, owed: Counter[str], audit: Audit) -> None:
    shown = fresh.items
    for item in sorted(shown.keys() | owed.keys()):
        if surplus := shown[item] - owed[item]:
            audit.items_duplicated += max(surplus, 0)
            audit.items_lost += max(-surplus, 0)
            audit.findings.append(f"{fresh.name} has {shown[item]} {item}, not {owed[item]}")


async def _fetch(fresh: Client, wanted: dict[ColumnKey, list[int]]) -> dict[ColumnKey, HeldColumn]:
    """Those of the columns that are in the window, once they hold the wanted sections, each list in rising order."""
    terrain: Terrain | None = None
    missing: dict[ColumnKey, list[int]] = {}

    def has_all() -> bool:
        nonlocal terrain, missing
        if fresh.session.terrain.window is None:
            return False
        if terrain is not fresh.session.terrain:  # a new visit, should the world change its shard meanwhile
            terrain = fresh.session.terrain
            missing = {key: sections for key, sections in wanted.items() if terrain.covers(key)}
        for key, sections in list(missing.items()):
            if (column := terrain.columns.get(key)) is not None:
                lowest = min(column.ground, fresh.spot[1] // SECTION) - limits.PULL_DEPTH
                if all(section < lowest or column.blob(section) is not None for section in sections):
                    del missing[key]
                else:
                    terrain.pull(key, max(sections[0], lowest), sections[-1])
        return not missing

    await fresh.until(has_all)
    assert terrain is not None
    return {key: terrain.columns[key] for key in wanted if key in terrain.columns}


async def _compare_sections(fresh: Client, bot: Bot, audit: Audit) -> None:
    held = bot.session.terrain
    wanted = {
        key: [section for section in sorted({*column.blobs, *column.edits}) if column.blob(section) is not None]
        for key, column in held.columns.items()
    }
    different = []
    for key, shown in (await _fetch(fresh, wanted)).items():
        for section in wanted[key]:
            if shown.blob(section) is not None:
                audit.sections += 1
                if not is_same_section(held.columns[key], shown, section):
                    different.append(f"{fresh.name} held another section {section} of {key} in {fresh.world}")
    if different and await _are_others_building(fresh, bot):
        audit.sections_contested += len(different)
    else:
        audit.chunk_mismatches += len(different)
        audit.findings += different


async def _are_others_building(fresh: Client, bot: Bot) -> bool:
    """The run's own edits have all been seen, so a later one in this window is from outside the fleet."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_LISTEN_S):
            await fresh.until(lambda: bot.session.edits_seen > bot.edits_at_end or fresh.session.edits_seen)
            return True
    return False


def is_same_section(one: HeldColumn, other: HeldColumn, section: int) -> bool:
    if one.blob(section) == other.blob(section) and one.edits.get(section) == other.edits.get(section):
        return True
    cells, other_cells = one.cells(section), other.cells(section)
    return cells is not None and other_cells is not None and np.array_equal(cells, other_cells)


async def _compare_cells(fresh: Client, world: str, owed: dict[Spot, Cell], audit: Audit, patience_s: float) -> None:
    """Those in view first; then it travels to the first that is left, until none is."""
    left, must_travel = dict(owed), fresh.world != world
    while left:
        sections: dict[ColumnKey, set[int]] = {}
        for x, y, z in left:
            sections.setdefault((x >> 4, z >> 4), set()).add(y >> 4)
        first = next(iter(left))
        async with asyncio.timeout(patience_s):
            if must_travel:
                await fresh.travel(world, (first[0], first[2]))
            columns = await _fetch(fresh, {key: sorted(wanted) for key, wanted in sections.items()})
        for spot in [spot for spot in left if (spot[0] >> 4, spot[2] >> 4) in columns]:
            audit.cells += 1
            if (shown := columns[spot[0] >> 4, spot[2] >> 4].cell(*spot)) != (cell := left.pop(spot)):
                audit.edits_lost += 1
                audit.findings.append(f"{fresh.name} left {cell} at {spot} in {world}, which shows {shown}")
        if must_travel and first in left:
            raise StarshardError(f"travel to {first} in {world} led elsewhere")
        must_travel = True
