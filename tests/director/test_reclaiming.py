"""Which empty worlds give up their shards to those who wait."""

import time

from cluster.director.reclaiming import reclaim
from cluster.director.shards import RemoteShard
from shared.store.ownership import WorldRow


class Pool:
    def __init__(self):
        self.shards, self.owners = {}, []

    def run(self, name, empty_s, players=0, wanted=False, **shard):
        self.shards[name] = RemoteShard(name, None, **shard)
        stats = {"players": players, "empty_s": empty_s}
        self.owners.append((WorldRow(name, 1, wanted, True, "main", name, 0.0, stats), self.shards[name]))

    def close_if_empty(self, shard):
        shard.closing = True

    def reclaim(self, wanted):
        return reclaim(self, self.owners, wanted), [name for name, shard in self.shards.items() if shard.closing]


def test_the_longest_empty_go_first_and_no_more_than_are_needed():
    pool = Pool()
    for name, empty_s in (("lately", 1), ("longest", 25), ("long", 10)):
        pool.run(name, empty_s)
    assert [pool.reclaim(wanted) for wanted in (0, 1, 1, 2)] == [
        (0, []),
        (1, ["longest"]),
        (1, ["longest"]),
        (2, ["longest", "long"]),
    ]


def test_a_world_is_kept_if_somebody_is_in_it_or_on_their_way():
    pool = Pool()
    pool.run("busy", 0, players=1)
    pool.run("wanted", 9, wanted=True)
    pool.run("just entered", 9, kept_open_s=time.monotonic() + 60)
    pool.run("empty", 1)
    assert pool.reclaim(3) == (1, ["empty"])
