"""A benchmark's own cluster, and a run of the fleet on it under the meter."""

import asyncio
import secrets
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cluster.admin_client import AdminClient
from cluster.bench.meter import Reading, read_usage
from cluster.bench.result import Result, Setup, tell
from cluster.local.data_folder import DataFolder
from loadtest.client.client import Client, connect
from loadtest.fleet.plan import Plan
from loadtest.fleet.progress import Phase, Progress
from loadtest.fleet.report import NUMBERS, Report
from loadtest.fleet.run import run_fleet
from loadtest.own_cluster import LocalCluster
from shared.errors import StarshardError

SEED = 1
DURATION_S, WARM_UP_S = 30.0, 15.0
_PATIENCE_S = 300.0
Json = dict[str, Any]


@dataclass
class Trial:
    report: Report
    start: Reading
    end: Reading
    status: Json
    """At the end."""

    @property
    def cores(self) -> dict[str, float]:
        return self.end.cores_since(self.start)

    def result(self) -> Result:
        report, worlds = self.report, self.status["worlds"]
        figures = {
            "server_cores": sum(self.cores.values()),
            "cores_by_role": self.cores,
            "stolen_cores": (self.end.stolen_s - self.start.stolen_s) / (self.end.at_s - self.start.at_s),
            **{key: max(world[key] for world in worlds) for key in ("tick_ms_p50", "tick_ms_p99")},
            **{key: getattr(report, key) for key in (*NUMBERS, "fleet_limit", "snaps", "refusals")},
        }
        return Result(figures, failures=report.failures)


class Stage:
    def __init__(self, setup: Setup, cluster: LocalCluster) -> None:
        self.setup, self.cluster = setup, cluster
        self._state = DataFolder(cluster.data).running_state()
        self.admin = AdminClient(self._state.admin_urls, self._state.admin_token, self._state)

    def status(self) -> Json:
        return dict(self.admin.request("GET", "/api/status"))

    def read_usage(self) -> Reading:
        return read_usage(self._state, {shard["pid"] for shard in self.status()["shards"]})

    async def until(self, holds: Callable[[Json], bool], what: str) -> None:
        try:
            async with asyncio.timeout(_PATIENCE_S):
                while not holds(await asyncio.to_thread(self.status)):  # noqa: ASYNC110
                    await asyncio.sleep(0.25)
        except TimeoutError:
            raise StarshardError(f"waited {_PATIENCE_S:.0f} s in vain for {what}") from None

    async def until_warm(self, shards: int = 2) -> None:
        """Starting a shard takes a core for seconds, which is no part of any steady state."""
        await self.until(lambda status: sum(s["world"] is None for s in status["shards"]) >= shards, "warm shards")

    def visitor(self, **options: Any) -> AbstractAsyncContextManager[Client]:
        return connect(self.cluster.urls, f"visitor-{secrets.token_hex(4)}", secrets.token_hex(16), **options)

    def plan(self, scenario: str, count: int, standard_s: float = DURATION_S, **options: Any) -> Plan:
        duration_s = self.setup.seconds(standard_s)
        options = {"seed": SEED, "warm_up_s": min(WARM_UP_S, duration_s / 2), "patience_s": 120.0, **options}
        return Plan(self.cluster.urls, count, duration_s, scenario, **options)

    async def play(self, plan: Plan, playing: asyncio.Event | None = None, stop: asyncio.Event | None = None) -> Trial:
        """playing: is set while the meter runs."""
        readings: list[tuple[Reading, Json]] = []
        playing = playing or asyncio.Event()

        def on_progress(phase: Phase, _: Progress) -> None:
            if (phase is Phase.PLAYING) != playing.is_set():
                readings.append((self.read_usage(), self.status()))
                (playing.set if phase is Phase.PLAYING else playing.clear)()

        tell(f"playing {plan.scenario} with {plan.count} bots")
        report = await run_fleet(plan, on_progress=on_progress, stop=stop, apart=True)
        if len(readings) != 2:
            raise StarshardError(f"the fleet never got to play: {'; '.join(report.problems[:3])}")
        return Trial(report, readings[0][0], *readings[1])

    @asynccontextmanager
    async def playing(self, plan: Plan, stop: asyncio.Event | None = None) -> AsyncIterator[asyncio.Task[Trial]]:
        """Entered as the meter starts. Leaving waits for the run's end."""
        begun = asyncio.Event()
        running, beginning = asyncio.create_task(self.play(plan, begun, stop)), asyncio.create_task(begun.wait())
        try:
            await asyncio.wait([running, beginning], return_when=asyncio.FIRST_COMPLETED)
            if running.done():
                running.result()
            yield running
            await running
        finally:
            running.cancel()
            beginning.cancel()
            await asyncio.wait([running, beginning])


@contextmanager
def own_stage(setup: Setup, *flags: str, gateways: int = 1) -> Iterator[Stage]:
    tell("starting a cluster")
    data = Path(tempfile.mkdtemp(dir=setup.folder))
    with LocalCluster(data, f"--seed={SEED}", "--preset=sandbox", *flags, gateways=gateways) as cluster:
        yield Stage(setup, cluster)
