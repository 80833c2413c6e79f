"""SIGTERM while saves are slow, and the start after it."""

import base64

import pytest

from loadtest.own_cluster import LocalCluster
from tests.length import LONG
from tests.wire import Wire, admin, eventually, query

WORLDS = 10 if LONG else 2


def slow_saves(cluster, seconds):
    query(
        cluster.postgres_url,
        f"""CREATE OR REPLACE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN PERFORM pg_sleep({seconds}); RETURN NULL; END $$""",
    )
    query(cluster.postgres_url, "CREATE OR REPLACE TRIGGER slow AFTER UPDATE ON players EXECUTE FUNCTION dawdle()")


def look_round(wire, section):
    """Position, slots, and the hash of one section of the player's column."""
    me, hashes = wire.me, {}
    while section not in hashes:
        told = wire.take("sections", cx=int(me["x"] // 16), cz=int(me["z"] // 16))
        data = base64.b64decode(told["hashes"])
        hashes |= {told["first"] + at // 8: data[at : at + 8] for at in range(0, len(data), 8)}
    slots = {m["slot"]: (m["item"], m["amount"], m["tint"]) for m in wire.unread if m["type"] == "slot"}
    return (me["world"], me["x"], me["y"], me["z"], me["yaw"]), slots, hashes[section]


def build(wire):
    """A tinted wall overhead. A second one is placed and taken back, which must leave nothing stored."""
    me = wire.me
    world, (x, y, z) = me["world"], (int(me[axis] // 1) for axis in "xyz")
    wire.send("restyle", seq=1, world=world, slot=1, amount=99, tint=0xFF8000)
    wire.send("place", seq=2, world=world, slot=1, x=x, y=y + 4, z=z)
    wire.send("place", seq=3, world=world, slot=2, x=x, y=y + 5, z=z)
    wire.send("mine", seq=4, world=world, slot=0, x=x, y=y + 5, z=z)
    assert [wire.take("answer", seq=seq)["refusal"] for seq in (1, 2, 3, 4)] == [None] * 4


@pytest.mark.timeout(600)
def test_a_stop_waits_for_the_last_saves_and_a_start_finds_everything(tmp_path):
    cluster = LocalCluster(tmp_path, "--seed=1", "--stop-timeout-s=8", "--warm-shards=1")
    with cluster:
        worlds = [body["id"] for body in admin(cluster, "GET", "/api/bodies").json()[:WORLDS]]
        untouched = [Wire(cluster.url).enter(start_world=world, start_at=[100, 100]) for world in worlds]
        overhead = [int(wire.me["y"] + 4) // 16 for wire in untouched]
        before = list(map(look_round, untouched, overhead))
        for wire in untouched:
            build(wire)
        wires = [Wire(cluster.url).enter(wire.name) for wire in untouched]
        built = list(map(look_round, wires, overhead))
        assert all(old[1] != new[1] and old[2] != new[2] for old, new in zip(before, built, strict=True))

        slow_saves(cluster, 1)
        for wire in wires:  # a last step, which only the last save holds
            wire.send("move", visit=wire.me["visit"], x=100.25, y=wire.me["y"] + 1, z=100.75, yaw=45).is_served()
        assert cluster.stop() == 0, cluster.output
        assert {wire.take("goodbye")["reason"] for wire in wires} == {"shutting_down"}

    with cluster:
        slow_saves(cluster, 0)
        assert query(cluster.postgres_url, "SELECT count(*) FROM deltas") == [(WORLDS,)]
        wires = [Wire(cluster.url).enter(wire.name) for wire in wires]
        expected = [((world, 100.25, y + 1, 100.75, 45), *rest) for (world, _, y, _, _), *rest in built]
        assert list(map(look_round, wires, overhead)) == expected

        eventually(lambda: query(cluster.postgres_url, "SELECT bool_and(present) FROM players") == [(True,)])
        slow_saves(cluster, 60)
        assert cluster.stop() != 0
        assert all(world in cluster.output[-1] for world in worlds), cluster.output
