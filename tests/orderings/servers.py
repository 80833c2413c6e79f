"""Real shards and real gateways on the virtual loop, with the model store behind a connection that fails."""

import asyncio
from contextlib import ExitStack, contextmanager
from functools import partial
from types import SimpleNamespace
from unittest.mock import patch

from picows import WSMsgType

from gateway.login import Doorkeeper
from gateway.login_queue import LoginQueue
from gateway.moderation import Moderation
from gateway.reception import Reception
from gateway.roster import Roster
from gateway.routing import Router
from gateway.websocket import WebSocketConnection
from shared.protocol.reasons import Reason
from shared.settings import Settings
from shared.store.database import StoreAwayError
from tests.orderings.virtual import Process
from tests.sim.flat import CATALOGUE, CONTENT, WORLDS, FlatCosmos
from tests.sim.model_store import ModelStore
from world_shard.shard import Shard

DIRT = 50
"""All that a player starts with."""
_PRESET = CONTENT.presets["sandbox"].model_copy(update={"kit": [SimpleNamespace(item="dirt", count=DIRT)]})
_STATEMENTS = (
    *("world_shard.shard.claim_world", "world_shard.shard.read_route", "gateway.routing.read_route"),
    *("gateway.login.open_account", "gateway.login.begin_login"),
)
_SETTINGS = Settings(postgres_url="never dialled")


class FaultyStore:
    """A statement may be lost, applied with its reply lost, or applied long after its sender has given up on it."""

    def __init__(self, loop):
        self._loop, self._process = loop, Process(loop)
        self.model = ModelStore(loop.time)
        self.wanted_s = {}
        self.failing_share, self.away_until_s = 0.0, 0.0

    async def call(self, name, *arguments):
        dice, reply = self._loop.dice, self._loop.create_future()
        is_away = self._loop.time() < self.away_until_s
        fate = dice.choice(("lost", "unanswered", "late")) if dice.random() < self.failing_share else "answered"

        def execute():
            result = getattr(self.model, name)(*arguments)
            if not reply.done():
                reply.set_result(result)

        if not is_away and fate != "lost":
            self._process.later(dice.uniform(0, 1 if fate == "late" else 0.01), execute)
        await asyncio.sleep(dice.uniform(0, 0.1 if dice.random() < 0.1 else 0.01))
        if is_away or fate != "answered":
            raise StoreAwayError(fate)
        return await reply

    @contextmanager
    def standing_in(self):
        def for_claim(_, claim):
            names = (
                "commit",
                "load_deltas",
                "load_players",
                "load_containers",
                "load_landmarks",
                "load_edicts",
                "load_notes",
                "load_tidings",
            )
            return SimpleNamespace(**{name: partial(self.call, name, claim) for name in names})

        async def want(_, world):
            self.wanted_s[world] = self._loop.time()

        replacements = {
            "world_shard.shard.WorldStore": for_claim,
            "world_shard.shard.start_logging": lambda *_: None,
            "world_shard.armouries.read_digest": lambda _: asyncio.sleep(0),
            "world_shard.shard.gc": SimpleNamespace(collect=lambda: None),
            "gateway.login.find_ban": lambda *_: asyncio.sleep(0),
            "gateway.login.read_standings": lambda *_: asyncio.sleep(0, {}),
            "gateway.routing.want_world": want,
            "gateway.routing.why_waiting": lambda *_: asyncio.sleep(0, Reason.WORLD_OPENING),
            "time.monotonic": self._loop.time,
        }
        for target in _STATEMENTS:
            replacements[target] = partial(lambda name, _, *rest: self.call(name, *rest), target.rpartition(".")[2])
        with ExitStack() as patches:
            for target, replacement in replacements.items():
                patches.enter_context(patch(target, replacement))
            yield


class FlatShard(Shard):
    def __init__(self, loop):
        super().__init__("shard", _SETTINGS, "host", "node")
        self.process = Process(loop)

    async def _prepare(self):
        return FlatCosmos()

    @property
    def world(self):
        return self._running[0].world if self._running and not self.process.is_dead else None


class _WebSocket(asyncio.Protocol):
    """Stands where picows does. The virtual network delivers each write whole, so a write is a frame."""

    request = SimpleNamespace(headers={})

    def __init__(self, gateway):
        self._connection = WebSocketConnection(gateway, lambda transport: "address")

    def connection_made(self, transport):
        self.underlying_transport = transport
        self._connection.on_ws_connected(self)

    def data_received(self, data):
        frame = SimpleNamespace(msg_type=WSMsgType.BINARY, fin=True, get_payload_as_bytes=lambda: data)
        self._connection.on_ws_frame(self, frame)

    def connection_lost(self, exc):
        self._connection.on_ws_disconnected(self)

    def send(self, kind, frame):
        self.underlying_transport.write(frame)

    def send_close(self, *_):
        self.underlying_transport.close()

    disconnect = send_close


class Gateway:
    def __init__(self, loop):
        self.process, self.unflushed, self.port = Process(loop), set(), None
        router = Router(None, SimpleNamespace(publish=lambda _: asyncio.sleep(0)), self.unflushed, ())
        roster, galaxy = Roster(None, None), SimpleNamespace(bodies=WORLDS, starters=WORLDS)
        moderation = Moderation(None, None, roster, _PRESET)
        doorkeeper = Doorkeeper(_SETTINGS, None, galaxy, moderation, LoginQueue(_SETTINGS, roster), router.guests_in)
        self._greet = Reception(doorkeeper, router, roster, *[None] * 6, moderation, CATALOGUE).greet
        self.process.spawn(self._listen(loop))

    async def _listen(self, loop):
        server = await loop.create_server(lambda: _WebSocket(self), "host", 0)
        self.port = server.sockets[0].getsockname()[1]

    def opened(self, connection, load_test_token):
        self._greet(connection)

    def has_too_many(self, address):
        return False

    def closed(self, connection):
        self.unflushed.discard(connection)
