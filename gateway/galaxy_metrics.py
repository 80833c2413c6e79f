"""The metrics of worlds and pools, read from Postgres. Shards need no scraping, and their series end with them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from shared.store.backups import unsaved_for_s
from shared.store.database import Database
from shared.store.ownership import WorldRow, active_worlds
from shared.store.pools import Orders, PoolReport, list_pools, read_orders, silences_s

_WORLD_GAUGES = (
    ("players", "players", 1, "Players in the world."),
    ("tick_p50_seconds", "tick_ms_p50", 1e-3, "Median time of a tick over the last minute."),
    ("tick_p99_seconds", "tick_ms_p99", 1e-3, "99th percentile of a tick's time over the last minute."),
    ("commit_backlog", "commit_backlog", 1, "Most answers that one commit held back, between two heartbeats."),
    ("cores", "cores", 1, "CPU that its shard uses."),
    ("chunks", "chunks", 1, "Chunks in the shard's memory."),
    ("terrain_backlog", "terrain_backlog", 1, "Columns that wait to be generated."),
)
_WORLD_COUNTERS = (
    ("ticks", "ticks", "Ticks."),
    ("commits", "commits", "Commits, heartbeats among them."),
    ("commit_seconds", "commit_s", "Spent on those commits."),
    ("edits", "edits", "Changes of cells that were stored."),
    ("blob_hits", "blob_hits", "Announced chunks that a client had already."),
    ("blob_misses", "blob_misses", "Announced chunks that a client asked for."),
)
_WORLD_BREAKDOWNS = (
    ("system_seconds", "system_s", "system", "Spent in each system of the tick."),
    ("refusals", "refusals", "reason", "Refused intents."),
    ("snaps", "snaps", "reason", "Moves that were undone."),
    ("deaths", "deaths", "cause", "Players' deaths."),
    ("plugin_seconds", "plugin_s", "plugin", "Spent in each plugin's hooks."),
    ("plugin_failures", "plugin_failures", "plugin", "Calls of its hooks that threw, hung or ended a shard."),
    ("plugin_slow_calls", "plugin_slow", "plugin", "Calls of its hooks that took over 25 ms."),
)
_PLUGIN_GAUGES = (
    ("plugin_broken", "plugin_broken", "1 if the plugin did not load."),
    ("plugin_resting_hooks", "plugin_resting", "Its hooks that are not called for now, having failed or been slow."),
    ("plugin_state_bytes", "plugin_bytes", "What it keeps in the world."),
)


def _gauge(name: str, description: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"starshard_{name}", description, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


@dataclass(frozen=True)
class GalaxyMetrics(Collector):
    """Every gateway reports the same ones."""

    worlds: Sequence[WorldRow] = ()
    pools: Sequence[PoolReport] = ()
    orders: Orders = field(default_factory=lambda: Orders(frozenset(), frozenset(), frozenset(), {}))
    silences_s: Mapping[str, float] = field(default_factory=dict)
    backup_age_s: float = 0.0

    @classmethod
    async def read(cls, database: Database) -> Self:
        worlds, pools, orders = await active_worlds(database), await list_pools(database), await read_orders(database)
        return cls(worlds, pools, orders, await silences_s(database), await unsaved_for_s(database))

    def collect(self) -> Iterator[Metric]:
        yield from self._heartbeats()
        yield from self._plugins()
        yield from self._ownership()
        yield from self._pools()
        yield GaugeMetricFamily(
            "starshard_backup_age_seconds", "Since the last backup, or since the galaxy was made.", self.backup_age_s
        )

    def _heartbeats(self) -> Iterator[Metric]:
        owned = [world for world in self.worlds if world.owned]
        for name, stat, scale, description in _WORLD_GAUGES:
            yield _gauge(f"world_{name}", description, "world", {w.id: w.stats.get(stat, 0) * scale for w in owned})
        for name, stat, description in _WORLD_COUNTERS:
            family = CounterMetricFamily(f"starshard_world_{name}", description, labels=["world"])
            for world in owned:
                family.add_metric([world.id], world.stats.get(stat, 0))
            yield family
        for name, stat, label, description in _WORLD_BREAKDOWNS:
            family = CounterMetricFamily(f"starshard_world_{name}", description, labels=["world", label])
            for world in owned:
                for key, total in world.breakdown(stat).items():
                    family.add_metric([world.id, key], total)
            yield family

    def _plugins(self) -> Iterator[Metric]:
        for name, stat, description in _PLUGIN_GAUGES:
            family = GaugeMetricFamily(f"starshard_world_{name}", description, labels=["world", "plugin"])
            for world in self.worlds:
                for plugin, value in world.breakdown(stat).items() if world.owned else ():
                    family.add_metric([world.id, plugin], value)
            yield family

    def _ownership(self) -> Iterator[Metric]:
        def is_leaving(world: WorldRow) -> bool:
            return world.owned and (world.pool in self.orders.drained_pools or world.node in self.orders.drained_nodes)

        readings: tuple[tuple[str, str, Callable[[WorldRow], float]], ...] = (
            ("owned", "1 if it has a shard, and 0 while players wait for one.", lambda world: world.owned),
            ("silent_seconds", "Since its shard's last commit.", lambda world: world.silent_s * world.owned),
            ("epoch", "Rises with each new shard.", lambda world: world.epoch),
            ("crashes", "In a row, while it is held back for them.", lambda world: world.crashes),
            ("draining", "1 while it is on a node or pool that is being drained.", is_leaving),
        )
        for name, description, read in readings:
            yield _gauge(f"world_{name}", description, "world", {world.id: read(world) for world in self.worlds})

    def _pools(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("starshard_pools", "Pools whose director is reporting.", len(self.pools))
        yield _gauge("pool_silent_seconds", "Since its director last reported, up to an hour.", "pool", self.silences_s)
        readings: tuple[tuple[str, str, Callable[[PoolReport], float]], ...] = (
            ("nodes", "Ray nodes, the head among them.", lambda pool: len(pool.nodes)),
            ("shards", "Shards, warm ones among them.", lambda pool: len(pool.shards)),
            ("warm_shards", "Shards that wait for a world.", lambda p: sum(s["world"] is None for s in p.shards)),
            ("draining", "1 while it is being drained.", lambda pool: pool.name in self.orders.drained_pools),
        )
        for name, description, read in readings:
            yield _gauge(f"pool_{name}", description, "pool", {pool.name: read(pool) for pool in self.pools})
