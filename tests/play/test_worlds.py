import os
import signal
import subprocess

import pytest

from loadtest.own_cluster import STARSHARD
from tests.wire import admin, eventually


def open_worlds(cluster):
    return {world["id"]: world for world in admin(cluster, "GET", "/api/status").json()["worlds"]}


def shard_of(cluster, world):
    shards = admin(cluster, "GET", "/api/status").json()["shards"]
    return next((shard for shard in shards if shard["world"] == world), None)


def test_only_occupied_worlds_run(cluster, dial):
    ada = dial().enter(start_world="s2p1")
    assert "s2p2" not in open_worlds(cluster)
    ada.send("travel", seq=1, world="s2p1", to_world="s2p2")
    assert ada.take("answer")["refusal"] is None
    assert ada.take("entered")["world"] == "s2p2"
    eventually(lambda: {"s2p1", "s2p2"} & open_worlds(cluster).keys() == {"s2p2"})
    eventually(lambda: shard_of(cluster, "s2p1") is None)

    ada.send("travel", seq=2, world="s2p2", to_world="s2p1")
    assert ada.take("entered", world="s2p1")["epoch"] == ada.me["epoch"] + 1


def test_players_on_two_gateways_see_each_other(dial):
    ada = dial(0).enter(start_world="s1p1", start_at=[900, 300])
    ben = dial(1).enter(start_world="s1p1", start_at=[910, 300])
    assert ada.take("appear")["name"] == ben.name
    assert ben.take("appear")["name"] == ada.name
    ben.close()
    assert ada.take("vanish")["entity"] == ben.me["entity"]


def test_a_restarted_director_adopts_the_running_shards(cluster, dial):
    ada = dial().enter(start_world="s3p1")
    before = eventually(lambda: shard_of(cluster, "s3p1"))
    (director,) = cluster.pids("director")
    os.kill(director, signal.SIGKILL)

    dial().enter(start_world="s3p2")  # which takes a director
    assert eventually(lambda: shard_of(cluster, "s3p1")) == before
    assert open_worlds(cluster)["s3p1"]["epoch"] == ada.me["epoch"]


def operator(cluster, *arguments):
    return subprocess.run([*STARSHARD, *arguments, f"--data={cluster.data}"], capture_output=True, text=True)


def test_a_move_keeps_the_socket_and_the_last_step(cluster, dial):
    ada = dial().enter(start_world="s3p1", start_at=[50, 50])
    ada.send("move", visit=ada.me["visit"], x=50.25, y=ada.me["y"] + 1, z=50.5)
    name = eventually(lambda: open_worlds(cluster).get("s3p1"))["name"]
    moved = operator(cluster, "move", name.upper())
    assert moved.returncode == 0, moved.stderr
    again = ada.take("entered")
    assert (again["epoch"], again["x"], again["continued"]) == (ada.me["epoch"] + 1, 50.25, True)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["move", "s8p1"], "not an open world"),
        (["drain", "nowhere"], "there are: main, 127.0.0.1"),
        (["drain", "main"], "no other pool or node"),
        (["drain", "127.0.0.1", "--undo"], "not being drained"),
    ],
)
def test_an_order_that_cannot_be_followed_gets_one_line(cluster, arguments, named):
    done = operator(cluster, *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert named in done.stderr


def test_a_client_is_told_of_the_other_gateway(cluster, dial):
    assert eventually(lambda: dial(0).enter().take("gateways")["urls"]) == [cluster.urls[1]]
