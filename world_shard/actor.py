"""The Ray actor round a shard. Ray carries only these few calls; players' traffic uses the link."""

import ray

from shared.garbage import collect_rarely
from shared.settings import Settings
from world_shard.state import ShardState


class ShardActor:
    def __init__(self, name: str, settings: Settings) -> None:
        collect_rarely()
        # Here, so that the director, which imports this class, is spared the simulation and numba.
        from world_shard.shard import Shard

        host = ray.util.get_node_ip_address()  # type: ignore[no-untyped-call]
        self._shard = Shard(name, settings, host, ray.get_runtime_context().get_node_id())

    async def watch(self, known_version: int) -> ShardState:
        return await self._shard.watch(known_version)

    async def open(self, world_id: str, seen_epoch: int, from_living: bool = False) -> ShardState:
        return await self._shard.open(world_id, seen_epoch, from_living)

    async def close(self, only_if_empty: bool = False) -> bool:
        return await self._shard.close(only_if_empty)
