"""Frees the shards of empty worlds for those who wait. Closing a world takes a commit, and a new shard seconds."""

import time
from collections.abc import Sequence

from cluster.director.shards import RemoteShard, ShardPool
from shared.store.ownership import WorldRow

_OUTDATED_S = 2.0
"""A heartbeat may go on calling a world empty for this long after a player has entered it."""


def reclaim(pool: ShardPool, owners: Sequence[tuple[WorldRow, RemoteShard]], wanted: int) -> int:
    """Closes the worlds that have been empty longest. Returns how many of the wanted shards will soon be warm."""
    coming = sum(shard.closing and not shard.opening for shard in pool.shards.values())
    empty = [
        (world.stats["empty_s"], shard)
        for world, shard in owners
        if world.stats.get("players") == 0 and not (world.wanted or shard.closing)
        if time.monotonic() - shard.kept_open_s > _OUTDATED_S
    ]
    chosen = sorted(empty, key=lambda each: -each[0])[: max(wanted - coming, 0)]
    for _, shard in chosen:
        pool.close_if_empty(shard)
    return min(coming + len(chosen), wanted)
