"""Every benchmark by name."""

from collections.abc import Callable, Coroutine

from cluster.bench.age import age
from cluster.bench.browser import browser
from cluster.bench.endurance import flood, memory
from cluster.bench.generation import terrain
from cluster.bench.launches import launches
from cluster.bench.players import build, crowd, curve, gateways, spread, surge
from cluster.bench.result import Result, Setup
from cluster.bench.simulation import tick
from cluster.bench.transports import transports
from cluster.bench.vehicles import pilots
from cluster.bench.worlds import worlds

LINES: dict[str, Callable[[Setup], Coroutine[None, None, Result]]] = {
    line.__name__: line
    for line in (
        spread,
        crowd,
        surge,
        build,
        tick,
        terrain,
        worlds,
        launches,
        pilots,
        age,
        flood,
        gateways,
        transports,
        memory,
        curve,
        browser,
    )
}
