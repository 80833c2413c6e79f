"""The director's loop. It keeps nothing that matters: Postgres says what is wanted and who owns it."""

import asyncio
import time
from contextlib import suppress
from typing import NoReturn

import structlog

from cluster.director.crashes import Crashes
from cluster.director.shards import RemoteShard, ShardPool
from shared.errors import StarshardError
from shared.presence import Presence, Topic
from shared.settings import Settings
from shared.store.database import Database, StoreAwayError
from shared.store.ownership import WorldRow, active_worlds, report_pool, revoke_claim

_POLL_S = 0.25
_REPORT_S = 2.0
_STARTING_AT_ONCE = 2
_SPARE_S = 10.0
"""How long an idle shard beyond the warm pool is kept."""
_RESTART_PAUSE_S = 2.0
log = structlog.get_logger()


class Director:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self.wake = asyncio.Event()
        self._crashes = Crashes()
        self._pool = ShardPool(settings, self.wake.set, self._on_crash)
        self._answered_s = float("-inf")
        self._steady_s = 0.0
        """Since when Postgres has answered without a break."""
        self._reported: tuple[float, list[dict[str, object]]] = (float("-inf"), [])

    def _on_crash(self, world: str, epoch: int) -> None:
        if pause_s := self._crashes.crashed(world, epoch, time.monotonic()):
            log.error("world keeps crashing", world=world, epoch=epoch, pause_s=round(pause_s, 1))

    async def run(self) -> NoReturn:
        self._pool.adopt()
        while True:
            self.wake.clear()
            try:
                await self._reconcile()
                await self._report()
            except StoreAwayError as error:
                if self._answered_s > float("-inf"):
                    log.warning("waiting for Postgres", cause=str(error))
                self._answered_s = float("-inf")
            with suppress(TimeoutError):
                await asyncio.wait_for(self.wake.wait(), _POLL_S)

    async def _reconcile(self) -> None:
        worlds = await active_worlds(self._database)
        now_s, timeout_s = time.monotonic(), self._settings.owner_timeout_s
        if now_s - self._answered_s > timeout_s / 2:
            self._steady_s = now_s
        self._answered_s = now_s
        # After an outage every heartbeat is old, and every owner gets one full time-out to show that it lives.
        patience_s = timeout_s if now_s - self._steady_s > timeout_s else float("inf")

        for shard in list(self._pool.shards.values()):
            if shard.opening and now_s - shard.changed_s > patience_s:
                log.error("shard does not answer", shard=shard.name, world=shard.opening)
                self._pool.end(shard)
        opening = {shard.opening for shard in self._pool.shards.values()}
        unserved = 0
        for world in worlds:
            if world.id not in opening and not await self._settle(world, patience_s, now_s):
                unserved += 1
        self._size_pool(unserved, now_s)

    async def _settle(self, world: WorldRow, patience_s: float, now_s: float) -> bool:
        """Returns False if the world waits for a shard."""
        owner = self._pool.shards.get(world.shard or "") if world.owned else None
        if owner is not None and owner.state is not None and owner.world != world.id:
            owner = None
        dead = world.owned and self._crashes.is_dead(world.id, world.epoch)
        if world.owned and not dead and world.silent_s <= patience_s:
            lingered = not world.stats.get("players", 1) and world.stats["empty_s"] >= self._settings.linger_s
            if owner is not None and lingered and not (world.wanted or owner.closing):
                self._pool.close_if_empty(owner)
            return True

        due = world.wanted and self._crashes.may_open(world.id, now_s)
        shard = self._pick_shard() if due else None
        if shard is not None:
            self._crashes.opened(world.id, now_s)
            self._pool.open(shard, world.id, world.epoch)
        elif dead or (world.owned and not world.wanted):
            await revoke_claim(self._database, world.id, world.epoch)
        else:
            return not due  # a silent owner may yet wake, and there is none to take its place
        if owner is not None:
            log.error("shard is silent", shard=owner.name, world=world.id, silent_s=round(world.silent_s, 1))
            self._pool.end(owner)
        return shard is not None or not due

    def _pick_shard(self) -> RemoteShard | None:
        return next((shard for shard in self._pool.shards.values() if shard.is_idle), None)

    def _size_pool(self, unserved: int, now_s: float) -> None:
        shards = list(self._pool.shards.values())
        idle = [shard for shard in shards if shard.is_idle]
        starting = sum(shard.state is None for shard in shards)
        missing = self._settings.warm_shards + unserved - len(idle) - starting
        if now_s - self._pool.failed_start_s > _RESTART_PAUSE_S:
            for _ in range(min(missing, _STARTING_AT_ONCE - starting, self._settings.max_shards - len(shards))):
                self._pool.start_one()
        for shard in idle[self._settings.warm_shards :]:
            if now_s - shard.changed_s > _SPARE_S:
                self._pool.end(shard)

    async def _report(self) -> None:
        shards: list[dict[str, object]] = [
            {"name": shard.name, "node": shard.state.node, "pid": shard.state.pid, "world": shard.state.world}
            for shard in self._pool.shards.values()
            if shard.state is not None
        ]
        reported_s, reported = self._reported
        if shards != reported or time.monotonic() - reported_s > _REPORT_S:
            await report_pool(self._database, self._settings.pool, shards)
            self._reported = time.monotonic(), shards

    async def close_all(self) -> None:
        """Save every world and end every shard. Raises, naming them, if some worlds could not be saved in time."""
        shards = list(self._pool.shards.values())
        closings = {asyncio.create_task(self._pool.close(shard)): shard.world for shard in shards if shard.world}
        if closings:
            await asyncio.wait(closings, timeout=self._settings.stop_timeout_s)
        unsaved = sorted(str(world) for closing, world in closings.items() if not (closing.done() and closing.result()))
        for shard in shards:
            self._pool.end(shard)
        if unsaved:
            raise StarshardError(f"stopped without the last save of {', '.join(unsaved)}")
        with suppress(StoreAwayError):
            await self._report()


async def run_director(settings: Settings, galaxy_id: str, stop: asyncio.Event) -> None:
    """Call once Ray has been joined."""
    database, presence = Database.from_settings(settings, size=2), Presence.from_settings(settings, galaxy_id)
    director = Director(settings, database)
    async with asyncio.TaskGroup() as group:
        chores = [
            group.create_task(director.run()),
            group.create_task(presence.listen({Topic.WANTS: lambda _: director.wake.set()})),
        ]
        log.info("director ready", pool=settings.pool)
        await stop.wait()
        for chore in chores:
            chore.cancel()
    try:
        if settings.close_worlds_on_exit:
            await director.close_all()
    finally:
        await presence.close()
        await database.close()
