"""Real simulations and real client sessions, joined in memory. The test drives time, and decides when commits land."""

import itertools
from collections import Counter
from contextlib import nullcontext

from gateway.frames import assemble
from loadtest.client.session import Session
from shared.link import MOVE, SLOT_MASK, Enter, Requests
from shared.protocol import codec, intents, limits, state
from shared.protocol.reasons import Reason
from shared.records import Place
from shared.store.accounts import Newcomer
from shared.store.ownership import Owner
from shared.store.worlds import Committed
from tests.sim.flat import CATALOGUE, GROUND, WORLDS, FlatCosmos, inventory_of
from tests.sim.model_store import ModelStore
from world_shard.sim import saving
from world_shard.sim.boxes import Inbox
from world_shard.sim.elements.stirring import alter
from world_shard.sim.ledger import changing
from world_shard.sim.movement import teleport
from world_shard.sim.rule_changes import begin_with
from world_shard.sim.slabs import build_slab
from world_shard.sim.tick import tick

_CATALOGUE = codec.decode_trusted(CATALOGUE)
_GATEWAY = 1


class Game:
    def __init__(self, preset="sandbox", max_players=100, cached_chunks=60_000, rules=(), **nature):
        self.now_s = 1_000.0
        self.store = ModelStore(lambda: self.now_s)
        self.store.rules |= {"machines": "off", "animals": "off", "drones": "off", "saucers": "off", **dict(rules)}
        self.cosmos, self.limits = FlatCosmos(preset, **nature), (max_players, cached_chunks)
        self.armoury = None
        self.is_storing = self.is_loading = True
        self.shards = {}
        self.people = []

    @property
    def world(self):
        return self.shard(WORLDS[0]).world

    def shard(self, world_id):
        if world_id not in self.shards:
            self.shards[world_id] = _Shard(self, world_id)
        return self.shards[world_id]

    def join(self, name, at=(40.5, GROUND, 40.5), carrying=None, wait=True, **hello):
        newcomer = Newcomer(Place(WORLDS[0], *at), inventory_of(carrying or {}))
        self.people.append(person := Person(self, name, newcomer, {"radius": 1, **hello}))
        if wait:
            self.until(lambda: person.session.in_world)
            self.settle()
        return person

    def tick(self, ticks=1):
        for _ in range(ticks):
            self.now_s += limits.TICK_S
            for person in self.people:
                person.flush()
            for shard in list(self.shards.values()):
                shard.step()

    def wait(self, seconds):
        self.tick(round(seconds / limits.TICK_S))

    def until(self, condition):
        for _ in range(400):
            if condition():
                return
            self.tick()
        raise AssertionError("it never came true")

    def settle(self):
        """Until every intent is answered, and terrain has stopped coming."""
        self.until(lambda: not any(person.session.numbered for person in self.people if person.is_playing))
        self.tick(3)
        self.until(lambda: not any(shard.is_streaming for shard in self.shards.values()))
        self.tick(2)

    def decree(self, admins=(), **rules):
        """As an operator would."""
        self.store.rules |= rules
        for person in admins:
            self.store.players[person.key[0]] = self.store.players[person.key[0]]._replace(role="admin")
        for shard in self.shards.values():
            shard.inbox.edicts = self.store.load_edicts(shard.claim)
        self.tick()

    def lay(self, cells):
        """Loaded cells become these, as if by nobody."""
        for spot, cell in cells.items():
            alter(self.world, spot, cell, 0)
        self.settle()

    def crash_and_restart_world(self, world_id=WORLDS[0]):
        del self.shards[world_id]
        for person in self.people:
            if person.is_playing and person.world == world_id:
                person.enter(world_id)


class _Shard:
    """Does for one world what the shell and a gateway do."""

    def __init__(self, game, world_id):
        self.game, self.inbox, self.seats, self.batch = game, Inbox(), {}, None
        epoch = game.store.worlds[world_id].epoch if world_id in game.store.worlds else 0
        self.claim = game.store.claim_world(world_id, epoch, f"claim-{epoch}", Owner("", "", "", 0))
        self.world, self._generator = game.cosmos.set_up(world_id, epoch + 1, *game.limits)
        begin_with(self.world, game.store.load_edicts(self.claim), game.now_s)
        self.world.restore(game.store.load_landmarks(self.claim), game.store.load_notes(self.claim))
        self._numbers, self._tidings, self.inbox.armoury = itertools.count(1), None, game.armoury

    @property
    def is_streaming(self):
        records = self.world.entities.records
        return records["is_owed"][records["handle"] != 0].any()

    def step(self):
        game, world, store = self.game, self.world, self.game.store
        inbox, self.inbox = self.inbox, Inbox()
        inbox.now_s = game.now_s
        outbox = tick(world, inbox, lambda _: nullcontext())
        self._deliver(outbox)
        rows = store.load_players(self.claim, [entry.request.player for entry in outbox.rows_wanted])
        self.inbox.rows += [(entry, rows.get(entry.request.player)) for entry in outbox.rows_wanted]
        self.inbox.containers |= store.load_containers(self.claim, world.containers.take_wanted())
        if outbox.enquiry is not None:
            self._tidings = store.load_tidings(self.claim, outbox.enquiry)
        if game.is_loading:
            self.inbox.tidings, self._tidings = self._tidings, None
        for load in world.terrain.take_loads(500 if game.is_loading else 0):
            deltas = store.load_deltas(self.claim, [load.key]).get(load.key, ())
            self.inbox.slabs.append(build_slab(self._generator, world.rules.codes, load, deltas))
        if world.in_flight is None and saving.has_unsaved(world):
            self.batch = saving.take_batch(world)
        if self.batch is not None and game.is_storing:
            assert store.commit(self.claim, next(self._numbers), self.batch) is Committed.APPLIED
            if any(errand.kind == "mark" for errand in self.batch.errands):
                for shard in game.shards.values():
                    shard.inbox.edicts = store.load_edicts(shard.claim)
            self.batch, self.inbox.committed = None, True

    def _deliver(self, outbox):
        people = {person.key: person for person in self.game.people}
        for _, (player, ticket, handle) in outbox.admitted:
            if (person := people.get((player, ticket))) is not None:
                person.handle, self.seats[handle & SLOT_MASK] = handle, person
        frames, bounds = assemble(outbox.messages, outbox.movers)
        for slot, start, _, end in bounds:
            if (person := self.seats.get(slot)) is not None and person.handle & SLOT_MASK == slot and person.handle:
                person.receive(codec.decode_trusted(frames[start:end]))
        for _, (player, ticket, reason, to_world) in outbox.dismissed:
            if (person := people.get((player, ticket))) is not None:
                self.seats = {slot: seated for slot, seated in self.seats.items() if seated is not person}
                person.handle = 0
                if reason == Reason.WRONG_WORLD:
                    person.enter(to_world)
                else:
                    person.dismissal = reason


class Person:
    def __init__(self, game, name, newcomer, hello):
        self.game, self.name, self._newcomer = game, name, newcomer
        prefetch = hello.pop("prefetch", True)
        hello = intents.Hello(limits.VERSION, name, "-", **hello)
        self.session = Session(hello, prefetch=prefetch)
        self.heard, self.answers = [], []
        self.visit = 0
        self.connect()

    def connect(self):
        """A new socket: the first logs in, and later ones resume."""
        welcome, preset = self.session.welcome, self.game.cosmos.rules.preset
        self.session.on_lost()
        account = self.game.store.open_account(self.name, "token", self._newcomer)
        login = self.game.store.begin_login(account, "address", is_resume=welcome is not None)
        self.key, self.dismissal = (login.player, login.ticket), None
        welcome = state.Welcome(limits.VERSION, self.name, login.login, preset.key, preset.flight, preset.free_travel)
        self.session.receive([welcome, *_CATALOGUE], self.game.now_s)
        self.enter(login.world)

    def enter(self, world, doubt_seq=0):
        self.world, self.handle, self.visit = world, 0, self.visit + 1
        hello = self.session.hello
        self._request(enters=[Enter(*self.key, self.visit, hello.radius, hello.terrain, doubt_seq)])

    def leave(self):
        self.flush()
        self._request(leaves=[self.key])
        self.handle, self.dismissal = 0, "left"

    def _request(self, enters=(), leaves=(), moves=b"", encoded=()):
        self.game.shard(self.world).inbox.take(_GATEWAY, Requests(enters, leaves, moves, encoded))

    def flush(self):
        for frame in self.session.take_frames(self.game.now_s):
            self.send_raw(codec.decode_intent(frame))

    def send_raw(self, intent):
        """Past the session, as a client that breaks the rules would."""
        if not self.handle or getattr(intent, "visit", self.visit) != self.visit:
            return
        if isinstance(intent, intents.Move):
            pose = intent.x, intent.y, intent.z, intent.yaw, intent.pitch
            self._request(moves=MOVE.pack(self.handle, intent.snaps, *pose))
        else:
            self._request(encoded=[(self.handle, 0, codec.encode(intent))])

    def receive(self, messages):
        self.heard += messages
        self.session.receive(messages, self.game.now_s)

    def told(self, kind):
        return [message for message in self.heard if type(message) is kind]

    @property
    def is_playing(self):
        return self.dismissal is None

    @property
    def refusals(self):
        return [answer for answer in self.answers if answer is not None]

    @property
    def inventory(self):
        totals = Counter()
        for stack in filter(None, self.session.inventory):
            totals[stack.item] += stack.amount
        return dict(totals)

    @property
    def position(self):
        """As the server has it."""
        return self.game.shard(self.world).world.entities.position(self.handle & SLOT_MASK)

    def sees(self, spot):
        return self.session.terrain.cell(spot)

    def slot_of(self, item):
        slots = [None if stack is None else stack.item for stack in self.session.inventory]
        return slots.index(item if item in slots else None)

    def submit(self, kind, *fields):
        world = self.session.world
        self.session.submit(lambda seq: kind(seq, world, *fields), self.answers.append)

    def do(self, kind, *fields):
        """Submit, wait, and give the refusal."""
        self.submit(kind, *fields)
        self.game.settle()
        return self.answers[-1]

    def place(self, item, spot, *facing):
        return self.do(intents.Place, *spot, self.slot_of(item), *facing)

    def start_mining(self, spot):
        self.session.send(intents.StartMining(self.session.visit, *spot))

    def mine(self, spot, holding=None, for_s=0.0):
        self.start_mining(spot)
        self.game.wait(for_s)
        return self.do(intents.Mine, *spot, self.slot_of(holding))

    def move(self, x, y, z, ticks=1):
        self.session.move((x, y, z), 0.0)
        self.game.tick(ticks)

    def put(self, x, y, z):
        """Somewhere else at once."""
        world = self.game.shard(self.world).world
        teleport(world, world.player_at(self.handle), (float(x), float(y), float(z)))
        self.game.settle()

    def go(self, kind, *fields):
        """As `do`, for what ends in another world."""
        self.submit(kind, *fields)
        self.game.until(lambda: not (self.session.numbered or self.session.journey))
        self.game.settle()
        return self.answers[-1]

    def seen(self, kind):
        return {entity: other for entity, other in self.session.others.rest.items() if other.kind == kind}

    def aim(self, kind, entity, *fields):
        return self.do(kind, self.session.visit, entity, *fields)

    def endow(self, **progress):
        """As if they had earned it."""
        world = self.game.shard(self.world).world
        with changing(world, player := world.player_at(self.handle), "test"):
            player.progress = player.progress._replace(**progress)
        self.game.settle()

    @property
    def voyage(self):
        return self.session.voyage

    @property
    def hold(self):
        totals = Counter()
        for stack in filter(None, self.session.survival.ship.hold):
            totals[stack[0]] += stack[1]
        return dict(totals)

    def activate(self, item, *aim):
        return self.do(intents.Activate, self.slot_of(item), *aim)

    @property
    def vitals(self):
        return self.session.survival.vitals

    @property
    def entity(self):
        return self.handle & SLOT_MASK
