"""A pool's shards as named, detached Ray actors, which outlive their director and are adopted by the next."""

import asyncio
import logging
import secrets
import socket
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import ray
import structlog
from ray.exceptions import ActorUnavailableError, RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from shared.errors import StarshardError
from shared.settings import Settings
from shared.tasks import spawn
from world_shard.actor import ShardActor
from world_shard.state import ShardState

_LAST_WORDS_S = 30.0
log = structlog.get_logger()


def join_ray(settings: Settings, galaxy_id: str) -> None:
    if settings.ray_address is None:
        raise StarshardError("ray_address is not set; give --ray-address or STARSHARD_RAY_ADDRESS")
    host, _, port = settings.ray_address.rpartition(":")
    try:
        # Ray itself would go on trying for many minutes.
        socket.create_connection((host.strip("[]"), int(port)), timeout=5).close()
        ray.init(
            settings.ray_address, namespace=f"starshard-{galaxy_id}-{settings.pool}", logging_level=logging.WARNING
        )
    except (OSError, RayError) as error:
        raise StarshardError(f"cannot join Ray at {settings.ray_address}: {error}") from None


@dataclass(eq=False)
class RemoteShard:
    name: str
    actor: Any
    node: str | None = None
    """None while it waits for Ray to find it one."""
    state: ShardState | None = None
    """None until it is warm."""
    opening: str | None = None
    """The world that it has been asked to claim, until it has answered."""
    adopted: bool = False
    """An earlier director started it. Until it has answered, it may be anywhere and own any world."""
    closing: bool = False
    kept_open_s: float = float("-inf")
    """When it last declined to close its world, as somebody was in it."""
    changed_s: float = field(default_factory=time.monotonic)

    @property
    def world(self) -> str | None:
        return self.opening or (self.state.world if self.state else None)

    @property
    def is_idle(self) -> bool:
        return self.state is not None and self.world is None


class ShardPool:
    def __init__(
        self, settings: Settings, on_change: Callable[[], None], on_crash: Callable[[str, int, str, bool], None]
    ) -> None:
        """on_crash: given the world and epoch that a shard has lost without closing it, its name, and if it threw."""
        self._settings, self._on_change, self._on_crash = settings, on_change, on_crash
        self.shards: dict[str, RemoteShard] = {}
        self._abandoned: set[RemoteShard] = set()
        self.failed_start_s = float("-inf")
        self._tasks: set[asyncio.Task[Any]] = set()
        self._actors: Any = ray.remote(num_cpus=settings.shard_cpus, max_restarts=0)(ShardActor)

    def adopt(self) -> None:
        for name in ray.util.list_named_actors():
            self._follow(RemoteShard(name, ray.get_actor(name), adopted=True))

    def start_one(self, node: str | None, avoid: Collection[str]) -> None:
        """On that node; or with none, on any but those to avoid, as soon as Ray has room."""
        name = f"shard-{secrets.token_hex(4)}"
        options: dict[str, object] = {"name": name, "lifetime": "detached"}
        if node is not None:
            options["scheduling_strategy"] = NodeAffinitySchedulingStrategy(node, soft=False)
        elif avoid:
            options["label_selector"] = {"ray.io/node-id": f"!in({','.join(avoid)})"}
        self._follow(RemoteShard(name, self._actors.options(**options).remote(name, self._settings), node))

    def end(self, shard: RemoteShard) -> None:
        if self.shards.pop(shard.name, None):
            ray.kill(shard.actor)

    def abandon(self, shard: RemoteShard) -> None:
        """For one that has gone silent. If it wakes it finds itself fenced, and logs that before it is ended."""
        if self.shards.pop(shard.name, None):
            self._abandoned.add(shard)
            spawn(self._tasks, self._end_when_idle(shard))

    async def _end_when_idle(self, shard: RemoteShard) -> None:
        with suppress(RayError, TimeoutError):
            async with asyncio.timeout(_LAST_WORDS_S):
                state = await shard.actor.watch.remote(-1)
                while state.world is not None:
                    state = await shard.actor.watch.remote(state.version)
        self._abandoned.remove(shard)
        ray.kill(shard.actor)

    def end_all(self) -> None:
        for shard in [*self.shards.values(), *self._abandoned]:
            ray.kill(shard.actor)
        self.shards.clear()

    def open(self, shard: RemoteShard, world: str, seen_epoch: int, from_living: bool) -> None:
        shard.opening, shard.changed_s = world, time.monotonic()
        spawn(self._tasks, self._open(shard, world, seen_epoch, from_living))

    def close_if_empty(self, shard: RemoteShard) -> None:
        shard.closing = True
        spawn(self._tasks, self._close_if_empty(shard))

    async def _close_if_empty(self, shard: RemoteShard) -> None:
        try:
            if await shard.actor.close.remote(True):
                self._update(shard, await shard.actor.watch.remote(-1))  # so that no pass finds it neither way
                return
        except RayError:
            pass
        finally:
            shard.closing = False
        shard.kept_open_s = time.monotonic()
        self._on_change()

    async def close(self, shard: RemoteShard) -> bool:
        """Whether its world is now saved and given up."""
        shard.closing = True
        try:
            return bool(await shard.actor.close.remote())
        except RayError:
            return False
        finally:
            shard.closing = False

    def _follow(self, shard: RemoteShard) -> None:
        self.shards[shard.name] = shard
        spawn(self._tasks, self._watch(shard))

    async def _open(self, shard: RemoteShard, world: str, seen_epoch: int, from_living: bool) -> None:
        try:
            self._update(shard, await shard.actor.open.remote(world, seen_epoch, from_living))
        except RayError as error:
            if shard.name in self.shards:  # else its death has been dealt with
                log.error("world did not open", world=world, shard=shard.name, cause=str(error))
                self._on_crash(world, seen_epoch + 1, shard.name, False)
        finally:
            shard.opening = None
            self._on_change()

    def _update(self, shard: RemoteShard, state: ShardState) -> None:
        if shard.state is not None and state.version <= shard.state.version:
            return
        if state.ended and state.ended[2] == "crashed":
            self._on_crash(*state.ended[:2], shard.name, True)
        shard.state, shard.node, shard.changed_s = state, state.node, time.monotonic()
        self._on_change()

    async def _watch(self, shard: RemoteShard) -> None:
        while shard.name in self.shards:
            try:
                self._update(shard, await shard.actor.watch.remote(shard.state.version if shard.state else -1))
            except ActorUnavailableError:
                await asyncio.sleep(0.02)  # cut off or just dead: Ray or the heartbeat will tell
            except RayError as error:
                if shard.name in self.shards:
                    self._on_death(shard, str(error))

    def _on_death(self, shard: RemoteShard, cause: str) -> None:
        log.error("shard died", shard=shard.name, world=shard.world, cause=cause)
        self.end(shard)
        if shard.state is None:
            self.failed_start_s = time.monotonic()
        elif shard.state.world is not None:
            self._on_crash(shard.state.world, shard.state.epoch, shard.name, False)
        self._on_change()
