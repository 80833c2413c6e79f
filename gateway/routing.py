"""Finds the shard of each world that this gateway's players are in, and finds it again when it changes."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import structlog

from gateway.connection import Connection
from gateway.guest import Guest
from gateway.world_link import WorldLink
from shared.link_stream import LinkVersionError, dial
from shared.presence import Presence, Topic
from shared.protocol import state
from shared.protocol.intents import Escape
from shared.protocol.reasons import Reason
from shared.store.database import Database, StoreAwayError
from shared.store.ownership import Route, read_route, want_world
from shared.store.stranded import rescue, why_waiting
from shared.tasks import spawn

_WANT_EVERY_S = 1.0
_SILENCE_S = 0.25
"""A link that is quiet this long may have a frozen shard at its end, which Postgres will know first."""
_CHECK_EVERY_S, _GIVE_UP_S = 2.0, 15.0
_LAST_TICK_S = 0.05
"""For a shard that has just closed its world to say so."""
_TELL_AFTER_S = 0.5
log = structlog.get_logger()


class Router:
    def __init__(
        self, database: Database, presence: Presence, unflushed: set[Connection], havens: Sequence[str]
    ) -> None:
        """havens: where players may escape to from a world that keeps crashing, best first."""
        self._database, self._presence, self._unflushed, self._havens = database, presence, unflushed, havens
        self.links: dict[str, WorldLink] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    def join(self, guest: Guest, world: str) -> None:
        if world not in self.links:
            self.links[world] = WorldLink(world, self.join, self._unflushed)
            spawn(self._tasks, self._keep(self.links[world]))
        self.links[world].join(guest)

    def leave(self, guest: Guest) -> None:
        self.links[guest.world].leave(guest)

    def doubt_route(self, world: str) -> None:
        if world in self.links:
            self.links[world].is_doubted = True

    def escape(self, guest: Guest) -> None:
        spawn(self._tasks, self._escape(guest, self.links[guest.world]))

    async def _escape(self, guest: Guest, link: WorldLink) -> None:
        haven = None
        with suppress(StoreAwayError):
            haven = None if guest.handle else await rescue(self._database, *guest.key, link.world, self._havens)
        if haven is None:
            guest.connection.send(state.Notice(Escape.NAME, Reason.NOT_STRANDED))
        elif guest.key in link.guests and not guest.handle:
            link.leave(guest)
            self.join(guest, haven)

    def guests_in(self, world: str) -> int:
        return len(self.links[world].guests) if world in self.links else 0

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
            except LinkVersionError as error:
                log.error("shard refused", world=link.world, cause=str(error))
                await asyncio.sleep(1)
            except Exception:
                log.exception("link failed", world=link.world)
                await asyncio.sleep(1)
            finally:
                link.detach()
        del self.links[link.world]

    async def _find(self, link: WorldLink) -> tuple[Route, asyncio.Event] | None:
        """Returns the route that the link is now attached by, and what is set when its stream ends."""
        started_s, wanted_s, reason = time.monotonic(), float("-inf"), Reason.WORLD_OPENING
        while link.guests:
            with suppress(StoreAwayError):
                route = await read_route(self._database, link.world)
                if route and (dialled := await dial(route.host, route.port, route.claim_id)):
                    link.attach(dialled[0])
                    return route, dialled[1]
                if time.monotonic() - wanted_s >= _WANT_EVERY_S:
                    wanted_s = time.monotonic()
                    await want_world(self._database, link.world)
                    spawn(self._tasks, self._presence.publish(Topic.WANTS))
                    reason = await why_waiting(self._database, link.world)
            waited_s = time.monotonic() - started_s
            if waited_s > _TELL_AFTER_S or reason is Reason.WORLD_CRASHING:
                for guest in link.guests.values():
                    guest.tell_waiting(reason)
            await asyncio.sleep(min(0.01 + waited_s / 20, 0.25))
        return None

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
            if link.is_doubted or silent_s > _SILENCE_S or time.monotonic() - checked_s > _CHECK_EVERY_S:
                checked_s, link.is_doubted = time.monotonic(), False
                with suppress(StoreAwayError):
                    if silent_s > _WANT_EVERY_S and link.guests:
                        await want_world(self._database, link.world)
                    if await read_route(self._database, link.world) != route:
                        await asyncio.sleep(_LAST_TICK_S)
                        return
            await asyncio.sleep(_SILENCE_S)
