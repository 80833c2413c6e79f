"""Brings the bots of a run into their worlds."""

import asyncio
import time
from collections.abc import Callable, Sequence

from loadtest.client.blobs import BlobCache
from loadtest.client.client import Client
from loadtest.client.errors import Refused
from loadtest.client.lag import Lag
from loadtest.client.session import Session
from loadtest.fleet.bot import Bot
from loadtest.fleet.figures import Figures
from loadtest.fleet.plan import RADIUS, Plan
from loadtest.fleet.routine import Routine, Scenario
from loadtest.fleet.scenarios import choose_worlds, part_of, scenario_of
from loadtest.fleet.survey import is_watcher
from shared.errors import StarshardError
from shared.protocol import limits
from shared.protocol.intents import Hello

_AT_ONCE = 128
"""Half of what a gateway lets queue for Postgres."""
_CACHED_BLOBS = 2_048
"""Six windows' worth."""


async def scout(plan: Plan) -> list[str]:
    """The first bot goes ahead to learn the run's worlds, and what stops it stops the run."""
    start_at = scenario_of(plan).routine(part_of(plan, 0, [""] * plan.worlds)).start_at
    hello = Hello(limits.VERSION, plan.name(0), plan.token(0), 1, "pulled", 0, plan.first_world, start_at)
    client = Client(plan.urls, Session(hello, prefetch=False, watch=False), None, plan.load_test_token, plan.ca_file)
    await client.open(plan.patience_s)
    try:
        if plan.first_world is not None and plan.first_world != client.world:
            await client.travel(plan.first_world, start_at)
    except Refused as refusal:
        raise StarshardError(f"cannot play on {plan.first_world!r}: {refusal}") from None
    finally:
        await client.close()
    return choose_worlds(plan, client.session)


async def join_all(
    plan: Plan, indices: range, worlds: Sequence[str], figures: Figures, on_join: Callable[[Bot, Routine], None]
) -> None:
    scenario = scenario_of(plan)
    started_s, turns = time.monotonic(), asyncio.Semaphore(max(_AT_ONCE // plan.processes, 1))

    async def take_turn(index: int) -> None:
        await asyncio.sleep(plan.ramp_s * index / plan.count)
        async with turns:
            try:
                on_join(*await _join(plan, scenario, index, worlds, figures))
                figures.spawned_after_s.add(time.monotonic() - started_s)
            except (StarshardError, TimeoutError) as error:
                figures.problems.append(f"{plan.name(index)} did not spawn: {str(error) or 'timed out'}")

    async with asyncio.TaskGroup() as joins:
        for index in indices:
            joins.create_task(take_turn(index))


async def _join(
    plan: Plan, scenario: Scenario, index: int, worlds: Sequence[str], figures: Figures
) -> tuple[Bot, Routine]:
    routine = scenario.routine(part_of(plan, index, worlds))
    world, (x, z) = worlds[index % plan.worlds], routine.start_at
    hello = Hello(limits.VERSION, plan.name(index), plan.token(index), RADIUS, scenario.terrain, 0, world, (x, z))
    watch = scenario.watch or (is_watcher(index, plan.count) and not scenario.spacefaring)
    session = Session(hello, BlobCache(_CACHED_BLOBS), prefetch=not scenario.spacefaring, watch=watch)
    lag = Lag(plan.delay_ms / 1000, plan.jitter_ms / 1000) if plan.delay_ms or plan.jitter_ms else None
    client, started_s = Client(plan.urls_for(index), session, lag, plan.load_test_token, plan.ca_file), time.monotonic()
    await client.open(plan.patience_s, await_server=True)
    try:
        async with asyncio.timeout(plan.patience_s):
            await routine.take_place(client, world)
            ledger = await routine.open_ledger(client)
    except BaseException:
        await client.close()
        raise
    figures.join_s.add(session.entered_s - started_s)
    return Bot(index, client, figures, ledger), routine
