"""Many players on one world."""

from cluster.bench.result import Result, Setup, tell
from cluster.bench.stage import DURATION_S, Trial, own_stage
from shared.protocol.limits import TICK_S

_FLOOR_BOTS = 1_000
_LEAST_PACE = 5.5
"""In blocks a second, of 6: climbing costs some, and waiting for terrain would cost more."""
_CURVE = 100, 250, 500, 750, 1_000, 1_500


async def _trial(setup: Setup, scenario: str, count: int, gateways: int = 1, processes: int = 1) -> Trial:
    with own_stage(setup, gateways=gateways) as stage:
        await stage.until_warm()
        return await stage.play(stage.plan(scenario, setup.scaled(count), DURATION_S, processes=processes))


def expect_full_service(result: Result) -> None:
    """That the bots asked all that their scenario says, and got it. Counting in whole frames may cost a rate 2 %."""
    result.expect("moves_per_bot_s", ">=", 10)
    result.expect("disconnects", "<=", 0)
    result.expect("updates_per_bot_s", ">=", 9.8)
    result.expect("far_updates_per_bot_s", ">=", 3)
    result.expect("window_filled", ">=", 0.95)


def _beside_floor(setup: Setup, result: Result, most: float) -> None:
    tell("running the socket floor")
    floor = result.peers["socket_floor"] = setup.peers.socket_floor(setup.scaled(_FLOOR_BOTS))
    result.expect_ratio("times_socket_floor", result.figures["server_cores"], floor.get("server_cores"), "<=", most)


async def spread(setup: Setup) -> Result:
    """1,000 `waypoints` bots, beside the socket floor and Colyseus."""
    trial = await _trial(setup, "waypoints", 1_000)
    result, report = trial.result(), trial.report
    expect_full_service(result)
    result.expect("blocks_per_bot_s", ">=", _LEAST_PACE)
    _beside_floor(setup, result, 3)
    tell("running Colyseus")
    peer = result.peers["colyseus"] = setup.peers.colyseus(report.launched, 800, 96)
    # Like for like: frames with movement in them that reach a bot. One with nobody near gets fewer than ten a second.
    frames_per_s = (report.figures.mover_messages_per_s.mean or 0) * report.stayed
    ours = result.figures["updates_per_core_s"] = frames_per_s / result.figures["server_cores"]
    theirs = peer["bots"] * peer["updates_per_bot_s"] / peer["server_cores"] if peer.get("server_cores") else None
    result.expect_ratio("times_colyseus", ours, theirs, ">=", 2)
    return result


async def crowd(setup: Setup) -> Result:
    """400 `helix` bots, beside the socket floor for 1,000 and Colyseus."""
    trial = await _trial(setup, "helix", 400)
    result = trial.result()
    expect_full_service(result)
    result.expect("blocks_per_bot_s", ">=", _LEAST_PACE)
    result.expect("megabytes_per_s", "<=", 10)
    _beside_floor(setup, result, 2.5)
    tell("running Colyseus")
    result.peers["colyseus"] = setup.peers.colyseus(trial.report.launched, 60, 0)
    return result


async def surge(setup: Setup) -> Result:
    """2,000 `waypoints` bots, which fill a small machine."""
    result = (await _trial(setup, "waypoints", 2_000, processes=2)).result()
    result.expect("all_spawned_s", "<=", 60)
    result.expect("disconnects", "<=", 0)
    result.expect("slowest_updates_per_bot_s", ">=", 3)
    return result


async def build(setup: Setup) -> Result:
    """500 `builders`."""
    result = (await _trial(setup, "builders", 500, processes=2)).result()
    expect_full_service(result)
    result.expect("edits_per_s", ">=", 1_500)
    result.expect("answer_ms_p99", "<=", 3 * TICK_S * 1000)
    return result


async def gateways(setup: Setup) -> Result:
    """`spread` through one gateway, and then through two."""
    one, two = await _trial(setup, "waypoints", 1_000), await _trial(setup, "waypoints", 1_000, gateways=2)
    result, each = two.result(), two.end.each_since(two.start, "gateway")
    expect_full_service(alone := one.result())
    result.failures += alone.failures + [f"{t.key} {t.value} with one gateway" for t in alone.targets if not t.met]
    result.figures |= {
        "one_gateway_cores_by_role": one.cores,
        "busier_gateway_share": max(each) / sum(each),
        "times_shard_with_one_gateway": two.cores["shard"] / one.cores["shard"],
    }
    expect_full_service(result)
    result.expect("busier_gateway_share", "<=", 0.6)
    result.expect("times_shard_with_one_gateway", "<=", 1.5)
    return result


async def curve(setup: Setup) -> Result:
    """`spread` with 100 to 1,500 bots, for the chart of cost against players."""
    kept = "spawned", "server_cores", "cores_by_role", "megabytes_per_s", "updates_per_bot_s", "window_filled"
    result = Result({"points": []})
    for count in _CURVE:
        point = (await _trial(setup, "waypoints", count)).result()
        floor = setup.peers.socket_floor(setup.scaled(count))
        figures = {key: point.figures[key] for key in (*kept, "moves_per_bot_s", "tick_ms_p99", "fleet_limit")}
        result.figures["points"].append({**figures, "socket_floor_cores": floor.get("server_cores")})
        result.failures += point.failures
    return result
