"""A player that a script can drive with `await`."""

import asyncio
import math
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

from loadtest.client import hiking
from loadtest.client.blobs import BlobCache
from loadtest.client.catalogue import Catalogue
from loadtest.client.crew import Crew
from loadtest.client.dealer import Dealer
from loadtest.client.encounters import Encounters
from loadtest.client.errors import Disconnected, Refused
from loadtest.client.finding import find_blocks
from loadtest.client.lag import Lag
from loadtest.client.line import Line
from loadtest.client.numbered import Make
from loadtest.client.others import Others
from loadtest.client.pilot import Pilot
from loadtest.client.session import Session, as_reason
from loadtest.client.submitter import Submitter
from loadtest.client.survival import Survival
from loadtest.client.walking import STEP_S, step_towards
from shared.cells import AIR, CUBE, NO_COLOUR, Cell, Stack
from shared.geometry import MAX_Y, MIN_Y, SECTION, Point, Spot
from shared.protocol import codec, ground, intents, limits, state
from shared.protocol.reasons import Reason
from shared.protocol.registry import NumberedIntent

PATIENCE_S = 120.0
_SNAPS_PER_WALK = 3
_CHAT_MARGIN_S = 0.1


class Client:
    """Every call that waits raises `Disconnected` if the client ends first; none is upset by a resume or a failover."""

    def __init__(
        self,
        urls: str | Sequence[str],
        session: Session,
        lag: Lag | None = None,
        load_test_token: str | None = None,
        ca_file: str | Path | None = None,
    ) -> None:
        self.session = session
        self.line = Line([urls] if isinstance(urls, str) else urls, session, self._wake, lag, load_test_token, ca_file)
        self.encounters, self.pilot, self.dealer = Encounters(self), Pilot(self), Dealer(self)
        self.submitter = Submitter(self)
        self.crew = Crew(self)
        self.ended: BaseException | None = None
        """Why the client has ended, once it has."""
        self._task: asyncio.Task[Any] | None = None
        self._watches: dict[asyncio.Future[None], Callable[[], object]] = {}
        self._pending: set[asyncio.Future[Any]] = set()
        self._hands, self._asking = asyncio.Lock(), asyncio.Lock()
        self._hit_s = self._place_s = self._say_s = 0.0

    async def open(self, patience_s: float = PATIENCE_S, await_server: bool = False) -> None:
        """Log in and enter a world. await_server: keep trying, even if no gateway answers at first."""
        self._task = asyncio.create_task(self.line.keep(patience_s, await_server))
        self._task.add_done_callback(self._on_ended)
        try:
            async with asyncio.timeout(patience_s):
                await self.until(lambda: self.session.in_world)
        except BaseException as error:
            await self.close()
            if isinstance(error, TimeoutError):
                raise Disconnected(f"not let into a world within {patience_s:g} s") from None
            raise

    async def close(self) -> None:
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])

    def _on_ended(self, task: asyncio.Task[Any]) -> None:
        self.ended = (None if task.cancelled() else task.exception()) or Disconnected("the client is closed")
        for future in list(self._pending):
            if not future.done():
                future.set_exception(self.ended)
                future.exception()  # a pipelined intent that nobody awaits is no cause for a warning

    def _future(self) -> asyncio.Future[Any]:
        if self.ended is not None:
            raise self.ended
        future = asyncio.get_running_loop().create_future()
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        return future

    def _wake(self) -> None:
        for future, condition in self._watches.items():
            try:
                if not future.done() and condition():
                    future.set_result(None)
            except Exception as error:
                future.set_exception(error)

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for something to be true. It is tried now, and after every frame."""
        if not condition():
            future = self._future()
            self._watches[future] = condition
            self.line.flush()
            try:
                await future
            finally:
                del self._watches[future]

    @property
    def name(self) -> str:
        return (self.session.welcome or self.session.hello).name

    @property
    def world(self) -> str:
        return self.session.world

    @property
    def epoch(self) -> int:
        return self.session.epoch

    @property
    def position(self) -> Point:
        return self.session.position

    @property
    def spot(self) -> Spot:
        """The cell that the feet are in."""
        x, y, z = self.session.position
        return math.floor(x), math.floor(y), math.floor(z)

    @property
    def inventory(self) -> list[Stack | None]:
        return self.session.inventory

    @property
    def items(self) -> Counter[str]:
        """How many of each item the inventory holds."""
        totals: Counter[str] = Counter()
        for stack in filter(None, self.session.inventory):
            totals[stack.item] += stack.amount
        return totals

    @property
    def others(self) -> Others:
        return self.session.others

    @property
    def survival(self) -> Survival:
        return self.session.survival

    @property
    def chat(self) -> deque[state.Chat]:
        return self.session.chat

    @property
    def catalogue(self) -> Catalogue:
        return self.session.catalogue

    @property
    def disconnects(self) -> int:
        return self.line.disconnects

    @property
    def resumes(self) -> int:
        return self.line.resumes

    def slot_of(self, item: str | int) -> int:
        """The first slot that holds an item. A number is a slot already."""
        if isinstance(item, int):
            return item
        for slot, stack in enumerate(self.session.inventory):
            if stack is not None and stack.item == item:
                return slot
        raise Refused(Reason.NOT_IN_INVENTORY)

    @property
    def scanner_slot(self) -> int:
        """Of the best one."""
        items = self.catalogue.items
        return self.slot_of(max(self.items, key=lambda key: items[key].scan if key in items else 0, default=""))

    def find(self, *blocks: str, within: float = 32) -> list[Spot]:
        """Where the terrain that is held now has any of those blocks, nearest first."""
        return find_blocks(self.session.terrain, {self.catalogue.block_ids[key] for key in blocks}, self.spot, within)

    def cell(self, spot: Spot) -> Cell | None:
        """What the client holds there now, if anything."""
        return self.session.terrain.cell(spot)

    async def terrain_at(self, spot: Spot) -> Cell:
        """A cell of the window, pulled if need be."""
        if not MIN_Y <= spot[1] < MAX_Y:
            raise Refused(Reason.OUT_OF_BOUNDS)
        while (cell := self.cell(spot)) is None:
            await self.until(partial(self._has_pulled, spot))
        return cell

    def _has_pulled(self, spot: Spot) -> bool:
        terrain, section = self.session.terrain, spot[1] >> 4
        key = self._column_in_view(spot[0], spot[2])
        if (column := terrain.columns.get(key)) is None:
            return False
        if column.blob(section) is not None:
            return True
        if section < min(column.ground, self.position[1] // SECTION) - limits.PULL_DEPTH:
            raise Refused(Reason.OUT_OF_REACH)
        terrain.pull(key, section, section)
        return False

    def _column_in_view(self, x: int, z: int) -> tuple[int, int]:
        """Judged from the player's position, since the window may not have caught up with it."""
        torus, (own_x, _, own_z) = self.session.terrain.torus, self.spot
        key = torus.wrap_column(x >> 4, z >> 4)
        if math.hypot(*torus.column_offset((own_x >> 4, own_z >> 4), key)) > self.session.hello.radius:
            raise Refused(Reason.OUT_OF_REACH)
        return key

    async def ground_at(self, x: int, z: int) -> Spot:
        """The highest cell there that is neither air nor a plant."""
        while (height := self.session.terrain.height(x, z)) is None:
            await self.until(lambda: self._column_in_view(x, z) and self.session.terrain.height(x, z) is not None)
        return x, height - 1, z

    async def wait_for_window(self) -> None:
        """Until the top sections of every column in the window are held."""
        await self.until(lambda: self.session.terrain.share_filled == 1)

    def submit(self, make: Make) -> asyncio.Future[Reason | None]:
        """Send a numbered intent without waiting. The future gives its refusal, or None if it was accepted."""
        try:
            codec.decode_intent(codec.encode(make(1)))  # once it has a number, it would hold up all later ones
        except codec.ProtocolError as error:
            raise ValueError(str(error)) from None
        future = self._future()
        self.session.submit(make, lambda refusal: None if future.done() else future.set_result(refusal))
        self.line.flush()
        return future

    async def _do(self, make: Make) -> None:
        if (refusal := await self.submit(make)) is not None:
            raise Refused(refusal)

    def move(self, position: Point, yaw: float = 0.0, pitch: float = 0.0) -> None:
        """Send one move as it is. The server may snap it back."""
        self.session.move(position, yaw, pitch)
        self.line.flush()

    async def walk_to(self, x: float, z: float) -> None:
        """In a straight line over the top of the terrain. Raises `Refused` if the server keeps undoing the steps."""
        session, snaps = self.session, self.session.snaps.copy()
        while True:
            if self.ended is not None:
                raise self.ended
            await self.until(lambda: session.in_world)
            _, left = step_towards(session, x, z, STEP_S)
            self.line.flush()
            await asyncio.sleep(STEP_S)
            if (undone := session.snaps - snaps).total() >= _SNAPS_PER_WALK:
                raise Refused(undone.most_common(1)[0][0])
            if left == 0 and self.position[1] == session.terrain.height(self.spot[0], self.spot[2]):
                return

    async def go_to(self, place: Sequence[float], within: float = 0) -> None:
        """On foot, by a way that it finds, until the feet are that near to the cell of an (x, y, z) or an (x, z).

        Raises `Refused`: `blocked` if it finds no way, and `teleported` if the player dies or is taken elsewhere.
        """
        await hiking.go_to(self, place, within)

    async def mine(self, spot: Spot) -> None:
        """With the quickest tool in the inventory, for as long as the block takes."""
        async with self._hands:
            await asyncio.sleep(self._hit_s - time.monotonic())
            cell, world = await self.terrain_at(spot), self.world
            # Where nothing will do, the server is asked all the same, and gives the reason.
            grip = None if cell == AIR else self.catalogue.best_grip(cell.block, self.inventory)
            slot, hits, hit_s = grip or (0, 1, 0.0)
            if hits > 1:
                self.session.send(intents.StartMining(self.session.visit, *spot))
                self.line.flush()
                await asyncio.sleep((hits - 1) * hit_s)
                await self.terrain_at(spot)  # a failover may have cleared it, and a fleet's ledger goes by it
            self._hit_s = time.monotonic() + hit_s
            await self._do(lambda seq: intents.Mine(seq, world, *spot, slot))

    async def place(self, spot: Spot, item: str | int, turn: int = 0, up: int = 0) -> None:
        """item: its key, or a slot."""
        self._place_s = max(self._place_s + 1 / limits.PLACES_PER_S, time.monotonic())
        await asyncio.sleep(self._place_s - time.monotonic())
        slot, world = self.slot_of(item), self.world
        await self._do(lambda seq: intents.Place(seq, world, *spot, slot, turn, up))

    async def restyle(
        self, item: str | int, amount: int, shape: int = CUBE, tint: int = NO_COLOUR, glow: int = NO_COLOUR
    ) -> None:
        slot, world = self.slot_of(item), self.world
        await self._do(lambda seq: intents.Restyle(seq, world, slot, amount, shape, tint, glow))

    async def move_stack(self, item: str | int, to_slot: int, amount: int) -> None:
        slot, world = self.slot_of(item), self.world
        await self._do(lambda seq: intents.MoveStack(seq, world, slot, to_slot, amount))

    async def activate(self, item: str | int, at: Spot | None = None) -> None:
        """Eat it, set it off or put it down."""
        await self.do(intents.Activate, self.slot_of(item), at)

    async def scan(self, spot: Spot) -> None:
        await self.do(intents.Scan, *spot, self.scanner_slot)

    async def command(self, text: str) -> ground.Reply | None:
        """A line that starts with a slash. Gives its last reply, unless a failover hid that."""
        session, replies = self.session, self.survival.replies
        replies.clear()
        name = " ".join(text.split()).removeprefix("/").partition(" ")[0].lower()
        if name not in limits.GATEWAY_COMMANDS and len(text) <= limits.CHAT_CHARACTERS:
            await self.do(intents.Command, text)
        else:
            session.notices.clear()
            await self.say(text)
            welcome = session.welcome
            await self.until(lambda: replies or session.notices or session.welcome is not welcome)
            if session.notices:
                raise Refused(as_reason(session.notices[-1].reason))
        return replies[-1] if replies else None

    async def do(self, kind: Callable[..., NumberedIntent], *fields: object) -> None:
        """Any numbered intent, given its fields after `seq` and `world`."""
        world = self.world
        await self._do(lambda seq: kind(seq, world, *fields))

    async def travel(self, world: str, at: tuple[int, int] | None = None) -> None:
        """Returns once the player has entered there."""
        await self.depart(intents.Travel, world, at)

    async def depart(self, kind: Callable[..., NumberedIntent], *fields: object) -> None:
        """As `do`, for an intent that ends with entering a world."""
        await self.do(kind, *fields)
        await self.until(lambda: self.session.journey is None)

    async def say(self, text: str) -> None:
        """Returns once the line is sent. If it is refused, that shows in `session.notices`."""
        self._say_s = max(self._say_s + limits.CHAT_INTERVAL_S + _CHAT_MARGIN_S, time.monotonic())
        await asyncio.sleep(self._say_s - time.monotonic())
        await self.until(lambda: self.session.is_online)
        self.session.send(intents.Say(text))
        self.line.flush()

    async def who(self, prefix: str = "") -> state.Whereabouts:
        session = self.session
        async with self._asking:
            session.whereabouts = None
            while session.whereabouts is None:
                session.send(intents.Who(prefix))
                await self.until(partial(self._is_told_or_resumed, session.welcome))
            return session.whereabouts

    def _is_told_or_resumed(self, welcome: state.Welcome | None) -> bool:
        return self.session.whereabouts is not None or self.session.welcome is not welcome


@asynccontextmanager
async def connect(
    urls: str | Sequence[str],
    name: str,
    token: str,
    *,
    radius: int = 5,
    terrain: intents.TerrainMode = "mixed",
    start_world: str | None = None,
    start_at: tuple[int, int] | None = None,
    cache: BlobCache | None = None,
    prefetch: bool = True,
    patience_s: float = PATIENCE_S,
    password: str = "",
    jwt: str = "",
    load_test_token: str | None = None,
    ca_file: str | Path | None = None,
) -> AsyncIterator[Client]:
    """Log in, and give the client once it has entered a world. `start_world` and `start_at` are for a new name."""
    hello = intents.Hello(limits.VERSION, name, token, radius, terrain, 0, start_world, start_at, password, jwt)
    client = Client(urls, Session(hello, cache, prefetch=prefetch), load_test_token=load_test_token, ca_file=ca_file)
    await client.open(patience_s)
    try:
        yield client
    finally:
        await client.close()
