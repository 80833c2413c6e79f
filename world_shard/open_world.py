"""Runs one claimed world: the clock that ticks it, and the loops that commit and load beside the tick."""

import asyncio
import itertools
import time
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from shared.geometry import Spot
from shared.letters import Enquiry
from shared.protocol.limits import TICK_S
from shared.records import Batch
from shared.store.worlds import Committed, WorldStore
from shared.tasks import end_tasks
from world_shard.armouries import Armouries
from world_shard.generating import Generating
from world_shard.link_server import LinkServer
from world_shard.patience import until_answered
from world_shard.sim import saving
from world_shard.sim.boxes import Entry, Inbox, Outbox
from world_shard.sim.interest import PASS_TICKS
from world_shard.sim.rule_changes import begin_with
from world_shard.sim.slabs import Generator, Load, Slab
from world_shard.sim.tick import finish_tick, tick
from world_shard.sim.world import World
from world_shard.timing import TickTimes

HEARTBEAT_S = 1.0
_RULES_S, _LEAST_RULES_S = 3.0, 0.5
"""Between readings of the edicts. The second is for a world whose own players have just moved the story on."""
_LOADS_AT_ONCE = 32
_CATCH_UP_S = 4 * TICK_S
_REPLY_S = 0.04
"""Until how long after its start a tick waits for Postgres, so that answers can go with it and not with the next."""
_BREATH_S = 0.002
"""No pause is shorter: an overloaded world must still get to read its sockets and finish its commits."""
_HURRY_S, _HURRIED_TICK_S = 0.6, 0.01
"""Getting players in and answered takes six ticks or so, and they are waiting: a world's first ticks come faster."""
_QUIET_S = 1.0
"""After so long without a request, ticks run in pairs: waking with cold caches is much of an idle one's cost."""


class FencedError(Exception):
    """The world has a new owner."""


class OpenWorld:
    def __init__(
        self, world: World, generator: Generator[Any], store: WorldStore, links: LinkServer, armouries: Armouries
    ) -> None:
        self.world = world
        self.times = TickTimes()
        self._generating, self._store, self._links = Generating(generator, world.rules.codes), store, links
        self._inbox = Inbox()
        self._batch_numbers = itertools.count(1)
        self._batches: asyncio.Queue[Batch] = asyncio.Queue()
        self._rows_wanted: asyncio.Queue[Entry] = asyncio.Queue()
        self._containers_wanted: asyncio.Queue[list[Spot]] = asyncio.Queue()
        self._enquiries: asyncio.Queue[Enquiry] = asyncio.Queue()
        self._terrain_wanted = asyncio.Event()
        self._replied = asyncio.Event()
        self._closing = False
        self._heartbeat_s = 0.0
        self._occupied_s = self._asked_s = time.monotonic()
        self._commit_s = self._commits_s = 0.0
        self._backlog = 0
        self._has_rules, self._has_marked = asyncio.Event(), asyncio.Event()
        self._armouries, self._generations, self._is_armed = armouries, asyncio.Queue[int](), asyncio.Event()
        self._cpu_s = time.process_time()

    @property
    def is_empty(self) -> bool:
        return not (self.world.players or self.world.entries)

    def close(self) -> None:
        """Have `run` save and return."""
        self._closing = True

    async def run(self) -> None:
        """Returns once the world is saved and has no owner. Anything raised means that its memory is worthless."""
        async with asyncio.TaskGroup() as group:
            loads = self._load_rules, self._load_rows, self._load_containers, self._load_mail, self._load_terrain
            loops = [group.create_task(chore()) for chore in (self._commit, self._load_packs, *loads)]
            await self._keep_time()
            await self._batches.join()
            await end_tasks(loops)
        await self._store_batch(saving.take_last_batch(self.world))

    async def _keep_time(self) -> None:
        due_s = opened_s = time.monotonic()
        while not self._closing:
            await self._step()
            now_s = time.monotonic()
            hurried = now_s - opened_s < _HURRY_S
            due_s = now_s + _HURRIED_TICK_S if hurried else max(due_s + TICK_S, now_s - _CATCH_UP_S)
            is_quiet = now_s - self._asked_s > _QUIET_S
            if is_quiet and self.world.tick % PASS_TICKS and await self._stays_quiet(due_s + TICK_S - now_s):
                await self._step()
                due_s += TICK_S
            else:
                await asyncio.sleep(max(due_s - time.monotonic(), _BREATH_S))
        await self._step()  # takes in the last moves and leaves

    async def _stays_quiet(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(max(seconds, _BREATH_S)):
                await self._links.has_requests.wait()
        return not self._links.has_requests.is_set()

    async def _step(self) -> None:
        world, started_s = self.world, time.monotonic()
        inbox, self._inbox = self._inbox, Inbox()
        inbox.now_s = started_s
        requests, inbox.lost_gateways = self._links.take()
        if requests:
            self._asked_s = started_s
        with self._generating.paused():
            for gateway, packet in requests:
                inbox.take(gateway, packet)
            outbox = tick(world, inbox, self.times.system)
        if inbox.armoury is not None:
            self._is_armed.set()
        with self.times.system("start_commit"):
            rows = self._start_loads(outbox)
            self._start_commit(started_s)
        has_answers = world.in_flight is not None and bool(world.in_flight.held)
        waited_s = await self._await_store(rows, has_answers, started_s + _REPLY_S) if rows or has_answers else 0.0
        with self._generating.paused():
            if rows or has_answers:
                finish_tick(world, self._inbox.take_replies(), outbox, self.times.system)
                self._start_loads(outbox)
            with self.times.system("send"):
                self._links.send(outbox)
        if world.unsaved.held:  # they may have stood behind an earlier tick's commit, which is now done
            with self.times.system("start_commit"):
                self._start_commit(started_s)
        if not self.is_empty:
            self._occupied_s = started_s
        self.times.add_tick(time.monotonic() - started_s - waited_s)

    def _start_loads(self, outbox: Outbox) -> int:
        """Returns how many players' rows were asked for."""
        entries, outbox.rows_wanted = outbox.rows_wanted, []
        for entry in entries:
            self._rows_wanted.put_nowait(entry)
        if spots := self.world.containers.take_wanted():
            self._containers_wanted.put_nowait(spots)
        if outbox.enquiry is not None:
            self._enquiries.put_nowait(outbox.enquiry)
            outbox.enquiry = None
        if self.world.terrain.backlog:
            self._terrain_wanted.set()
        return len(entries)

    def _start_commit(self, now_s: float) -> None:
        world, beat = self.world, now_s - self._heartbeat_s >= HEARTBEAT_S
        if world.in_flight is not None or self._closing or not (beat or saving.has_unsaved(world)):
            return
        self._backlog = max(self._backlog, len(world.unsaved.held))
        batch = saving.take_batch(world)
        if beat:
            self._heartbeat_s, batch.stats = now_s, self._stats(now_s - self._heartbeat_s)
        self._batches.put_nowait(batch)

    async def _await_store(self, rows: int, commit: bool, until_s: float) -> float:
        """Returns the seconds waited."""
        started_s = time.monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(max(until_s - started_s, _BREATH_S)):
                while len(self._inbox.rows) < rows or (commit and not self._inbox.committed):
                    self._replied.clear()
                    await self._replied.wait()
        return time.monotonic() - started_s

    def _stats(self, elapsed_s: float) -> dict[str, float]:
        earlier_s, self._cpu_s = self._cpu_s, time.process_time()
        backlog, self._backlog = self._backlog, 0
        return {
            **self.world.tally,
            "commit_s": round(self._commits_s, 4),
            "commit_backlog": backlog,
            "cores": round((self._cpu_s - earlier_s) / elapsed_s, 3),
            "players": len(self.world.players),
            "ticks": self.world.tick,
            "empty_s": round(time.monotonic() - self._occupied_s, 1),
            "commit_ms": round(self._commit_s * 1000, 2),
            "chunks": self.world.terrain.chunk_count,
            "terrain_backlog": self.world.terrain.backlog,
            **self.times.stats(),
            **(self.world.plugins.stats() if self.world.plugins else {}),
        }

    async def _commit(self) -> NoReturn:
        while True:
            await self._store_batch(await self._batches.get())
            self._inbox.committed = True
            self._replied.set()
            self._batches.task_done()

    async def _store_batch(self, batch: Batch) -> None:
        started_s = time.monotonic()
        if await until_answered(partial(self._store.commit, next(self._batch_numbers), batch)) is Committed.FENCED:
            raise FencedError
        self._commit_s = time.monotonic() - started_s
        self._commits_s += self._commit_s
        if any(errand.kind == "mark" for errand in batch.errands):
            self._has_marked.set()
        self.world.tally.update(commits=1, edits=len(batch.changes))

    async def _load_rules(self) -> NoReturn:
        while True:
            edicts = await until_answered(self._store.load_edicts)
            self._generations.put_nowait(edicts.generation)
            if self._has_rules.is_set():
                self._inbox.edicts = edicts
            else:
                begin_with(self.world, edicts, time.monotonic())
                self._has_rules.set()
            await asyncio.sleep(_LEAST_RULES_S)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_marked.wait(), _RULES_S - _LEAST_RULES_S)
            self._has_marked.clear()

    async def _load_packs(self) -> NoReturn:
        given = -1
        while True:
            if (generation := await self._generations.get()) > given:
                self._inbox.armoury = armoury = await self._armouries.of(generation)
                given = armoury.generation

    async def _load_rows(self) -> NoReturn:
        # Nobody plays before these, nor by outdated rules or packs.
        landmarks, notes = (
            await until_answered(self._store.load_landmarks),
            await until_answered(self._store.load_notes),
        )
        await self._has_rules.wait()
        await self._is_armed.wait()
        self.world.restore(landmarks, notes)
        while True:
            entries = [await self._rows_wanted.get()]
            entries += [self._rows_wanted.get_nowait() for _ in range(self._rows_wanted.qsize())]
            rows = await until_answered(partial(self._store.load_players, [e.request.player for e in entries]))
            self._inbox.rows += [(entry, rows.get(entry.request.player)) for entry in entries]
            self._replied.set()

    async def _load_containers(self) -> NoReturn:
        while True:
            spots = await self._containers_wanted.get()
            for _ in range(self._containers_wanted.qsize()):
                spots += self._containers_wanted.get_nowait()
            loaded = await until_answered(partial(self._store.load_containers, spots))
            self._inbox.containers |= loaded

    async def _load_mail(self) -> NoReturn:
        while True:
            tidings = await until_answered(partial(self._store.load_tidings, await self._enquiries.get()))
            self._inbox.tidings = tidings

    async def _load_terrain(self) -> NoReturn:
        while True:
            await self._terrain_wanted.wait()
            self._terrain_wanted.clear()
            while loads := self.world.terrain.take_loads(_LOADS_AT_ONCE):
                slabs = await self._build(loads)
                self._inbox.slabs += slabs

    async def _build(self, loads: list[Load]) -> list[Slab]:
        deltas = await until_answered(partial(self._store.load_deltas, [load.key for load in loads]))
        return await self._generating.build(loads, deltas)
