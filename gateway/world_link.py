"""This gateway's players in one world: batches their intents for its shard, and hands out the shard's ticks."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from picows import WSMsgType

from gateway import metrics
from gateway.connection import Connection
from gateway.frames import assemble
from gateway.guest import Guest
from shared.link import MOVE, SLOT_MASK, Admitted, Deliveries, Dismissed, Enter, Requests, Tick, read_packet
from shared.link_stream import LinkStream
from shared.protocol import codec
from shared.protocol.intents import Move
from shared.protocol.reasons import Reason, read_reason
from shared.protocol.registry import NumberedIntent, VisitIntent, WorldIntent

_BATCH_S = 0.01
_FULL_RETRY_S = 2.0


class WorldLink:
    """Outlives any one shard: its guests wait here between `detach` and the next `attach`."""

    def __init__(self, world: str, reroute: Callable[[Guest, str], None], unflushed: set[Connection]) -> None:
        self.world = world
        self.guests: dict[tuple[int, int], Guest] = {}
        self.heard_s = 0.0
        self.was_closed = False
        """The shard has said that this was its last tick."""
        self.is_doubted = False
        """There is word that the world has changed hands."""
        self._reroute, self._unflushed = reroute, unflushed
        self._stream: LinkStream | None = None
        self._seats: dict[int, Connection] = {}
        self._seated: set[Connection] = set()
        self._is_due = self._is_hurried = False
        self._stalled: tuple[str, float] | None = None
        """Why, and since when."""
        self._clear_batch()

    def _clear_batch(self) -> None:
        self._enters: list[Enter] = []
        self._leaves: list[tuple[int, int]] = []
        self._moves: list[bytes] = []
        self._intents: list[tuple[int, int, bytes]] = []

    def attach(self, stream: LinkStream) -> None:
        self._stream, stream.on_packet = stream, self._on_tick
        self.heard_s, self.was_closed = time.monotonic(), False
        for guest in self.guests.values():
            self._enter(guest)
        self.send_batch()

    def detach(self) -> None:
        if self._stream is not None:
            self._stream.transport.abort()
            self._stream = None
        if self._seats:
            self._stalled = "move" if self.was_closed else "failover", self.heard_s
        self._seats.clear()
        self._seated.clear()
        self._clear_batch()
        for guest in self.guests.values():
            guest.end_visit(crashed=not self.was_closed)

    def flush_queued(self) -> None:
        """Send what the gateway itself has for these guests, as there is no frame for it to go with."""
        for connection in self._seated & self._unflushed:
            connection.flush()

    def join(self, guest: Guest) -> None:
        guest.world = self.world
        self.guests[guest.key] = guest
        self._enter(guest)

    def leave(self, guest: Guest) -> None:
        self._unseat(guest)
        if self._stream is not None:
            self._leaves.append(guest.key)
            self._schedule()

    def _unseat(self, guest: Guest) -> None:
        del self.guests[guest.key]
        if guest.handle:
            del self._seats[guest.handle & SLOT_MASK]
            self._seated.remove(guest.connection)
        guest.end_visit(crashed=False)

    def _enter(self, guest: Guest) -> None:
        if self._stream is not None:
            guest.visit += 1
            self._enters.append(Enter(*guest.key, guest.visit, guest.radius, guest.terrain, guest.doubt_seq))
            self._hurry()

    def forward_move(self, guest: Guest, move: Move) -> None:
        if move.visit == guest.visit and guest.handle:
            self._moves.append(MOVE.pack(guest.handle, move.snaps, move.x, move.y, move.z, move.yaw, move.pitch))
            if not self._is_due:
                self._schedule()

    def forward(self, guest: Guest, intent: WorldIntent) -> None:
        """Between visits an intent is dropped: the client sends what matters again when it has entered."""
        if not guest.handle or (isinstance(intent, VisitIntent) and intent.visit != guest.visit):
            return
        self._intents.append((guest.handle, len(self._moves), codec.encode(intent)))
        if isinstance(intent, NumberedIntent):
            guest.sent_seq = max(guest.sent_seq, intent.seq)
            self._hurry()
        else:
            self._schedule()

    def _hurry(self) -> None:
        """For what a player waits on: the batch goes once the sockets that are ready now have been read."""
        if not self._is_hurried:
            self._is_hurried = True
            asyncio.get_running_loop().call_soon(self.send_batch)

    def _schedule(self) -> None:
        if not self._is_due:
            self._is_due = True
            asyncio.get_running_loop().call_later(_BATCH_S, self.send_batch)

    def send_batch(self) -> None:
        self._is_due = self._is_hurried = False
        if self._stream is not None and (self._enters or self._leaves or self._moves or self._intents):
            self._stream.send(Requests(self._enters, self._leaves, b"".join(self._moves), self._intents))
            self._clear_batch()

    def _on_tick(self, packet: list[Any]) -> None:
        tick = read_packet(Tick, packet)
        self.heard_s, self.was_closed = time.monotonic(), tick.last
        if self._stalled is not None and tick.admitted:
            metrics.STALLS.labels(self._stalled[0]).observe(self.heard_s - self._stalled[1])
            self._stalled = None
        for admitted in (read_packet(Admitted, fields) for fields in tick.admitted):
            if (guest := self.guests.get((admitted.player, admitted.ticket))) is not None:
                guest.handle, guest.connection.is_ticked, guest.told = admitted.handle, True, None
                self._seats[admitted.handle & SLOT_MASK] = guest.connection
                self._seated.add(guest.connection)
        for player, ticket, radio in tick.radios:
            if (guest := self.guests.get((player, ticket))) is not None:
                guest.radio = radio
        self._deliver(read_packet(Deliveries, tick.messages), read_packet(Deliveries, tick.movers))
        self.flush_queued()
        for fields in tick.dismissed:
            self._on_dismissed(read_packet(Dismissed, fields))

    def _deliver(self, messages: Deliveries, movers: Deliveries) -> None:
        if not (messages.audience or movers.audience):
            return
        frames, bounds = assemble(messages, movers)
        seated, binary = self._seats.get, WSMsgType.BINARY
        for slot, start, split, end in bounds:
            if (connection := seated(slot)) is None:
                continue
            if connection.is_plain:
                connection.transport.send(binary, frames[start:end])
            else:
                connection.flush(frames[start:split], frames[split:end])
        metrics.SENT_BYTES.inc(len(frames))
        metrics.SENT_FRAMES.inc(len(bounds))

    def _on_dismissed(self, dismissed: Dismissed) -> None:
        if (guest := self.guests.get((dismissed.player, dismissed.ticket))) is None:
            return
        if dismissed.reason == Reason.WORLD_FULL:
            guest.tell_waiting(Reason.WORLD_FULL)
            asyncio.get_running_loop().call_later(_FULL_RETRY_S, self._try_again, guest, guest.visit)
        elif dismissed.reason == Reason.WRONG_WORLD:
            self._unseat(guest)
            self._reroute(guest, dismissed.world)
        else:
            guest.connection.goodbye(read_reason(dismissed.reason))

    def _try_again(self, guest: Guest, visit: int) -> None:
        if guest.key in self.guests and guest.visit == visit:
            self._enter(guest)
