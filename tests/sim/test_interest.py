"""Who sees whom and how often, against plain Python that looks at every pair."""

import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gateway.frames import assemble
from shared.geometry import column_of
from shared.link import Deliveries
from shared.protocol import codec, state
from tests.sim.flat import GROUND, TORUS
from world_shard.audiences import share_of
from world_shard.sim.grid import watched_columns, watchers


def apart(one, other):
    return TORUS.distance(one.position, other.position)


def crowd(game, dice, count):
    """Round the corner where both seams meet."""
    spots = [
        TORUS.wrap_point(dice.uniform(-110, 110), GROUND + 1, TORUS.depth / 2 + dice.uniform(-110, 110))
        for _ in range(count)
    ]
    people = [
        game.join(f"p{n}", at=spot, wait=False, radius=dice.randint(1, 3), terrain="pulled", prefetch=False)
        for n, spot in enumerate(spots)
    ]
    game.until(lambda: all(person.session.in_world for person in people))
    game.settle()
    return people


def wander(game, people, dice, ticks, speed=0.4):
    steps = [(dice.uniform(-speed, speed), dice.uniform(-speed, speed)) for _ in people]
    for _ in range(ticks):
        for person, (dx, dz) in zip(people, steps, strict=True):
            x, y, z = person.session.position
            person.session.move((x + dx, y, z + dz), 0.0)
        game.tick()


@pytest.mark.parametrize("seed", range(3))
def test_each_sees_all_within_96_blocks_where_they_are_and_nobody_far_off(game, seed):
    dice = random.Random(seed)
    people = crowd(game, dice, 24)
    for turn in range(6):
        wander(game, people, dice, 40)
        people.pop(0).leave()
        people.append(game.join(f"late{turn}", at=people[0].position))
        game.tick(10)
        for viewer in people:
            seen = {other.name: other for other in viewer.session.others.values()}
            assert len(seen) == len(viewer.session.others)
            assert {p.name for p in people if p is not viewer and apart(p, viewer) <= 96} <= seen.keys()
            assert seen.keys() <= {p.name for p in people if p is not viewer and apart(p, viewer) < 96 + 46}
            for person in people:
                assert person.name not in seen or apart(seen[person.name], person) < 0.1


def test_near_movers_are_seen_ten_times_a_second_and_far_ones_three(game):
    dice = random.Random(1)
    people = crowd(game, dice, 40)
    pairs = list(itertools.permutations(people, 2))
    wander(game, people, dice, 10, speed=0.01)
    start = {(a, b): (apart(a, b), a.session.others.named(b.name).updates) for a, b in pairs if apart(a, b) < 94}
    wander(game, people, dice, 60, speed=0.01)
    counts = [(distance, a.session.others.named(b.name).updates - was) for (a, b), (distance, was) in start.items()]
    assert {count for distance, count in counts if distance < 30} == {30}
    assert {count for distance, count in counts if distance > 58} == {10}


def test_those_who_stand_still_cost_next_to_nothing(game):
    ada, _ = game.join("ada"), game.join("ben")
    game.wait(1)
    ada.heard.clear()
    game.wait(4.2)
    assert [type(message) for message in ada.heard] == [state.Movers] * 2


def test_the_watchers_of_a_column_are_those_whose_window_holds_it(game):
    people = crowd(game, random.Random(2), 30)
    people.pop().leave()
    game.settle()

    def holds(person, key):
        dx, dz = TORUS.column_offset(column_of(person.position[0], person.position[2]), key)
        return dx * dx + dz * dz <= person.session.hello.radius**2

    across, deep = TORUS.columns
    keys = list(itertools.product(range(across), range(-deep // 2, deep // 2)))
    expected = [sorted(person.session.entity for person in people if holds(person, key)) for key in keys]
    counts, audience = watchers(game.world.grid, game.world.entities.records, keys)
    assert [sorted(part.tolist()) for part in np.split(audience, np.cumsum(counts)[:-1])] == expected
    watched = watched_columns(game.world.entities.records, across, deep)
    assert [bool(watched[key]) for key in keys] == [bool(slots) for slots in expected]


payloads = st.lists(st.tuples(st.binary(min_size=1, max_size=9), st.lists(st.integers(0, 5), unique=True)), max_size=8)


def deliveries(listed):
    return Deliveries(
        b"".join(data for data, _ in listed),
        np.array([len(data) for data, _ in listed], np.uint32).tobytes(),
        np.array([len(slots) for _, slots in listed], np.uint32).tobytes(),
        np.array([slot for _, slots in listed for slot in slots], np.uint16).tobytes(),
    )


@given(payloads, payloads, st.lists(st.integers(1, 2), min_size=6, max_size=6))
def test_a_gateway_builds_each_of_its_clients_frames_from_their_payloads(messages, movers, gateways):
    expected = {}
    for slot in (slot for slot, gateway in enumerate(gateways) if gateway == 1):
        first, second = (b"".join(data for data, slots in part if slot in slots) for part in (messages, movers))
        if first or second:
            expected[slot] = first, [state.Movers(second)] if second else []
    shares = [share_of(deliveries(part), np.array(gateways), 1) for part in (messages, movers)]
    frames, bounds = assemble(*shares)
    assert {
        slot: (bytes(frames[start:split]), codec.decode_trusted(frames[split:end]))
        for slot, start, split, end in bounds
    } == expected
