"""What a crowd costs the browser client."""

import asyncio
from statistics import median

from cluster.bench.result import Result, Setup, tell
from cluster.bench.stage import Stage, own_stage
from loadtest import connect

_CROWDS = 0, 50, 200
_NAME, _TOKEN = "onlooker", "a-token-for-a-benchmark"
_LOOK_S = 15
_NOTE_EACH_FRAME = "void (window.frameScriptsMs = [], overlay.count = (_, ms) => frameScriptsMs.push(ms))"


async def browser(setup: Setup) -> Result:
    """Draw calls and script time a frame in Chromium, looking at 0, 50 and 200 `helix` bots."""
    with own_stage(setup) as stage:
        points = await _look_at_crowds(stage)
    result, (empty, few, many) = Result({"points": points}), points
    result.figures |= {
        "draw_calls_added": many["draw_calls"] - few["draw_calls"],
        "script_ms_added": many["script_ms"] - empty["script_ms"],
    }
    result.expect("draw_calls_added", "<=", 0)
    result.expect("script_ms_added", "<=", 1)
    return result


async def _look_at_crowds(stage: Stage) -> list[dict[str, float]]:
    from loadtest.browser import Tab, chromium

    async with connect(stage.cluster.url, _NAME, _TOKEN, start_world="s1p1", start_at=(0, -30)):
        pass
    points = []
    async with chromium() as opened:
        # Small, since without a GPU the pixels would take both cores.
        tab = await Tab.open(opened, stage.cluster.url, (320, 200), {"identities": [{"name": _NAME, "token": _TOKEN}]})
        await tab.log_in(_NAME)
        await tab.until_drawn()

        async def look() -> dict[str, float]:
            await tab.read("frameScriptsMs.length = 0")
            await asyncio.sleep(seconds := stage.setup.seconds(_LOOK_S))
            seen, draw_calls, scripts_ms = await tab.read(
                "[game.others.all.size, view.renderer.info.render.calls, frameScriptsMs]"
            )
            return {
                "movers_seen": seen,
                "draw_calls": draw_calls,
                "script_ms": median(scripts_ms),
                "least_script_ms": min(scripts_ms),
                "frames_per_s": len(scripts_ms) / seconds,
            }

        await tab.read(_NOTE_EACH_FRAME)
        tell("looking at an empty world")
        points.append(await look())
        for count in _CROWDS[1:]:
            stop = asyncio.Event()
            async with stage.playing(stage.plan("helix", stage.setup.scaled(count), 600, warm_up_s=3), stop):
                points.append(await look())
                stop.set()
    return points
