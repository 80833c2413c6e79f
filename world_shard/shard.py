"""A shard: a warm process that claims one world at a time, runs it, and is then ready for the next."""

import asyncio
import gc
import os
import uuid
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Literal

import structlog

from shared.garbage import collect_in_small_steps
from shared.link_stream import LinkVersionError, dial
from shared.logs import start_logging
from shared.plugins import add_content, find_plugins
from shared.presence import Presence
from shared.presence.log_tail import keep_sharing_logs
from shared.records import Claim
from shared.settings import Settings
from shared.store.database import Database
from shared.store.galaxy import read_galaxy, register_blocks
from shared.store.ownership import Owner, claim_world, read_route
from shared.store.worlds import WorldStore
from world_shard.armouries import Armouries
from world_shard.cosmos import Cosmos
from world_shard.hosting.host import Host
from world_shard.hosting.loading import load_plugins
from world_shard.hosting.registry import Registry
from world_shard.hosting.traces import Trace
from world_shard.link_server import LinkServer
from world_shard.open_world import FencedError, OpenWorld
from world_shard.patience import until_answered
from world_shard.state import ShardState
from world_shard.warm_up import warm_up, warm_up_store

_HAND_OVER_S = 1.0
_CONNECTIONS = 3
"""For commits, players' rows and deltas."""
log = structlog.get_logger()
Ending = Literal["closed", "fenced", "crashed"]


class Shard:
    def __init__(self, name: str, settings: Settings, host: str, node: str) -> None:
        start_logging("shard", settings.log_level)
        self._name, self._settings, self._host = name, settings, host
        self._database = Database.from_settings(settings, size=_CONNECTIONS)
        self._armouries = Armouries(self._database)
        self._state = ShardState(os.getpid(), node)
        self._changed = asyncio.Event()
        self._plugins: list[Registry] = []
        self._cosmos: asyncio.Task[Cosmos] | None = None
        self._running: tuple[OpenWorld, asyncio.Task[Ending]] | None = None

    async def _prepared(self) -> Cosmos:
        self._cosmos = self._cosmos or asyncio.create_task(self._prepare())
        return await asyncio.shield(self._cosmos)

    async def _prepare(self) -> Cosmos:
        content, found = add_content(find_plugins(self._settings.plugins))
        if any(plugin.content for plugin in found):  # this node may have one that its director lacks
            await until_answered(partial(register_blocks, self._database, content.blocks))
        galaxy = await until_answered(partial(read_galaxy, self._database))
        self._sharing = asyncio.create_task(keep_sharing_logs(Presence.from_settings(self._settings, galaxy.id)))
        self._plugins, self._traces = load_plugins(found), self._settings.cache_dir / "plugin-traces" / galaxy.id
        for plugin in self._plugins:
            if plugin.problem:
                log.error("plugin is broken", shard=self._name, plugin=plugin.name, cause=plugin.problem)
        cosmos = Cosmos(galaxy, content)
        warm_up(cosmos)
        await until_answered(partial(warm_up_store, self._database, _CONNECTIONS))
        await self._armouries.of()
        gc.freeze()
        collect_in_small_steps(full_every=100_000)  # it would walk every loaded column; a closed world gets one
        return cosmos

    def _announce(self, state: ShardState) -> None:
        self._state = replace(state, version=self._state.version + 1)
        self._changed.set()
        self._changed = asyncio.Event()

    async def watch(self, known_version: int) -> ShardState:
        """The state, once the shard is warm and it differs from the known one. The call fails if the shard dies."""
        await self._prepared()
        while self._state.version == known_version:
            await self._changed.wait()
        return self._state

    async def open(self, world_id: str, seen_epoch: int, from_living: bool = False) -> ShardState:
        """Claim a world and start it, unless this shard is busy or another has claimed it since `seen_epoch`.

        from_living: first ask its owner to save and let go.
        """
        cosmos, settings = await self._prepared(), self._settings
        if self._state.world is not None:
            return self._state
        self._announce(replace(self._state, world=world_id, epoch=seen_epoch + 1, ended=None))
        claim_id = str(uuid.uuid4())
        links = LinkServer(claim_id)
        try:
            # All that can be done beforehand is, since players wait from the moment that the old owner lets go.
            world, generator = cosmos.set_up(world_id, seen_epoch + 1, settings.world_players, settings.cached_chunks)
            owner = Owner(settings.pool, self._name, self._host, await links.listen(self._host), self._state.node)
            if from_living:
                await self._ask_for(world_id, seen_epoch)
            claim = await until_answered(partial(claim_world, self._database, world_id, seen_epoch, claim_id, owner))
            if claim is not None:
                if self._plugins:
                    world.plugins = Host(world, self._plugins, Trace(self._traces, world_id, claim.epoch))
                running = OpenWorld(world, generator, WorldStore(self._database, claim), links, self._armouries)
                links.on_hand_over = running.close
                self._running = running, asyncio.create_task(self._run(running, claim, links))
        finally:
            if self._running is None:
                links.close(crashed=False)
                self._announce(replace(self._state, world=None))
        return self._state

    async def _ask_for(self, world_id: str, epoch: int) -> None:
        """A courtesy that saves players' positions. Safety rests on the claim, so an owner that is slow is fenced."""
        route = await until_answered(partial(read_route, self._database, world_id))
        if route is None or route.epoch != epoch:
            return
        with suppress(TimeoutError, LinkVersionError):
            async with asyncio.timeout(_HAND_OVER_S):
                if dialled := await dial(route.host, route.port, route.claim_id, hand_over=True):
                    stream, closed = dialled
                    with closing(stream.transport):
                        await closed.wait()

    async def _run(self, running: OpenWorld, claim: Claim, links: LinkServer) -> Ending:
        told = log.bind(shard=self._name, world=claim.world, epoch=claim.epoch)
        told.info("world opened")
        ending: Ending = "closed"
        try:
            await running.run()
        except* FencedError:
            ending = "fenced"
        except* Exception:
            ending = "crashed"
            told.exception("world failed", tick=running.world.tick, system=running.times.running)
        told.info(f"world {ending}")
        links.close(crashed=ending == "crashed")
        running.world.plugins = None  # their host holds the world, and a cycle is freed late
        self._running = None
        self._announce(replace(self._state, world=None, ended=(claim.world, claim.epoch, ending)))
        asyncio.get_running_loop().call_later(0.5, self._collect)
        return ending

    def _collect(self) -> None:
        if self._running is None:
            gc.collect()

    async def close(self, only_if_empty: bool = False) -> bool:
        """Save the world and give it up. Returns whether that was done."""
        if self._running is None:
            return self._state.world is None
        running, task = self._running
        if only_if_empty and not running.is_empty:
            return False
        running.close()
        return await asyncio.shield(task) == "closed"
