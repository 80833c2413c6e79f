"""Decides, for one pass of the director, which warm shard takes a world, and which shards to start or end."""

import time
from collections.abc import Iterable

from cluster.director.placement import Node, is_needless, node_for_new_shard, rank
from cluster.director.shards import RemoteShard, ShardPool
from shared.settings import Settings
from shared.store.ownership import WorldRow

_STARTING_PER_NODE = 2
_SPARE_S = 10.0
"""How long an idle shard that is not needed is kept."""
_SETTLING_S = 1.5
"""Starting a shard takes a core, which a world that has just opened needs. A moved one frees its old shard, too."""
_RESTART_PAUSE_S = 2.0
_LONGEST_START_S = 300.0


class WarmPool:
    def __init__(self, settings: Settings, pool: ShardPool, nodes: dict[str, Node], worlds: Iterable[WorldRow]) -> None:
        self._settings, self._pool, self.nodes = settings, pool, nodes
        self._unserved: list[str | None] = []
        """For each world that found no shard, the node that it needs, if any."""
        cores = {world.shard: world.stats.get("cores", 0) for world in worlds if world.owned}
        for shard in pool.shards.values():
            if (node := nodes.get(shard.node or "")) is not None:
                node.shards += 1
                node.worlds += shard.world is not None
                node.busy_cores += cores.get(shard.name, 0)

    def is_usable(self, shard: RemoteShard) -> bool:
        node = self.nodes.get(shard.node or "")
        if node is None or node.draining:
            return False
        return not node.suspect or not any(not (other.suspect or other.draining) for other in self.nodes.values())

    def _idle(self) -> list[RemoteShard]:
        """Best first."""
        idle = [shard for shard in self._pool.shards.values() if shard.is_idle and self.is_usable(shard)]
        return sorted(idle, key=lambda shard: rank(self.nodes[shard.node or ""]))

    def _starting(self) -> list[RemoteShard]:
        return [shard for shard in self._pool.shards.values() if shard.state is None and self.is_usable(shard)]

    @property
    def has_room(self) -> bool:
        can_start = len(self._pool.shards) < self._settings.max_shards and self._next_node() is not None
        return bool(can_start or self._idle() or self._starting())

    def _next_node(self) -> Node | None:
        return node_for_new_shard(self.nodes.values(), self._settings.shard_cpus)

    def take(self, node: str | None = None) -> RemoteShard | None:
        """A shard for a world. If there is none, `resize` will start one."""
        shard = next((shard for shard in self._idle() if node in (None, shard.node)), None)
        if shard is None and node is None and not self._starting() and self._next_node() is None:
            shard = self._on_suspect_node()
        if shard is None:
            self._unserved.append(node)
        else:
            self.nodes[shard.node or ""].worlds += 1
        return shard

    def _on_suspect_node(self) -> RemoteShard | None:
        nodes = {node.id for node in self.nodes.values() if not node.draining}
        return next((shard for shard in self._pool.shards.values() if shard.is_idle and shard.node in nodes), None)

    def resize(self, is_drained: bool) -> None:
        now_s = time.monotonic()
        wanted = 0 if is_drained else self._settings.warm_shards + self._unserved.count(None)
        self._end_needless(wanted, now_s)
        if is_drained or now_s - self._pool.failed_start_s < _RESTART_PAUSE_S:
            return
        just_taken = any(shard.world and now_s - shard.changed_s < _SETTLING_S for shard in self._pool.shards.values())
        if just_taken and self._idle() and not self._unserved:
            return
        for name in {name for name in self._unserved if name} - {shard.node for shard in self._starting()}:
            if self.nodes[name].has_room(self._settings.shard_cpus):
                self._start_on(self.nodes[name])
        unplaced = sum(shard.node is None for shard in self._pool.shards.values())
        for _ in range(wanted - len(self._idle()) - len(self._starting()) - unplaced):
            node = self._next_node()
            if node is None or sum(shard.node == node.id for shard in self._starting()) < _STARTING_PER_NODE:
                self._start_on(node)

    def _start_on(self, node: Node | None) -> None:
        """With no node, the actor waits for one, which is what Ray's autoscaler acts on."""
        if len(self._pool.shards) < self._settings.max_shards:
            self._pool.start_one(
                node.id if node else None, [other.id for other in self.nodes.values() if other.draining]
            )
            if node is not None:
                node.shards += 1

    def _end_needless(self, wanted: int, now_s: float) -> None:
        idle, starting = self._idle(), self._starting()
        unplaced = [shard for shard in self._pool.shards.values() if shard.node is None]
        doomed = [shard for shard in unplaced if not shard.adopted][max(wanted - len(idle) - len(starting), 0) :]
        doomed += [shard for shard in idle[wanted:] if not wanted or now_s - shard.changed_s > _SPARE_S]
        doomed += [shard for shard in starting + unplaced if now_s - shard.changed_s > _LONGEST_START_S]
        for shard in self._pool.shards.values():
            node = self.nodes.get(shard.node or "")
            if shard.world is None and node is not None and node.draining:
                doomed.append(shard)
        if not (doomed or starting or self._unserved):  # one at a time, so that the pool is never without
            cpus, nodes = self._settings.shard_cpus, self.nodes.values()
            old = [shard for shard in idle if now_s - shard.changed_s > _SPARE_S]
            doomed += [shard for shard in old if is_needless(self.nodes[shard.node or ""], nodes, cpus)][:1]
        for shard in doomed:
            self._pool.end(shard)
