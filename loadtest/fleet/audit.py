"""Logs every bot in afresh, with a cold cache, and compares what the server shows with what the bot was promised."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from loadtest.client.client import Client
from loadtest.fleet.bot import Bot
from loadtest.fleet.cargo import CargoLedger
from loadtest.fleet.figures import Audit, Stock
from loadtest.fleet.inspection import AT_ONCE, compare_cells_in_view, fetch, log_in_afresh
from loadtest.fleet.ledger import capsules_of, count_items, stacks_of
from loadtest.fleet.plan import Plan
from loadtest.fleet.rounds import Rounds
from loadtest.fleet.scenarios import scenario_of
from loadtest.fleet.stocktaking import take_stock
from loadtest.fleet.weathering import is_same_section
from shared.cells import Cell
from shared.errors import StarshardError
from shared.geometry import Spot
from shared.protocol.limits import CAPSULES_MARKED

_LISTEN_S = 2.0


async def audit_bots(plan: Plan, bots: Sequence[Bot], audit: Audit) -> None:
    """bots: with every answer in. `audit` fills as it goes."""
    turns = asyncio.Semaphore(max(AT_ONCE // plan.processes, 1))
    rounds = Rounds(plan, audit) if scenario_of(plan).survival else None

    async def take_turn(bot: Bot) -> None:
        async with turns:
            try:
                await _audit_bot(plan, bot, audit, rounds)
                audit.bots += 1
            except (StarshardError, TimeoutError) as error:
                audit.unaudited += 1
                audit.findings.append(f"{bot.client.name} could not be audited: {str(error) or 'timed out'}")

    await asyncio.gather(*map(take_turn, bots))
    if rounds is not None:
        await rounds.make(turns)


async def _audit_bot(plan: Plan, bot: Bot, audit: Audit, rounds: Rounds | None) -> None:
    """rounds: of a run whose bots share their items and go on foot."""
    await bot.client.close()  # only now, so that its window has kept up with what others build
    async with log_in_afresh(plan, bot.index, audit) as fresh:
        world = fresh.world
        if isinstance(bot.ledger, CargoLedger):
            await take_stock(fresh, bot.ledger, audit, plan.patience_s)
        elif rounds is None:
            lost, duplicated, findings = _stock_of(fresh, bot).verdict(fresh.name)
            audit.items_lost, audit.items_duplicated = audit.items_lost + lost, audit.items_duplicated + duplicated
            audit.findings += findings
        else:
            _pool(fresh, bot, audit, rounds)
        if world != bot.ledger.world:
            audit.misplaced += 1
            audit.findings.append(f"{fresh.name} is in {world}, not in {bot.ledger.world}")
        # The window of a bot that dropped out has missed the edits since.
        elif bot.is_current:
            async with asyncio.timeout(plan.patience_s):
                await _compare_sections(fresh, bot, audit)
        for world in sorted(bot.ledger.cells, key=lambda world: world != fresh.world):
            left = dict(bot.ledger.cells[world])
            if world == fresh.world:
                async with asyncio.timeout(plan.patience_s):
                    await compare_cells_in_view(fresh, fresh.name, left, audit)
            if rounds is None:
                await _travel_to_cells(fresh, world, left, audit, plan.patience_s)
            else:
                rounds.add_cells(world, fresh.name, left)


def _stock_of(fresh: Client, bot: Bot) -> Stock:
    shown, ledger = count_items(stacks_of(fresh.session)) + fresh.survival.fed, bot.ledger
    return Stock(dict(ledger.items), dict(shown), dict(ledger.may_gain), dict(ledger.may_lose))


def _pool(fresh: Client, bot: Bot, audit: Audit, rounds: Rounds) -> None:
    """Its items and its capsules are of one moment, so that a death during the audit counts nothing twice."""
    if len(capsules := capsules_of(fresh.session)) >= CAPSULES_MARKED:
        raise StarshardError("it has more capsules than the server marks")
    audit.pool(fresh.world, _stock_of(fresh, bot))
    rounds.add_walker(bot.index, fresh)
    for spot in (*bot.ledger.crates(fresh.world), *capsules - bot.ledger.old_capsules):
        rounds.add_container(fresh.world, spot)


async def _compare_sections(fresh: Client, bot: Bot, audit: Audit) -> None:
    held = bot.session.terrain
    wanted = {
        key: [section for section in sorted({*column.blobs, *column.edits}) if column.blob(section) is not None]
        for key, column in held.columns.items()
    }
    different = []
    for key, shown in (await fetch(fresh, wanted)).items():
        for section in wanted[key]:
            if shown.blob(section) is not None:
                audit.sections += 1
                if not is_same_section(held.columns[key], shown, section, fresh.catalogue):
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


async def _travel_to_cells(fresh: Client, world: str, left: dict[Spot, Cell], audit: Audit, patience_s: float) -> None:
    """To the first that is left, until none is."""
    while left:
        first = next(iter(left))
        async with asyncio.timeout(patience_s):
            await fresh.travel(world, (first[0], first[2]))
            await compare_cells_in_view(fresh, fresh.name, left, audit)
        if first in left:
            raise StarshardError(f"travel to {first} in {world} led elsewhere")
