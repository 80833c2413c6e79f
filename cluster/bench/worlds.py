"""The cost of a world: in memory, when idle, and to those who travel there."""

import asyncio
import time
from contextlib import AsyncExitStack
from statistics import median

from cluster.bench.meter import private_megabytes
from cluster.bench.players import expect_full_service
from cluster.bench.result import Result, Setup, tell
from cluster.bench.stage import Stage, own_stage
from loadtest.client.client import Client
from shared.protocol.limits import TICK_S, TRAVEL_INTERVAL_S

_WORLDS, _BOTS_EACH = 30, 10
_IDLE_S = 20.0
_TRAVELLERS = 4


async def worlds(setup: Setup) -> Result:
    """30 worlds: each opened by a traveller, then with one idle player, then with 10 `waypoints` bots as well."""
    with own_stage(setup) as stage:
        async with AsyncExitStack() as visitors:
            first = await visitors.enter_async_context(stage.visitor())
            bodies = [body for body in first.catalogue.bodies.values() if body.id != first.world]
            others = [body.id for kind in ("planet", "moon") for body in bodies if body.kind == kind]
            chosen = [first.world, *others[: setup.scaled(_WORLDS) - 1]]
            tell(f"opening {len(chosen)} worlds")
            opening_ms = []
            for world in chosen[1:]:
                visitor = await visitors.enter_async_context(stage.visitor(start_world=chosen[0]))
                await stage.until_warm()
                opening_ms.append(await _travel_ms(visitor, world))
            idle = await _idle_cores(stage, len(chosen))

            travels_ms: list[float] = []
            plan = stage.plan("waypoints", _BOTS_EACH * len(chosen), 60, worlds=len(chosen))
            async with stage.playing(plan) as played:
                until_s = time.monotonic() + 0.9 * plan.duration_s
                tours = [chosen[n * len(chosen) // _TRAVELLERS :] + chosen * 100 for n in range(_TRAVELLERS)]
                await asyncio.gather(*(_tour(stage, tour, until_s, travels_ms) for tour in tours))
                sizes = [private_megabytes(shard["pid"]) for shard in stage.status()["shards"] if shard["world"]]
    result = played.result().result()
    result.figures |= {
        "worlds": len(sizes),
        "shard_megabytes_p50": median(sizes),
        "shard_megabytes_max": max(sizes),
        **idle,
        "travels": len(travels_ms),
        "travel_running_ms_p50": median(travels_ms) if travels_ms else None,
        "travel_closed_ms_p50": median(opening_ms),
        "travel_closed_ms_max": max(opening_ms),
    }
    expect_full_service(result)
    result.expect("shard_megabytes_max", "<=", 200)
    result.expect("idle_world_cores", "<=", 0.02)
    result.expect("travel_running_ms_p50", "<=", 3 * TICK_S * 1000)
    result.expect("travel_closed_ms_max", "<=", 1_000)
    return result


async def _travel_ms(client: Client, world: str) -> float:
    started_s = time.monotonic()
    await client.travel(world)
    return (time.monotonic() - started_s) * 1000


async def _tour(stage: Stage, tour: list[str], until_s: float, travels_ms: list[float]) -> None:
    async with stage.visitor(start_world=tour[0]) as client:
        for world in tour[1:]:
            await asyncio.sleep(1.23 * TRAVEL_INTERVAL_S)  # no whole number of ticks
            if time.monotonic() > until_s:
                return
            travels_ms.append(await _travel_ms(client, world))


async def _idle_cores(stage: Stage, count: int) -> dict[str, object]:
    """The whole server's CPU is shared out over the worlds, though part of it would be spent with none."""
    await stage.until_warm()
    await asyncio.sleep(1)
    start = stage.read_usage()
    await asyncio.sleep(stage.setup.seconds(_IDLE_S))
    cores = stage.read_usage().cores_since(start)
    return {"idle_world_cores": sum(cores.values()) / count, "idle_cores_by_role": cores}
