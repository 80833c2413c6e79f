"""Many vehicles on one world."""

from cluster.bench.result import Result, Setup
from cluster.bench.stage import own_stage
from shared.protocol.limits import TICK_S

_MINUTE_S = 60.0
"""As far back as a world's percentiles reach."""


async def pilots(setup: Setup) -> Result:
    """200 `pilots` bots fly, drive and fire on one world."""
    with own_stage(setup) as stage:
        stage.admin.request("PATCH", "/api/policy", {"rules": {"creative": True}})
        await stage.until_warm()
        plan = stage.plan("pilots", setup.scaled(200), _MINUTE_S)
        trial = await stage.play(plan)
    result, report = trial.result(), trial.report
    deeds = report.figures.deeds
    result.figures["shots_per_s"] = deeds.get("shot", 0) / (plan.warm_up_s + plan.duration_s)
    result.figures["wrecks"] = deeds.get("wreck", 0)
    result.expect("tick_ms_p99", "<=", TICK_S * 1000)
    result.expect("shots_per_s", ">=", plan.count)
    result.expect("disconnects", "<=", 0)
    return result
