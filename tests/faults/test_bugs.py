"""A build with bugs in its systems, in a pool with little room."""

import itertools
import json
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from loadtest.chaos.builds import Patch, make_build
from loadtest.own_cluster import LocalCluster
from tests.wire import Wire, admin, eventually, query

CURSED = "s4p1"
BUGS = [
    Patch(
        "world_shard/sim/stacks.py",
        "    if intent.slot == intent.to_slot:\n",
        "    if intent.amount == 13:\n        player.inventory = rest\n        raise RuntimeError('unlucky')\n"
        "    if intent.slot == intent.to_slot:\n",
    ),
    Patch(
        "world_shard/sim/saving.py",
        "    if world.tick % _PLACE_TICKS:\n",
        f"    assert not (world.facts.id == {CURSED!r} and world.players), 'cursed'\n"
        "    if world.tick % _PLACE_TICKS:\n",
    ),
]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bugs")
    flags = "--seed=1", "--max-shards=3", "--linger-s=0", "--world-players=2", "--max-players=4"
    flags += "--address-connections=8", "--max-queue=0"
    with LocalCluster(folder / "data", *flags, env=make_build(folder / "build", BUGS)) as running:
        yield running


@pytest.fixture
def dial(cluster):
    wires = []
    yield lambda: wires.append(Wire(cluster.url)) or wires[-1]
    for wire in wires:
        wire.close()
    eventually(lambda: not admin(cluster, "GET", "/api/status").json()["players"])


def logged(cluster, event):
    lines = (cluster.data / "logs/ray.log").read_text().splitlines()
    return [json.loads(line) for line in lines if f'"event": "{event}"' in line]


def test_an_intent_that_always_throws_is_refused_and_the_world_stays_up(cluster, dial):
    ada, elsewhere = dial().enter(start_world="s1p1"), dial().enter(start_world="s1p2")
    poison = {"seq": 1, "world": "s1p1", "slot": 1, "to_slot": 23, "amount": 13}
    while (reply := ada.send("move_stack", **poison).take("entered", "answer"))["type"] == "entered":
        pass
    assert reply == {"type": "answer", "seq": 1, "refusal": "crashed"}
    # All 99 are still there, though the system had taken 13 before it threw.
    assert ada.send("move_stack", **poison | {"seq": 2, "amount": 99}).take("answer")["refusal"] is None
    failures = [line for line in logged(cluster, "world failed") if line["world"] == "s1p1"]
    assert [line["system"] for line in failures] == ["apply_intents"] * 2
    assert all("unlucky" in line["exception"] and "amount=13" in line["exception"] for line in failures)
    assert elsewhere.is_served()
    assert not [message for message in elsewhere.unread if message["type"] == "entered"]


def test_a_world_that_keeps_crashing_is_held_back_and_reported_and_can_be_left(cluster, dial):
    ada = dial().hello(start_world=CURSED)
    ada.take("waiting", reason="world_crashing")
    (crashing,) = admin(cluster, "GET", "/api/status").json()["crashing"]
    assert (crashing["id"], crashing["crashes"] >= 4) == (CURSED, True)
    assert f'starshard_world_crashes{{world="{CURSED}"}}' in httpx.get(f"{cluster.admin_url}/metrics").text

    assert ada.send("escape").take("entered")["world"] != CURSED
    assert ada.take("slot", slot=1)["amount"] == 99
    assert ada.send("escape").take("notice")["reason"] == "not_stranded"


def test_commits_that_wait_on_a_lock_cost_no_world_its_shard(cluster, dial):
    ada = dial().enter(start_world="s1p1")
    hold = "DO $$ BEGIN LOCK players IN SHARE MODE; PERFORM pg_sleep(6); END $$"
    with ThreadPoolExecutor() as aside:
        held = aside.submit(query, cluster.postgres_url, hold)
        for seq in itertools.takewhile(lambda _: not held.done(), itertools.count(1)):
            reply = ada.send("move_stack", seq=seq, world="s1p1", slot=1, to_slot=1, amount=1).take("answer", "entered")
            assert reply["type"] == "answer"
        held.result()
    time.sleep(1)
    assert query(cluster.postgres_url, "SELECT epoch FROM worlds WHERE id = 's1p1'") == [(ada.me["epoch"],)]


def test_an_address_is_held_to_its_limit_whether_or_not_it_says_hello(dial):
    silent = [dial() for _ in range(16)]
    assert b"too_many_connections" in dial().socket.recv(timeout=30)
    assert silent[0].hello().take("goodbye")["reason"] == "too_many_connections"


def test_with_no_shard_left_a_player_is_told_and_enters_when_one_is_free(dial):
    first, *_ = [dial().enter(start_world=world) for world in ("s2p1", "s2p2", "s3p1")]
    late = dial().hello(start_world="s3p2")
    late.take("waiting", reason="no_room")
    first.close()
    assert late.take("entered")["world"] == "s3p2"


def test_a_full_world_queues_and_a_full_server_says_so(dial):
    ada, ben = dial().enter(start_world="s1p1"), dial().enter(start_world="s1p1")
    cy, _ = dial().hello(start_world="s1p1"), dial().enter(start_world="s1p2")
    cy.take("waiting", reason="world_full")
    goodbye = dial().hello().take("goodbye")
    assert (goodbye["reason"], goodbye["retry_after_s"] > 0) == ("server_full", True)
    assert dial().hello(ben.name).take("welcome")  # logging in again takes no second place
    ada.close()
    assert cy.take("entered")["world"] == "s1p1"
