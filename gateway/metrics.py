"""Every metric of a gateway. No label holds a player or a chunk."""

from collections.abc import Iterator, Sequence

from prometheus_client import Counter, Gauge, Histogram
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from shared.store.ownership import WorldRow

CONNECTIONS = Gauge("starshard_gateway_connections", "Open game connections, logged in or not.")
PLAYERS = Gauge("starshard_gateway_players", "Players logged in through this gateway.")
CONGESTED = Gauge("starshard_gateway_slow_clients", "Clients that are being spared movement because they read slowly.")
LOGINS = Counter("starshard_gateway_logins", "Accepted logins.", ["kind"])
LOGIN_TIME = Histogram("starshard_gateway_login_seconds", "From hello to welcome.")
GOODBYES = Counter("starshard_gateway_goodbyes", "Connections that the gateway ended.", ["reason"])
SENT_BYTES = Counter("starshard_gateway_sent_bytes", "Of the frames made from shards' ticks, in their binary form.")
SENT_FRAMES = Counter("starshard_gateway_sent_frames", "Frames made from shards' ticks.")
CHAT_LINES = Counter("starshard_gateway_chat_lines", "Lines of chat that this gateway's players said.")
LINKS_LOST = Counter("starshard_gateway_links_lost", "Links that ended without the shard having closed its world.")

_WORLD_GAUGES = (
    ("players", "players", 1, "Players in the world."),
    ("tick_p50_seconds", "tick_ms_p50", 1e-3, "Median time of a tick over the last minute."),
    ("tick_p99_seconds", "tick_ms_p99", 1e-3, "99th percentile of a tick's time over the last minute."),
    ("commit_seconds", "commit_ms", 1e-3, "Time of the commit before the last heartbeat."),
    ("chunks", "chunks", 1, "Chunks in the shard's memory."),
)


class WorldMetrics(Collector):
    """The open worlds' last heartbeats. Every gateway reports the same ones."""

    def __init__(self, worlds: Sequence[WorldRow]) -> None:
        self._worlds = [world for world in worlds if world.owned]
        self._crashing = [world for world in worlds if world.crashes]

    def collect(self) -> Iterator[Metric]:
        for name, stat, scale, description in _WORLD_GAUGES:
            family = GaugeMetricFamily(f"starshard_world_{name}", description, labels=["world"])
            for world in self._worlds:
                family.add_metric([world.id], world.stats.get(stat, 0) * scale)
            yield family
        ticks = CounterMetricFamily("starshard_world_ticks", "Under the world's present shard.", labels=["world"])
        systems = CounterMetricFamily(
            "starshard_world_system_seconds", "Spent in each system during those ticks.", labels=["world", "system"]
        )
        for world in self._worlds:
            ticks.add_metric([world.id], world.stats.get("ticks", 0))
            for system, total_s in world.system_s.items():
                systems.add_metric([world.id, system], total_s)
        yield from (ticks, systems)
        crashes = GaugeMetricFamily(
            "starshard_world_crashes", "In a row, of a world that is held back.", labels=["world"]
        )
        for world in self._crashing:
            crashes.add_metric([world.id], world.crashes)
        yield crashes
