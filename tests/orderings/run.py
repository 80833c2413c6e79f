"""One seeded run: play under a hail of faults, then let all come to rest, and check the promises."""

import asyncio
from collections import Counter
from contextlib import contextmanager
from random import Random

from structlog.testing import capture_logs

from shared.protocol.intents import Mine, Place
from tests.orderings.players import SPOTS, WORLDS, Player
from tests.orderings.servers import DIRT, FaultyStore, FlatShard, Gateway
from tests.orderings.virtual import VirtualLoop
from tests.sim.flat import generated

_FAULTS_A_RUN = 8
_STALE_S = 1.5


class Run:
    def __init__(self, seed):
        self.dice = Random(seed)
        self.loop = VirtualLoop(self.dice)
        self.store = FaultyStore(self.loop)
        self.model = self.store.model
        self.shards, self.gateways, self.players = [], [], []
        self.struck = Counter()

    @contextmanager
    def running(self):
        """Gives the loop, with the model in place of Postgres. Leaving ends all that is still on it."""
        with self.store.standing_in():
            try:
                yield self.loop
            finally:
                self.loop.end_all()

    def carry_out(self):
        """Raises an `AssertionError` that names the promise which was broken."""
        with capture_logs() as self.logs, self.running() as loop:
            loop.run_until_complete(self._play())
            self._check()
        return self

    async def _play(self):
        self.gateways += [Gateway(self.loop) for _ in range(2)]
        self.players += [Player(self.loop, name, self.model, self.gateways) for name in ("ada", "ben", "cy")]
        self._directing = asyncio.create_task(self._direct())
        playing = [player.process.spawn(player.play()) for player in self.players]
        self.store.failing_share = self.dice.choice((0, 0.05, 0.2))
        for _ in range(_FAULTS_A_RUN):
            await asyncio.sleep(self.dice.uniform(0, self.dice.choice((0.1, 0.8))))
            fault = self.dice.choice(FAULTS)
            self.struck[fault.__name__] += bool(fault(self))
        self.store.failing_share = 0
        for task in playing:
            task.cancel()
        calm = 0
        for _ in range(600):
            await asyncio.sleep(0.1)
            calm = calm + 1 if self._is_at_rest() else 0
            if calm == 8:  # longer than a message can be held up
                return
        raise AssertionError("a player was never served again")

    def _is_at_rest(self):
        def is_served(session):
            owner = self.owner_of(session.world)
            in_view = session.in_world and session.terrain.share_filled == 1
            return in_view and not session.numbered and owner and owner.world.facts.epoch == session.epoch

        frozen = any(process.is_frozen and not process.is_dead for process in self.loop.processes)
        return not frozen and all(is_served(player.session) for player in self.players)

    def owner_of(self, world):
        route = self.model.read_route(world)
        running = [shard for shard in self.shards if shard.world and shard.world.facts.id == world]
        return next((shard for shard in running if route and shard.world.facts.epoch == route.epoch), None)

    def open(self, world, from_living=False):
        self.shards.append(shard := FlatShard(self.loop))
        epoch = self.model.worlds[world].epoch if world in self.model.worlds else 0
        shard.process.spawn(shard.open(world, epoch, from_living))
        return shard

    async def _direct(self):
        """Hastier than the real director, whose timers must make no difference to safety."""
        while True:
            await asyncio.sleep(self.dice.uniform(0.05, 0.3))
            for world in WORLDS:
                route, now_s = self.model.read_route(world), self.loop.time()
                is_wanted = now_s - self.store.wanted_s.get(world, 0) < 1.2
                if now_s - self.model.worlds[world].heartbeat_s > _STALE_S if route else is_wanted:
                    self.open(world)

    def _check(self):
        assert self.loop.errors == []
        assert [log for log in self.logs if log["log_level"] == "error"] == []
        cells = {}
        for world, change in self.model.history:
            assert change.before == cells.get((world, change.spot), generated(change.spot)), "two writers"
            cells[world, change.spot] = change.after
        for player in self.players:
            player_id, session = self.model.ids[player.name], player.session
            row = self.model.players[player_id]
            assert player.faults == []
            assert player.answered == list(range(1, player.submitted + 1)), "not one answer each"
            assert player.stored_edits() == player.edits, "stored edits differ from accepted ones"
            kinds = Counter(kind for _, _, kind in player.edits)
            held = sum(stack.amount for stack in filter(None, row.holdings.inventory))
            assert held == DIRT + kinds[Mine] - kinds[Place], "items were made or lost"
            assert tuple(session.inventory) == row.holdings.inventory, "the client has another inventory"
            owners = {world: self.owner_of(world) for world in WORLDS}
            avatars = [world for world, owner in owners.items() if owner and player_id in owner.world.players_by_id]
            assert avatars == [row.place.world] == [session.world] == [player.world], "not in exactly one world"
            for spot in SPOTS:
                stored = self.model.cells.get((player.world, spot), generated(spot))
                assert session.terrain.cell(spot) == stored, "the client sees other blocks"
            may_lose = self.struck["kill_gateway"] or self.struck["lose_socket"]
            assert may_lose or not player.sockets_lost, "a player was disconnected"


def _live_shard(run):
    shards = [shard for shard in run.shards if shard.world]
    return run.dice.choice(shards) if shards else None


def kill_shard(run):
    if shard := _live_shard(run):
        shard.process.kill()
    return shard


def freeze_shard(run):
    if shard := _live_shard(run):
        _freeze(run, shard.process)
    return shard


def _freeze(run, process):
    process.freeze()
    run.loop.call_later(run.dice.uniform(0, 2.5), process.thaw)


def freeze_opening(run):
    shard = run.open(run.dice.choice(WORLDS))
    return run.loop.call_later(run.dice.uniform(0, 0.03), _freeze, run, shard.process)


def usurp(run):
    return run.open(run.dice.choice(WORLDS))


def move_world(run):
    return run.open(run.dice.choice(WORLDS), from_living=True)


def close_world(run):
    return (shard := _live_shard(run)) and shard.process.spawn(shard.close())


def cut_link(run):
    if (shard := _live_shard(run)) and shard.process.ends:
        run.dice.choice(shard.process.ends).abort()
        return True
    return False


def kill_gateway(run):
    run.gateways.pop(run.dice.randrange(len(run.gateways))).process.kill()
    run.gateways.append(Gateway(run.loop))
    return True


def freeze_gateway(run):
    _freeze(run, run.dice.choice(run.gateways).process)
    return True


def lose_socket(run):
    """Not one whose `hello` is on its way: should that come late, it is a newer login like any other."""
    if is_online := (player := run.dice.choice(run.players)).session.is_online:
        player.transport.vanish()
    return is_online


def lose_store(run):
    run.store.away_until_s = run.loop.time() + run.dice.uniform(0, 1.5)
    return True


FAULTS = [
    *(kill_shard, kill_shard, freeze_shard, freeze_opening, usurp, move_world, close_world, cut_link),
    *(kill_gateway, freeze_gateway, lose_socket, lose_store),
]
