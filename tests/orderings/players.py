"""Real client sessions that fight over a few cells and travel, each keeping its own account of what was accepted."""

import asyncio
from contextlib import suppress
from functools import partial

from loadtest.client.session import Session
from shared.protocol import codec, limits
from shared.protocol.intents import Hello, Mine, MoveStack, Place, Travel
from tests.orderings.virtual import Process
from tests.sim.flat import GROUND

WORLDS = "alpha", "beta"
HOME = 40, 40
SPOTS = [(HOME[0] + 2, GROUND + dy, HOME[1] + dz) for dy in (-1, 0) for dz in (0, 1)]


class Player(asyncio.Protocol):
    def __init__(self, loop, name, model, gateways):
        self._loop, self._model, self._gateways = loop, model, gateways
        self.name, self.process, self.transport = name, Process(loop), None
        self.world = loop.dice.choice(WORLDS)
        """By its accepted travels."""
        self.session = Session(Hello(limits.VERSION, name, "-" * 16, 1, "announced", 0, self.world, HOME))
        self.edits, self.answered, self.faults = [], [], []
        self.submitted = self.sockets_lost = 0
        self.process.spawn(self._stay_connected())

    async def _stay_connected(self):
        while True:
            self._closed = asyncio.Event()
            with suppress(ConnectionRefusedError):
                await self._loop.create_connection(lambda: self, "host", self._loop.dice.choice(self._gateways).port)
                await self._closed.wait()
            await asyncio.sleep(self._loop.dice.uniform(0, 0.1))

    def connection_made(self, transport):
        self.transport, self._was_welcomed = transport, False
        transport.write(self.session.greeting())

    def data_received(self, data):
        self.session.receive(codec.decode_trusted(data), self._loop.time())
        self._was_welcomed |= self.session.is_online
        self.flush()

    def connection_lost(self, exc):
        self.sockets_lost += self._was_welcomed
        self.session.on_lost()
        self._closed.set()

    def flush(self):
        for frame in self.session.take_frames(self._loop.time()):
            self.transport.write(frame)

    async def play(self):
        dice = self._loop.dice
        while True:
            await asyncio.sleep(dice.uniform(0, 0.4))
            for _ in range(dice.randint(1, 4) if self.session.world else 0):
                kind, *fields = dice.choice(
                    [(Mine, *dice.choice(SPOTS), 0), (Place, *dice.choice(SPOTS), 0)] * 4
                    + [(MoveStack, 0, 1, 1), (Travel, dice.choice(WORLDS), HOME)]
                )
                self.submitted += 1
                world = self.session.world
                answer = partial(self._on_answer, self.submitted, kind, world, fields)
                self.session.submit(partial(_numbered, kind, world, fields), answer)
            self.flush()

    def stored_edits(self):
        player = self._model.ids[self.name]
        return [
            (world, change.spot, Place if change.after.block else Mine)
            for world, change in self._model.history
            if change.player == player
        ]

    def _on_answer(self, number, kind, world, fields, refusal):
        self.answered.append(number)
        if refusal is None and world != self.world:
            self.faults.append(f"intent {number} was accepted by {world}, while its player was in {self.world}")
        if refusal is None and kind is Travel:
            self.world = fields[0]
        elif refusal is None and kind is not MoveStack:
            self.edits.append((world, tuple(fields[:3]), kind))
            if self.stored_edits()[: len(self.edits)] != self.edits:
                self.faults.append(f"intent {number} was accepted, but the store does not hold it in its place")


def _numbered(kind, world, fields, seq):
    return kind(seq, world, *fields)
