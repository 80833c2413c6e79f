"""The fleet's own `/metrics`, so that a dashboard can show the load beside what it does to the server."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from loadtest.fleet.progress import Phase, Progress
from shared.errors import StarshardError

_BUCKETS_S = 0.025, 0.05, 0.075, 0.1, 0.15, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, float("inf")


class FleetMetrics(Collector):
    def __init__(self) -> None:
        self._now = Phase.JOINING, Progress()

    def on_progress(self, phase: Phase, progress: Progress) -> None:
        self._now = phase, progress

    def collect(self) -> Iterator[Metric]:
        phase, now = self._now
        phases = GaugeMetricFamily("starshard_fleet_phase", "1 for the phase that the run is in.", labels=["phase"])
        for each in Phase:
            phases.add_metric([each.name.lower()], each is phase)
        yield phases
        for name, description, level in (
            ("spawned_bots", "Bots that have entered a world.", now.spawned),
            ("playing_bots", "Bots that are in a world now.", now.playing),
            ("unanswered_intents", "Intents that wait for their answer.", now.unanswered),
        ):
            yield GaugeMetricFamily(f"starshard_fleet_{name}", description, level)
        for name, description, count in (
            ("disconnects", "Sockets lost.", now.disconnects),
            ("transfers", "Travels that have ended.", now.transfers),
            ("edits", "Accepted edits.", now.so_far.edits),
            ("moves", "Moves sent.", now.so_far.moves),
            ("columns", "Columns whose surface has come in.", now.so_far.columns),
            ("received_bytes", "Of all frames.", now.so_far.received_bytes),
            ("cpu_seconds", "Used by the processes that run bots.", now.so_far.cpu_s),
        ):
            yield CounterMetricFamily(f"starshard_fleet_{name}", description, count)
        answers = now.answer_s.counts.items()
        yield HistogramMetricFamily(
            "starshard_fleet_answer_seconds",
            "From submitting an intent to its answer.",
            buckets=[
                (f"{bound}".replace("inf", "+Inf"), sum(count for value, count in answers if value <= bound * 1e6))
                for bound in _BUCKETS_S
            ],
            sum_value=sum(value * count for value, count in answers) / 1e6,
        )

    @contextmanager
    def served(self, host: str, port: int) -> Iterator[None]:
        registry = CollectorRegistry()
        registry.register(self)
        try:
            server, _ = start_http_server(port, host, registry)
        except UnicodeError:
            raise StarshardError(f"cannot serve metrics on {host!r}: that is no host name or address") from None
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise StarshardError(f"cannot serve metrics on {host}:{port}: {cause}") from None
        with server:
            try:
                yield
            finally:
                server.shutdown()
