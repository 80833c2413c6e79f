"""The director's loop. It keeps nothing that matters: Postgres says what is wanted and who owns it."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NoReturn

import structlog

from cluster.director.crashes import Crashes
from cluster.director.handing_over import hand_over
from cluster.director.nodes import RayNodes
from cluster.director.placement import Node
from cluster.director.pruning import keep_pruning
from cluster.director.reclaiming import reclaim
from cluster.director.shards import RemoteShard, ShardPool
from cluster.director.warm_pool import WarmPool
from shared.errors import StarshardError
from shared.presence import Presence, Topic
from shared.presence.log_tail import keep_sharing_logs
from shared.settings import Settings
from shared.store.database import Database, StoreAwayError
from shared.store.galaxy import GalaxyReplacedError, require_same_galaxy
from shared.store.ownership import WorldRow, active_worlds, hold_world, is_committing, revoke_claim
from shared.store.pools import Orders, PoolReport, add_drain, read_orders, report_pool

_POLL_S = 0.25
_REPORT_S = 2.0
OPENING_EVENT = "opening world"
log = structlog.get_logger()


class Director:
    def __init__(self, settings: Settings, database: Database, galaxy_id: str) -> None:
        self._settings, self._database, self._galaxy_id = settings, database, galaxy_id
        self.wake = asyncio.Event()
        self._crashes, self._nodes = Crashes(), RayNodes()
        self._pool = ShardPool(settings, self.wake.set, self._on_crash)
        self._answered_s = float("-inf")
        self._steady_s = 0.0
        """Since when Postgres has answered without a break."""
        self._excused_s: dict[str, float] = {}
        """By world, when its owner was last found waiting on Postgres."""
        self._cold: set[str] = set()
        """The worlds that wait, and for which no shard was warm or could be freed."""
        self._reported: tuple[float, PoolReport | None] = (float("-inf"), None)

    def _on_crash(self, world: str, epoch: int, shard: str, threw: bool) -> None:
        self._crashes.crashed(world, epoch, shard, time.monotonic(), threw)

    async def run(self) -> NoReturn:
        self._pool.adopt()
        while True:
            self.wake.clear()
            try:
                # Without its head the pool can start nothing. It stops reporting, so that others take its worlds.
                if self._nodes.head_answers:
                    await self._reconcile()
            except StoreAwayError as error:
                if self._answered_s > float("-inf"):
                    log.warning("waiting for Postgres", cause=str(error))
                self._answered_s = float("-inf")
            except GalaxyReplacedError:
                self._pool.end_all()
                raise
            with suppress(TimeoutError):
                await asyncio.wait_for(self.wake.wait(), _POLL_S)

    async def _reconcile(self) -> None:
        for name, (streak, pause_s) in list(self._crashes.holds.items()):
            log.error("world keeps crashing", world=name, crashes=streak, pause_s=pause_s)
            await hold_world(self._database, name, streak, pause_s)
            del self._crashes.holds[name]
        # What is opening now may have been claimed by the time that the rows arrive, and then they are out of date.
        opening = {shard.opening for shard in self._pool.shards.values()}
        orders, worlds = await read_orders(self._database), await active_worlds(self._database)
        # After those rows, so that no shard is ever asked to open a world of another galaxy.
        await require_same_galaxy(self._database, self._galaxy_id)
        now_s, timeout_s = time.monotonic(), self._settings.owner_timeout_s
        if now_s - self._answered_s > timeout_s / 2:
            self._steady_s = now_s
        self._answered_s = now_s
        # After an outage every heartbeat is old, and every owner gets one full time-out to show that it lives.
        patience_s = timeout_s if now_s - self._steady_s > timeout_s else float("inf")

        for shard in list(self._pool.shards.values()):
            if shard.opening and now_s - shard.changed_s > patience_s:
                self._give_up_on(shard)
        nodes = self._nodes.snapshot()
        for node in nodes.values():
            if node.draining and node.id not in orders.drained_nodes:
                await add_drain(self._database, "node", node.id)
            node.draining |= node.id in orders.drained_nodes
        warm = WarmPool(self._settings, self._pool, nodes, worlds)
        is_drained = self._settings.pool in orders.drained_pools

        due = [world for world in worlds if world.id not in opening and world.id not in self._crashes.holds]
        living = [world for world in due if await self._has_living_owner(world, patience_s)]
        waiting = [  # before any move: their players are waiting
            world.id
            for world in due
            if world not in living and not await self._replace_owner(world, None if is_drained else warm)
        ]
        owners = [(world, owner) for world in living if (owner := self._owner_of(world)) and warm.is_usable(owner)]
        freed = reclaim(self._pool, owners, len(waiting))
        self._cold = self._cold.intersection(waiting).union(waiting[freed:])
        for world in living:
            if not self._close_if_lingered(world) and not is_drained:
                self._move_if_ordered(world, orders, warm, steady=patience_s == timeout_s)
        warm.resize(is_drained)
        await self._report(nodes.values(), warm.has_room and not is_drained)

    async def _has_living_owner(self, world: WorldRow, patience_s: float) -> bool:
        if not world.owned or self._is_dead(world):
            return False
        if world.silent_s > patience_s and await is_committing(self._database, world.id, patience_s):
            self._excused_s[world.id] = time.monotonic()  # its heartbeat is held up by a lock or a slow disk
        return min(world.silent_s, time.monotonic() - self._excused_s.get(world.id, float("-inf"))) <= patience_s

    def _is_dead(self, world: WorldRow) -> bool:
        return self._crashes.is_dead(world.id, world.epoch, world.shard)

    def _owner_of(self, world: WorldRow) -> RemoteShard | None:
        """If it is in this pool."""
        shard = self._pool.shards.get(world.shard or "") if world.owned else None
        return shard if shard is not None and (shard.state is None or shard.world == world.id) else None

    def _give_up_on(self, shard: RemoteShard) -> None:
        log.error("shard is silent", shard=shard.name, world=shard.world)
        self._nodes.suspect(shard.node)
        self._pool.abandon(shard)

    def _open(self, shard: RemoteShard, world: WorldRow, from_living: bool) -> None:
        self._crashes.opened(world.id, time.monotonic())
        self._pool.open(shard, world.id, world.epoch, from_living)

    async def _replace_owner(self, world: WorldRow, warm: WarmPool | None) -> bool:
        """Returns False if it has to wait for a shard."""
        silent = None if self._is_dead(world) else self._owner_of(world)
        if silent is not None and warm is not None and silent.node in warm.nodes:
            self._nodes.suspect(silent.node)
            warm.nodes[silent.node].suspect = True
        is_due = warm is not None and world.wanted and not world.held_s
        shard = warm.take() if warm is not None and is_due else None
        is_lost = self._is_dead(world) or not world.wanted or world.silent_s > 2 * self._settings.owner_timeout_s
        if shard is None and not (world.owned and is_lost):
            return not is_due  # a silent owner may yet wake, and there is none to take its place
        if silent is not None:
            self._crashes.crashed(world.id, world.epoch, silent.name, time.monotonic() - world.silent_s)
            self._give_up_on(silent)
        if shard is None:
            await revoke_claim(self._database, world.id, world.epoch)
            return not is_due
        log.info(OPENING_EVENT, world=world.id, shard=shard.name, cold=world.id in self._cold)
        self._open(shard, world, from_living=False)
        return True

    def _close_if_lingered(self, world: WorldRow) -> bool:
        owner = self._owner_of(world)
        lingered = world.stats.get("players") == 0 and world.stats["empty_s"] >= self._settings.linger_s
        if owner is None or world.wanted or not lingered:
            return False
        if not owner.closing:
            self._pool.close_if_empty(owner)
        return True

    def _move_if_ordered(self, world: WorldRow, orders: Orders, warm: WarmPool, steady: bool) -> None:
        """The pool that is to have a world takes it, so no director needs to reach another."""
        move, ours = orders.moves.get(world.id), self._settings.pool
        if move is not None and move.epoch == world.epoch:
            if move.pool not in (None, ours) or move.node not in (None, *warm.nodes):
                return
        else:
            move = None
            lost = steady and world.pool != ours and world.pool not in orders.living_pools
            if not (lost or world.pool in orders.drained_pools or world.node in orders.drained_nodes):
                return
        if (shard := warm.take(move and move.node)) is not None:
            log.info("moving world", world=world.id, old_shard=world.shard, shard=shard.name)
            self._open(shard, world, from_living=True)

    async def _report(self, nodes: Iterable[Node], has_room: bool) -> None:
        shards = [
            {"name": shard.name, "node": shard.state.node, "pid": shard.state.pid, "world": shard.state.world}
            for shard in self._pool.shards.values()
            if shard.state is not None
        ]
        listed = [{"id": node.id, "address": node.address, "cpus": node.cpus} for node in nodes]
        report = PoolReport(self._settings.pool, shards, listed, has_room)
        if report != self._reported[1] or time.monotonic() - self._reported[0] > _REPORT_S:
            await report_pool(self._database, report)
            self._reported = time.monotonic(), report

    async def close_all(self) -> None:
        """Save every world and end every shard. Raises, naming them, if some worlds could not be saved in time."""
        shards = list(self._pool.shards.values())
        closings = {asyncio.create_task(self._pool.close(shard)): shard.world for shard in shards if shard.world}
        if closings:
            await asyncio.wait(closings, timeout=self._settings.stop_timeout_s)
        unsaved = sorted(str(world) for closing, world in closings.items() if not (closing.done() and closing.result()))
        self._pool.end_all()
        if unsaved:
            raise StarshardError(f"stopped without the last save of {', '.join(unsaved)}")
        with suppress(StoreAwayError):
            await self._report((), has_room=False)


async def run_director(settings: Settings, galaxy_id: str, stop: asyncio.Event) -> None:
    """Call once Ray has been joined."""
    database, presence = Database.from_settings(settings, size=2), Presence.from_settings(settings, galaxy_id)
    director = Director(settings, database, galaxy_id)
    async with asyncio.TaskGroup() as group:
        chores = [
            group.create_task(director.run()),
            group.create_task(keep_sharing_logs(presence)),
            group.create_task(keep_pruning(database, settings.history_days)),
            group.create_task(presence.listen({Topic.WANTS: lambda _: director.wake.set()})),
        ]
        log.info("director ready", pool=settings.pool)
        await stop.wait()
        if settings.close_worlds_on_exit and settings.hand_over_s:
            await hand_over(database, settings.pool, settings.hand_over_s)
        for chore in chores:
            chore.cancel()
    try:
        if settings.close_worlds_on_exit:
            await director.close_all()
    finally:
        await presence.close()
        await database.close()
