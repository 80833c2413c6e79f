"""Brings the bots of a run into their worlds."""

import asyncio
import time

from loadtest.client.blobs import BlobCache
from loadtest.client.client import Client
from loadtest.client.session import Session
from loadtest.fleet.bot import Bot
from loadtest.fleet.plan import RADIUS, Plan
from loadtest.fleet.report import Outcome
from loadtest.fleet.scenarios import choose_worlds, part_of, scenario_of
from loadtest.fleet.stepping import Stepper
from loadtest.fleet.survey import is_watcher
from shared.errors import StarshardError
from shared.protocol import limits
from shared.protocol.intents import Hello

_AT_ONCE = 128
"""Half of what a gateway lets queue for Postgres."""
_CACHED_BLOBS = 2_048
"""Six windows' worth."""


async def join_all(plan: Plan, outcome: Outcome, stepper: Stepper) -> None:
    """The first bot goes alone to learn the catalogue, and what stops it stops the run."""
    worlds: list[str] = []
    started_s, turns = time.monotonic(), asyncio.Semaphore(_AT_ONCE)

    async def take_turn(index: int) -> None:
        async with turns:
            try:
                await _join(plan, index, worlds, outcome, stepper)
            except (StarshardError, TimeoutError) as error:
                outcome.problems.append(f"{plan.name(index)} did not spawn: {str(error) or 'timed out'}")

    await _join(plan, 0, worlds, outcome, stepper)
    async with asyncio.TaskGroup() as joins:
        for index in range(1, plan.count):
            joins.create_task(take_turn(index))
    if len(outcome.bots) == plan.count:
        outcome.all_spawned_s = time.monotonic() - started_s


async def _join(plan: Plan, index: int, worlds: list[str], outcome: Outcome, stepper: Stepper) -> None:
    scenario = scenario_of(plan)
    routine = scenario.routine(part_of(plan, index, worlds))
    world, (x, z) = worlds[index % plan.worlds] if worlds else None, routine.start_at
    hello = Hello(limits.VERSION, plan.name(index), plan.token(index), RADIUS, scenario.terrain, 0, world, (x, z))
    session = Session(hello, BlobCache(_CACHED_BLOBS), watch=is_watcher(index, plan.count))
    client, started_s = Client(plan.urls_for(index), session), time.monotonic()
    await client.open(plan.patience_s, await_server=bool(worlds))
    try:
        if world is None:
            worlds += choose_worlds(plan, session)
            world = worlds[0]
        # A name from an earlier run starts where that left it.
        if session.world != world or session.terrain.torus.distance(session.position, (x, session.position[1], z)) > 1:
            async with asyncio.timeout(plan.patience_s):
                await client.travel(world, (x, z))
    except BaseException:
        await client.close()
        raise
    outcome.tally.join_s.append(session.entered_s - started_s)
    outcome.bots.append(bot := Bot(index, client, outcome.tally))
    stepper.add(bot, routine)
