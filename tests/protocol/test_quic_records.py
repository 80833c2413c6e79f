"""Both ends of QUIC's records joined in memory, by a path that loses, repeats and reorders datagrams."""

import random

import pytest

from gateway.quic.movement import DATAGRAM_BYTES, Movement
from shared.protocol import codec, rigs, state
from shared.protocol.intents import Mine, Move, Pull
from shared.protocol.movers import GROUP, RECORD, read_movers
from shared.protocol.quic import REPEATED_MOVES, Arrivals, Departures, record


class Path:
    def __init__(self, seed, loss, *, from_client):
        self.chance, self._loss = random.Random(seed), loss
        self._arrivals, self._stream, self._datagrams = Arrivals(1 << 20, from_client=from_client), b"", []

    def send(self, streamed=b"", datagrams=()):
        self._stream += streamed
        for datagram in datagrams:
            assert len(datagram) <= DATAGRAM_BYTES
            self._datagrams += [datagram] * (self.chance.random() >= self._loss) * self.chance.choice((1, 1, 2))

    def deliver(self, everything=False):
        """Some of what is under way."""
        chance, frames = self.chance, []
        chance.shuffle(self._datagrams)
        while self._datagrams and (everything or chance.random() < 0.7):
            frames += self._arrivals.from_datagram(self._datagrams.pop())
        size = len(self._stream) if everything else chance.choice((0, 0, 0, 7, 100, 5_000))
        data, self._stream = self._stream[:size], self._stream[size:]
        return [*frames, *self._arrivals.from_stream(data)]


def move(n):
    return codec.encode(Move(1, float(n), 0.0, 0.0))


@pytest.mark.parametrize("seed", range(20))
def test_an_intent_keeps_its_place_among_moves_and_the_last_move_arrives(seed):
    path, client, sent, taken = Path(seed, 0.3, from_client=True), Departures(), [], []
    for n in range(1, 300):
        if path.chance.random() < 0.15:
            sent.append(codec.encode(Mine(n, "s1p1", 0, 0, 0, 0)))
            path.send(client.stream(sent[-1]))
        sent.append(move(n))
        path.send(datagrams=[client.datagram(sent[-1])])
        taken += path.deliver()
    path.send(client.settle())
    taken += path.deliver(everything=True)

    places = [sent.index(frame) for frame in taken]
    assert places == sorted(set(places))
    needed = {at - back for at, frame in enumerate(sent) if frame[0] == Mine.TAG for back in (0, 1) if at >= back}
    assert needed | {len(sent) - 1} <= set(places)


def test_a_run_of_lost_datagrams_costs_no_move_and_terrain_requests_hold_none_up():
    client, server = Departures(), Arrivals(100, from_client=True)
    client.stream(codec.encode(Pull(1, ())))
    *_, last = [client.datagram(move(n)) for n in range(REPEATED_MOVES)]
    assert list(server.from_datagram(last)) == list(map(move, range(REPEATED_MOVES)))


def movers(places):
    data = b"".join(GROUP.pack(e % 3, 0, 1) + RECORD.pack(e, 0, 0, y, life, 0) for e, (life, y) in places.items())
    return codec.MOVERS_PREFIX + len(data).to_bytes(4) + data if data else b""


def pose(entity, life, y):
    return rigs.POSE.pack(entity, life, y, *[0] * 9)


def look(view, frames):
    """A yaw, or a pose's x, tells apart those who have had the same id. Within one life, y only rises."""
    for message in (message for frame in frames for message in codec.decode_trusted(frame)):
        places = []
        match message:
            case state.Entered():
                view.clear()
            case state.Appear():
                view[message.entity] = message.yaw, message.y
            case state.Vanish():
                del view[message.entity]
            case state.Movers():
                places = [(m.entity, round(m.yaw * 256 / 360), m.y * 16) for m in read_movers(message.data)]
            case rigs.Poses():
                places = [each[:3] for each in rigs.POSE.iter_unpack(message.data)]
        for entity, life, y in places:
            assert view[entity][0] == life
            assert view[entity][1] <= y
            view[entity] = life, y


@pytest.mark.parametrize("seed", range(12))
def test_no_entity_is_moved_backwards_or_by_anothers_record_and_all_come_to_rest(seed):
    path, gateway, truth, view = Path(seed, 0.2, from_client=False), Movement(), {}, {}
    chance, crowd = path.chance, 400 if seed % 4 == 0 else 6
    for tick in range(1, 120):
        messages = []
        if chance.random() < 0.03:
            messages.append(state.Entered("s1p1", tick, 1, 0, 0, 0, 0, 0, 0, False))
            truth.clear()
        for entity in chance.sample(range(crowd), chance.choice((0, 0, crowd // 3))):
            if truth.pop(entity, None):
                messages.append(state.Vanish(entity))
            if chance.random() < 0.8:
                truth[entity] = tick, tick
                messages.append(state.Appear(entity, "player", "", 0, tick, 0, tick))
        moved = {e: (life, tick) for e, (life, _) in truth.items() if (tick // 12 + e) % 3}
        truth |= moved
        if poses := b"".join(pose(e, *moved.pop(e)) for e in list(moved) if e % 5 == 0):
            messages += rigs.Poses(poses), state.Pong(tick)
        path.send(*gateway.deal(codec.encode_all(messages), movers(moved)))
        if tick % 4 == 0:
            path.send(gateway.sweep())
        look(view, path.deliver())
    path.send(gateway.sweep() + gateway.sweep())
    look(view, path.deliver(everything=True))
    assert view == truth


def test_a_lost_appear_holds_up_only_its_own_entity():
    gateway, client = Movement(), Arrivals(100, from_client=False)
    appear = codec.encode(state.Appear(7, "player", "", 0, 0, 0, 0))
    streamed, datagrams = gateway.deal(appear, movers({1: (0, 5), 7: (0, 5)}))
    assert [frame for datagram in datagrams for frame in client.from_datagram(datagram)] == [movers({1: (0, 5)})]
    assert list(client.from_stream(streamed)) == [appear, movers({7: (0, 5)})]


@pytest.mark.parametrize(
    "datagram", [b"", b"\x01", record(move(1), 1)[:-1], record(b"", 1), record(b"\x02\x91\x01", 1)]
)
def test_a_datagram_holds_whole_moves(datagram):
    with pytest.raises(codec.ProtocolError, match="a datagram holds"):
        list(Arrivals(100, from_client=True).from_datagram(datagram))
