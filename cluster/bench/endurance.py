"""What must not grow or stall, however long or hard a world is used."""

import asyncio
from dataclasses import replace
from statistics import median

from cluster.bench.meter import private_megabytes
from cluster.bench.players import expect_full_service
from cluster.bench.result import Result, Setup
from cluster.bench.stage import Stage, own_stage
from loadtest.fleet.run import run_fleet
from shared.protocol.limits import TICK_S

_LONG_S, _LOOKS = 900.0, 30
_FLAT = 1.02


async def memory(setup: Setup) -> Result:
    """15 minutes of 400 `waypoints` bots and 100 that fly in straight lines, on one world."""
    with own_stage(setup) as stage:
        walkers, flyers = (
            stage.plan(name, setup.scaled(n), _LONG_S) for name, n in (("waypoints", 400), ("flyers", 100))
        )
        async with stage.playing(flyers) as flown, stage.playing(walkers) as walked:
            looks = []
            for _ in range(_LOOKS):
                looks.append(await asyncio.to_thread(_look, stage))
                await asyncio.sleep(0.9 * walkers.duration_s / _LOOKS)
    result = walked.result().result()
    result.failures += flown.result().report.failures
    result.figures["flyers_window_filled"] = flown.result().report.window_filled
    result.figures |= {key: [round(look[key], 1) for look in looks] for key in looks[0]}
    expect_full_service(result)
    result.expect("flyers_window_filled", ">=", 0.95)
    for role in ("shard", "gateway"):
        # The first third is left out: caches take that long to fill.
        sizes, third = result.figures[f"{role}_megabytes"], _LOOKS // 3
        result.figures[f"{role}_growth"] = median(sizes[-third:]) / median(sizes[third:-third])
        result.expect(f"{role}_growth", "<=", _FLAT)
    return result


def _look(stage: Stage) -> dict[str, float]:
    status, usage = stage.status(), stage.read_usage()
    return {
        "shard_megabytes": sum(private_megabytes(shard["pid"]) for shard in status["shards"] if shard["world"]),
        "gateway_megabytes": sum(private_megabytes(pid) for pid, its in usage.by_pid.items() if its.role == "gateway"),
        "chunks": sum(world["chunks"] for world in status["worlds"]),
    }


async def flood(setup: Setup) -> Result:
    """100 `builders` play on while 1,000 bots log in at once and fly off into new terrain."""
    with own_stage(setup) as stage:
        await stage.until_warm()
        calm = await stage.play(stage.plan("builders", setup.scaled(100), 10))
        stop = asyncio.Event()
        # The flood has processes of its own, so that it cannot delay the builders by anything but the server.
        flyers = stage.plan("flyers", setup.scaled(1_000), 10, processes=2, warm_up_s=0)
        builders = stage.plan("builders", setup.scaled(100), seed=2)
        async with stage.playing(replace(builders, duration_s=3_600), stop) as played:
            flooding = await run_fleet(flyers)
            stop.set()
    result = played.result().result()
    result.failures += flooding.failures + calm.report.failures
    result.figures |= {
        "calm_answer_ms_p99": calm.report.answer_ms_p99,
        "flood_spawned_s": flooding.all_spawned_s,
        "flood_columns_per_s": flooding.columns_per_s,
    }
    expect_full_service(result)
    result.expect("tick_ms_p99", "<=", TICK_S * 1000)
    # The tick's own time leaves out what happens between ticks. The builders' answers leave out nothing.
    result.expect("answer_ms_p99", "<=", 5 * TICK_S * 1000)
    result.expect("longest_stall_s", "<=", 10 * TICK_S)
    return result
