"""Finds the shard of each world that this gateway's players are in, and finds it again when it changes."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

import structlog

from gateway import metrics
from gateway.connection import Connection
from gateway.guest import Guest
from gateway.world_link import WorldLink
from shared.link import LINK_VERSION, Challenge, Proof, prove, read_packet
from shared.link_stream import MAX_PACKET_BYTES, LinkStream
from shared.presence import Presence, Topic
from shared.protocol import state
from shared.protocol.reasons import Reason
from shared.store.database import Database, StoreAwayError
from shared.store.ownership import Route, read_route, want_world

_CONNECT_S = 1.0
_WANT_EVERY_S = 1.0
_SILENCE_S = 0.25
"""A link that is quiet this long may have a frozen shard at its end, which Postgres will know first."""
_CHECK_EVERY_S, _GIVE_UP_S = 2.0, 15.0
_LAST_TICK_S = 0.05
"""For a shard that has just closed its world to say so."""
_TELL_AFTER_S = 0.5
log = structlog.get_logger()


class Router:
    def __init__(self, database: Database, presence: Presence, unflushed: set[Connection]) -> None:
        self._database, self._presence, self._unflushed = database, presence, unflushed
        self.links: dict[str, WorldLink] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    def join(self, guest: Guest, world: str) -> None:
        if world not in self.links:
            self.links[world] = WorldLink(world, self.join, self._unflushed)
            self._spawn(self._keep(self.links[world]))
        self.links[world].join(guest)

    def leave(self, guest: Guest) -> None:
        self.links[guest.world].leave(guest)

    def guests_in(self, world: str) -> int:
        return len(self.links[world].guests) if world in self.links else 0

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        """Pass on the last moves and leaves, and stop."""
        for link in self.links.values():
            link.send_batch()
        await asyncio.sleep(0.05)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _keep(self, link: WorldLink) -> None:
        """A link stays up after its last guest has left, ready for the next, until the world closes."""
        while link.guests:
            try:
                if (found := await self._find(link)) is not None:
                    await self._watch(link, *found)
            except Exception:
                log.exception("link failed", world=link.world)
                await asyncio.sleep(1)
            finally:
                link.detach()
        del self.links[link.world]

    async def _find(self, link: WorldLink) -> tuple[Route, asyncio.Event] | None:
        started_s, wanted_s = time.monotonic(), float("-inf")
        told: set[Guest] = set()
        while link.guests:
            with suppress(StoreAwayError):
                if (route := await read_route(self._database, link.world)) and (
                    closed := await self._connect(link, route)
                ):
                    return route, closed
                if time.monotonic() - wanted_s >= _WANT_EVERY_S:
                    wanted_s = time.monotonic()
                    await self._want(link.world)
            waited_s = time.monotonic() - started_s
            if waited_s > _TELL_AFTER_S:
                for guest in set(link.guests.values()) - told:
                    guest.connection.send(state.Waiting(link.world, Reason.WORLD_OPENING))
                told = set(link.guests.values())
            await asyncio.sleep(min(0.01 + waited_s / 20, 0.25))
        return None

    async def _want(self, world: str) -> None:
        await want_world(self._database, world)
        self._spawn(self._presence.publish(Topic.WANTS))

    async def _connect(self, link: WorldLink, route: Route) -> asyncio.Event | None:
        """Returns what is set when the stream ends, or None if the shard cannot be reached."""
        packets: asyncio.Queue[list[Any] | None] = asyncio.Queue()
        stream = LinkStream(packets.put_nowait, lambda: packets.put_nowait(None))
        transport = None
        try:
            async with asyncio.timeout(_CONNECT_S):
                loop = asyncio.get_running_loop()
                transport, _ = await loop.create_connection(lambda: stream, route.host, route.port)
                packet = await packets.get()
            if packet is None or transport.is_closing():
                return None
            challenge = read_packet(Challenge, packet)
            if abs(challenge.version - LINK_VERSION) > 1:
                log.error(
                    "shard refused", world=link.world, its_link_version=challenge.version, our_link_version=LINK_VERSION
                )
                await asyncio.sleep(_CONNECT_S)
                return None
            closed = asyncio.Event()
            stream.on_close, stream.max_bytes = closed.set, MAX_PACKET_BYTES
            stream.send(Proof(LINK_VERSION, prove(route.claim_id, challenge.nonce)))
            link.attach(stream)
            transport = None
        except OSError:
            return None
        finally:
            if transport is not None:
                transport.abort()
        return closed

    async def _watch(self, link: WorldLink, route: Route, closed: asyncio.Event) -> None:
        """Returns when the stream has ended, or leads to a shard that no longer owns the world."""
        chores = [asyncio.create_task(self._flush_while_silent(link)), asyncio.create_task(self._outdated(link, route))]
        chores[1].add_done_callback(lambda _: closed.set())
        try:
            await closed.wait()
        finally:
            for chore in chores:
                chore.cancel()
        if not link.was_closed:
            metrics.LINKS_LOST.inc()
            log.warning("link lost", world=link.world, epoch=route.epoch, players=len(link.guests))

    async def _flush_while_silent(self, link: WorldLink) -> None:
        while True:
            await asyncio.sleep(_SILENCE_S)
            if time.monotonic() - link.heard_s > _SILENCE_S:
                link.flush_queued()

    async def _outdated(self, link: WorldLink, route: Route) -> None:
        checked_s = time.monotonic()
        # A link that is cut while its shard lives on gets a fresh try.
        while (silent_s := time.monotonic() - link.heard_s) < _GIVE_UP_S:
            # A shard that has lost Postgres ticks on, not knowing that it has been replaced.
            if silent_s > _SILENCE_S or time.monotonic() - checked_s > _CHECK_EVERY_S:
                checked_s = time.monotonic()
                with suppress(StoreAwayError):
                    if silent_s > _WANT_EVERY_S and link.guests:
                        await want_world(self._database, link.world)
                    if await read_route(self._database, link.world) != route:
                        await asyncio.sleep(_LAST_TICK_S)
                        return
            await asyncio.sleep(_SILENCE_S)
