"""Which shards the pool ends as needless."""

from types import SimpleNamespace

import ray

from cluster.director.shards import RemoteShard, ShardPool
from cluster.director.warm_pool import WarmPool
from shared.settings import Settings

SETTINGS = Settings(postgres_url="never dialled", warm_shards=1)


def test_a_new_director_ends_no_shard_that_it_has_yet_to_hear_from(monkeypatch):
    """On a busy machine its first pass comes before their answers, and any of them may have players."""
    ended = []
    monkeypatch.setattr(ray, "util", SimpleNamespace(list_named_actors=lambda: ["a", "b", "c"]))
    monkeypatch.setattr(ray, "get_actor", lambda name: name)
    monkeypatch.setattr(ray, "kill", ended.append)
    pool = ShardPool(SETTINGS, None, None)
    monkeypatch.setattr("cluster.director.shards.spawn", lambda _, watching: watching.close())
    pool.adopt()
    pool.shards |= {name: RemoteShard(name, name) for name in ("waits for a node", "waits too")}

    WarmPool(SETTINGS, pool, {}, []).resize(is_drained=False)
    assert ended == ["waits too"]

    pool.shards["b"].changed_s -= 3600
    WarmPool(SETTINGS, pool, {}, []).resize(is_drained=False)
    assert ended == ["waits too", "b"]
