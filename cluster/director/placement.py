"""Which node a world or a new shard goes to: spread by load, yet packed enough for idle nodes to be removed."""

from collections.abc import Iterable
from dataclasses import dataclass

COMFORTABLE_LOAD = 0.5
"""The share of a node's CPUs that its worlds may use before an empty node is preferred."""


@dataclass
class Node:
    id: str
    address: str
    cpus: float
    draining: bool = False
    suspect: bool = False
    """A shard on it has lately gone silent. Ray takes tens of seconds to notice a lost node."""
    shards: int = 0
    worlds: int = 0
    busy_cores: float = 0.0

    @property
    def load(self) -> float:
        return self.busy_cores / max(self.cpus, 1)

    def has_room(self, shard_cpus: float) -> bool:
        return not self.draining and (self.shards + 1) * shard_cpus <= self.cpus + 1e-6


def rank(node: Node) -> tuple[bool, bool, float, int]:
    """Lower is better."""
    in_use_with_slack = node.worlds > 0 and node.load < COMFORTABLE_LOAD
    return node.suspect, not in_use_with_slack, round(node.load, 2), node.worlds


def node_for_new_shard(nodes: Iterable[Node], shard_cpus: float) -> Node | None:
    roomy = (node for node in nodes if node.has_room(shard_cpus))
    return min(roomy, key=lambda node: (*rank(node), -node.shards), default=None)


def is_needless(node: Node, nodes: Iterable[Node], shard_cpus: float) -> bool:
    """Whether warm shards are all that keeps a node from being removed, and would do as well on another."""
    better = node_for_new_shard((other for other in nodes if other is not node), shard_cpus)
    if node.worlds or better is None or better.suspect:
        return False
    return better.load < COMFORTABLE_LOAD if better.worlds else (better.shards, better.id) > (node.shards, node.id)
