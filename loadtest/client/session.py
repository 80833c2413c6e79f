"""The client's side of the protocol, with no socket and no clock: messages go in, and frames to send come out."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from msgspec.structs import replace

from loadtest.client.belongings import Belongings
from loadtest.client.blobs import BlobCache
from loadtest.client.catalogue import Catalogue, Entry, catalogue_of
from loadtest.client.dealings import Dealings
from loadtest.client.numbered import Make, Numbered, OnAnswer
from loadtest.client.others import Others
from loadtest.client.outgoing import Outgoing
from loadtest.client.rigs import Rigs
from loadtest.client.ships import Ships
from loadtest.client.survival import Survival
from loadtest.client.terrain import Terrain
from loadtest.client.voyage import Voyage
from shared.cells import INVENTORY_SLOTS, Stack
from shared.geometry import SECTION, Point, Torus
from shared.protocol import codec, ground, state
from shared.protocol.intents import Hello, Move, Travel
from shared.protocol.reasons import Reason
from shared.protocol.registry import Intent, Message, NumberedIntent, WorldIntent
from shared.protocol.space import Hull, Jump, Land, Launch

M = TypeVar("M", bound=Message)
_LINES_KEPT = 1_000
_STRAY_BLOCKS = 64
"""A saved position is no further than this from the client's own, unless the player has travelled."""
_REASONS = {reason.value: reason for reason in Reason}


def as_reason(code: str) -> Reason:
    """A newer server's code stays a plain string, which compares and prints alike."""
    return _REASONS.get(code, cast(Reason, code))


class Session:
    """One login, through all its sockets and visits.

    Whoever drives it sends `greeting()` on each new socket, passes every frame to `receive`, sends what `take_frames`
    gives after that, after any action and at `due_s`, and calls `on_lost` when the socket has gone.
    """

    def __init__(
        self, hello: Hello, cache: BlobCache | None = None, *, prefetch: bool = True, watch: bool = True
    ) -> None:
        """prefetch: pull the top sections of every column. watch: keep track of `others`."""
        self.hello = hello
        self.cache = BlobCache() if cache is None else cache
        self.watch = watch
        self.prefetch = prefetch and hello.terrain in ("mixed", "pulled")
        self.welcome: state.Welcome | None = None
        self.rules = state.Rules(flight=False, free_travel=False)
        """As the world last gave them."""
        self.goodbye: state.Goodbye | None = None
        """Of the latest socket."""
        self.catalogue = Catalogue()
        self.other_gateways: tuple[str, ...] = ()
        self.is_online = False
        self.in_world = False
        """A visit has begun on this socket."""
        self.journey: Travel | None = None
        """The travel, launch, landing or jump that has neither been refused nor arrived."""
        self.waiting: state.Waiting | None = None
        self.queue_place: int | None = None
        self.announcements: deque[state.Announcement] = deque(maxlen=_LINES_KEPT)

        self.world = ""
        self.visit = self.epoch = self.entity = self.entries = 0
        self.entered_s = 0.0
        self.position: Point = (0.0, 0.0, 0.0)
        self.yaw = self.pitch = 0.0
        self._visit_snaps = 0
        self.snaps: Counter[Reason] = Counter()
        self.inventory: list[Stack | None] = [None] * INVENTORY_SLOTS
        self._last_touched: Stack | None = None
        self.belongings = Belongings()
        self.survival = Survival()
        self.dealings = Dealings()
        self.voyage = Voyage()
        self.rigs = Rigs()
        self.others = Others()
        self.chat: deque[state.Chat] = deque(maxlen=_LINES_KEPT)
        self.notices: deque[state.Notice] = deque(maxlen=_LINES_KEPT)
        self.whereabouts: state.Whereabouts | None = None
        self.moves = self.mover_messages = self.edits_seen = 0

        self.numbered = Numbered()
        self._outgoing = Outgoing()
        self._earlier_columns = 0
        self._now_s = 0.0
        self._listeners: dict[type[Message], list[Callable[[Any], object]]] = {}
        self._reactions: dict[type[Message], Callable[[Any], object]] = {
            state.Welcome: self._on_welcome,
            state.Queued: self._on_queued,
            state.Announcement: self.announcements.append,
            state.Rules: self._on_rules,
            state.Goodbye: self._on_goodbye,
            state.Waiting: self._on_waiting,
            state.Entered: self._on_entered,
            state.Answer: self._on_answer,
            state.Resend: self._on_resend,
            state.Slot: self._on_slot,
            state.Snap: self._on_snap,
            state.Chat: self.chat.append,
            state.Notice: self.notices.append,
            state.Whereabouts: self._on_whereabouts,
            state.Gateways: self._on_gateways,
            state.Movers: self._on_movers,
            state.Edit: self._on_edit,
            state.Appear: self._on_appear,
            state.Vanish: self._on_vanish,
            ground.Struck: self._on_struck,
            ground.Reply: lambda reply: self.survival.on_reply(reply, self._last_touched),
            **self.belongings.reactions,
            **self.survival.reactions,
            **self.dealings.reactions,
            **self.voyage.reactions,
            **self.rigs.reactions,
        }
        self._clear_terrain(Torus(2 * SECTION, 2 * SECTION))

    @property
    def columns_filled(self) -> int:
        """In all visits so far."""
        return self._earlier_columns + self.terrain.columns_filled

    def greeting(self) -> bytes:
        self.goodbye = None
        if self.welcome is None:
            return codec.encode(replace(self.hello, resume=0))
        return codec.encode(replace(self.hello, name=self.welcome.name, resume=self.welcome.login))

    def listen(self, kind: type[M], listener: Callable[[M], object]) -> None:
        """It is shown each message of that kind, before the session takes it in."""
        self._listeners.setdefault(kind, []).append(listener)

    def on_lost(self) -> None:
        self.is_online = self.in_world = False

    def receive(self, messages: Sequence[Message], now_s: float) -> None:
        """The messages of one frame."""
        self._now_s = now_s
        if not self.is_online and any(type(message) is state.Welcome for message in messages):
            self.catalogue = catalogue_of(tuple(message for message in messages if isinstance(message, Entry)))
        reactions, listeners = self._reactions, self._listeners
        for message in messages:
            for listener in listeners.get(type(message), ()) if listeners else ():
                listener(message)
            if (reaction := reactions.get(type(message))) is not None:
                reaction(message)

    def take_frames(self, now_s: float) -> list[bytes]:
        """What is to be sent now: one intent a frame."""
        if self.in_world:
            self._queue_numbered(now_s)
            if self.terrain.has_requests:
                self._outgoing.queue += self.terrain.take_requests(self.visit)
        return self._outgoing.take(now_s) if self.is_online and self._outgoing.queue else []

    @property
    def due_s(self) -> float | None:
        """When `take_frames` will have more, should nothing else happen."""
        if self.is_online and self._outgoing.queue:
            return self._outgoing.due_s
        return self.numbered.due_s if self.in_world else None

    def send(self, intent: Intent) -> None:
        """For intents without a number. Between visits, those meant for a world are dropped."""
        if self.in_world or not isinstance(intent, WorldIntent):
            self._outgoing.add(intent)

    def move(self, position: Point, yaw: float, pitch: float = 0.0) -> None:
        self.position = x, y, z = self.terrain.torus.wrap_point(*position)
        self.yaw, self.pitch = yaw, pitch
        if self.in_world:
            self.moves += 1
            self._outgoing.add(Move(self.visit, x, y, z, yaw, pitch, self._visit_snaps))

    def submit(self, make: Make, on_answer: OnAnswer = lambda refusal: None) -> None:
        """`on_answer` is called once, with the refusal or None, however often the intent has to be sent."""
        self._note_travel(self.numbered.submit(make, on_answer))
        if self.in_world:
            # At once, so that it keeps its place among moves: its reach is judged from the move before it.
            self._queue_numbered(self._now_s)

    def _queue_numbered(self, now_s: float) -> None:
        if self.numbered.due_s is not None:
            self._outgoing.queue += self.numbered.take(now_s)

    def _note_travel(self, intents: list[NumberedIntent]) -> None:
        for intent in intents:
            if isinstance(intent, Travel):
                self.journey = intent
            elif isinstance(intent, Land | Jump):
                self.journey = Travel(intent.seq, intent.world, intent.to_world)
            elif isinstance(intent, Launch) and intent.world in self.catalogue.worlds:
                self.journey = Travel(intent.seq, intent.world, self.catalogue.worlds[intent.world].system)

    def _on_queued(self, queued: state.Queued) -> None:
        self.queue_place = queued.place

    def _on_rules(self, rules: state.Rules) -> None:
        self.rules = rules

    def _on_welcome(self, welcome: state.Welcome) -> None:
        self.welcome, self.is_online, self.queue_place = welcome, True, None
        self._outgoing.drop_world_intents()

    def _on_goodbye(self, goodbye: state.Goodbye) -> None:
        self.goodbye = replace(goodbye, reason=as_reason(goodbye.reason))
        self.on_lost()

    def _on_waiting(self, waiting: state.Waiting) -> None:
        self.waiting, self.in_world = waiting, False

    def _on_whereabouts(self, whereabouts: state.Whereabouts) -> None:
        self.whereabouts = whereabouts

    def _on_gateways(self, gateways: state.Gateways) -> None:
        self.other_gateways = gateways.urls

    def _on_entered(self, entered: state.Entered) -> None:
        carries_on = entered.continued and entered.world == self.world
        if self.journey is not None and self._ends_journey(entered, self.journey):
            self.journey, carries_on = None, False
        self.world, self.visit, self.epoch, self.entity = entered.world, entered.visit, entered.epoch, entered.entity
        self.entries, self.entered_s = self.entries + 1, self._now_s
        self.in_world, self.waiting, self._visit_snaps = True, None, 0
        self.inventory = [None] * INVENTORY_SLOTS
        self.belongings.begin_visit()
        self.survival.begin_visit()
        self.dealings.begin_visit()
        self.voyage.begin_visit()
        self.rigs.begin_visit()
        self.others.clear()
        self._earlier_columns = self.columns_filled
        self._clear_terrain(self.catalogue.torus(entered.world))
        self._outgoing.drop_world_intents()
        if carries_on:
            # Before the resends, whose reach is judged from here and not from the last save.
            self.move(self.position, self.yaw, self.pitch)
        else:
            self.position, self.yaw, self.pitch = (entered.x, entered.y, entered.z), entered.yaw, entered.pitch
        self.numbered.resend()

    def _ends_journey(self, entered: state.Entered, journey: Travel) -> bool:
        if entered.world != journey.to_world:
            # Neither where it began nor where it was to end: the player has escaped, or has been sent on.
            return entered.world != self.world or not (entered.continued or self.numbered.awaits(journey.seq))
        if entered.world != self.world or not entered.continued:
            return True
        # Within one world, this is either a new shard before the travel, or a resume after an unseen arrival.
        torus, there = self.terrain.torus, (entered.x, entered.y, entered.z)
        if journey.at is None:
            return torus.distance(self.position, there) > _STRAY_BLOCKS
        is_space = self.catalogue.worlds[entered.world].kind == "space"
        return torus.distance((journey.at[0], entered.y, journey.at[1]), there) < (_STRAY_BLOCKS if is_space else 1)

    def _clear_terrain(self, torus: Torus) -> None:
        inline = self.hello.terrain == "inline"
        self.terrain = terrain = Terrain(torus, self.catalogue.passable, self.cache, inline, self.prefetch)
        self.ships = Ships(torus)
        self._reactions[Hull] = self.ships.on_hull
        self._reactions[state.Window] = terrain.on_window
        self._reactions[state.Column] = terrain.on_column
        self._reactions[state.Sections] = terrain.on_sections
        self._reactions[state.Blob] = terrain.on_blob

    def _on_appear(self, appear: state.Appear) -> None:
        if appear.kind == "ship":
            self.ships.park(appear.entity, (appear.x, appear.y, appear.z), self.catalogue.ships.get(appear.model, {}))
        if self.watch:
            self.others.on_appear(appear)

    def _on_vanish(self, vanish: state.Vanish) -> None:
        self.ships.forget(vanish.entity)
        self.rigs.forget(vanish.entity)
        if self.watch:
            self.others.on_vanish(vanish)

    def _on_edit(self, edit: state.Edit) -> None:
        self.edits_seen += edit.block not in self.catalogue.fleeting
        self.terrain.on_edit(edit)

    def _on_movers(self, movers: state.Movers) -> None:
        self.mover_messages += 1
        if self.watch:
            self.others.on_movers(movers)

    def _on_answer(self, answer: state.Answer) -> None:
        refusal = None if answer.refusal is None else as_reason(answer.refusal)
        if refusal is not None and self.journey is not None and self.journey.seq == answer.seq:
            self.journey = None
        self.numbered.settle(answer.seq, refusal)
        self._note_travel(self.numbered.number_backlog())

    def _on_resend(self, resend: state.Resend) -> None:
        self.numbered.resend(resend.seq, self._now_s + resend.after_s)

    def _on_slot(self, slot: state.Slot) -> None:
        stack = None if slot.item is None else Stack(slot.item, slot.amount, slot.shape, slot.tint, slot.glow)
        self._last_touched, self.inventory[slot.slot] = self.inventory[slot.slot], stack

    def _on_struck(self, struck: ground.Struck) -> None:
        if struck.by == self.entity:
            self.survival.blow = struck

    def _on_snap(self, snap: state.Snap) -> None:
        self.position, self._visit_snaps = (snap.x, snap.y, snap.z), snap.snaps
        self.snaps[as_reason(snap.reason)] += 1
