import json
import socket
from contextlib import suppress

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed

from shared.protocol import codec, intents
from shared.protocol.limits import MAX_FRAME_BYTES, MESSAGE_BURST
from tests.wire import TOKEN, Wire, fresh_name, query

MOVE = b"\x0a"
BAD_FRAMES = {
    "not JSON": ("{", "not a JSON object"),
    "no type": ("{}", '"type"'),
    "state as an intent": ('{"type": "answer", "seq": 1}', '"type"'),
    "missing field": ('{"type": "move", "visit": 1, "x": 1, "y": 2}', "`z`"),
    "text as a number": ('{"type": "move", "visit": 1, "x": "1", "y": 2, "z": 3}', "$.x"),
    "huge position": ('{"type": "move", "visit": 1, "x": 1e300, "y": 2, "z": 3}', "$.x"),
    "huge count": ('{"type": "restyle", "seq": 1, "world": "s1p1", "slot": 1, "amount": 1e300}', "$.amount"),
    "deep JSON": ('{"type": "ping", "nonce": ' + "[" * 30_000 + "]" * 30_000 + "}", "nested"),
    "second hello": (json.dumps({"type": "hello", "protocol": 1, "name": "x", "token": TOKEN}), "logged in already"),
    "empty": (b"", "tag"),
    "NaN": (MOVE + msgpack.packb([1, float("nan"), 2.0, 3.0]), "$.x"),
    "infinite angle": (MOVE + msgpack.packb([1, 1.0, 2.0, 3.0, float("inf")]), "$.yaw"),
    "truncated": (codec.encode(intents.Move(1, 1.0, 2.0, 3.0))[:-9], "MessagePack"),
    "deep MessagePack": (MOVE + b"\x91" * 50_000, "MessagePack"),
    "a length that lies": (MOVE + b"\xdd\xff\xff\xff\xff", "MessagePack"),
    "oversized": (MOVE + bytes(MAX_FRAME_BYTES), str(MAX_FRAME_BYTES)),
    "oversized in fragments": ([MOVE, *[bytes(MAX_FRAME_BYTES // 2)] * 3], str(MAX_FRAME_BYTES)),
}


@pytest.fixture(scope="module")
def bystander(cluster):
    wire = Wire(cluster.url).enter()
    yield wire
    wire.close()


@pytest.mark.parametrize(("frame", "named"), BAD_FRAMES.values(), ids=BAD_FRAMES)
def test_a_malformed_frame_is_named_and_ends_that_connection_alone(dial, bystander, frame, named):
    wire = dial().enter()
    with suppress(ConnectionClosed):  # it may end before the last fragment
        wire.socket.send(frame)
    goodbye = wire.take("goodbye")
    assert goodbye["reason"] == "malformed"
    assert named in goodbye["detail"]
    with pytest.raises(ConnectionClosed, match="malformed"):
        wire.socket.recv(timeout=30)
    assert bystander.is_served()
    assert not [message for message in bystander.unread if message["type"] == "entered"]


def test_another_version_is_told_ours_whatever_shape_its_hello_has(dial):
    goodbye = dial().send("hello", protocol=2, credentials={"user": "ada"}).take("goodbye")
    assert (goodbye["reason"], goodbye["detail"]) == ("wrong_version", "this server speaks protocol 1")


def test_an_intent_before_login_is_refused(dial):
    goodbye = dial().send("mine", seq=1, world="s1p1", x=0, y=0, z=0).take("goodbye")
    assert goodbye["reason"] == "not_logged_in"
    assert "hello" in goodbye["detail"]


def test_a_hello_in_fragments_is_put_together(dial):
    text = json.dumps({"type": "hello", "protocol": 1, "name": fresh_name(), "token": TOKEN})
    wire = dial()
    wire.socket.send([text[:10], text[10:30], text[30:]])
    assert wire.take("welcome")["protocol"] == 1


def test_a_flood_is_cut_off(dial, bystander):
    wire = dial().enter()
    with pytest.raises(ConnectionClosed, match="too_many_messages"):  # noqa: PT012
        for _ in range(3 * MESSAGE_BURST):
            wire.send("move", visit=0, x=0, y=0, z=0)
        while True:
            wire.socket.recv(timeout=30)
    assert bystander.is_served()


def test_running_far_ahead_of_the_answers_ends_the_connection(dial):
    wire = dial().enter()
    assert wire.send("mine", seq=65, world="s1p1", x=0, y=0, z=0).take("goodbye")["reason"] == "bad_sequence"


@pytest.mark.parametrize("proof", [[1, bytes(32)], "nonsense", [1, bytes(4000)]], ids=["wrong", "shapeless", "long"])
def test_a_shard_drops_a_link_that_does_not_know_its_claim(cluster, bystander, proof):
    (route,) = query(cluster.postgres_url, "SELECT host, port FROM worlds WHERE id = $1", bystander.me["world"])
    with socket.create_connection(tuple(route), timeout=30) as link, link.makefile("rb") as stream:
        stream.read(int.from_bytes(stream.read(4), "little"))
        body = msgpack.packb(proof)
        link.sendall(len(body).to_bytes(4, "little") + body)
        with suppress(ConnectionResetError):
            assert stream.read(1) == b""  # an accepted link would now be sent a tick
    assert bystander.is_served()


def test_intents_of_a_later_release_are_refused_in_their_turn(dial):
    wire = dial().enter()
    world = wire.me["world"]
    assert wire.send("dance", style="waltz").take("notice") == {
        "type": "notice",
        "intent": "dance",
        "reason": "unsupported",
    }
    wire.send("juggle", seq=1, world=world, balls=3)
    wire.socket.send(b"\x5e" + msgpack.packb([2, world, "plate"]))
    wire.send("move_stack", seq=3, world=world, slot=1, to_slot=23, amount=1)
    assert [wire.take("answer")["refusal"] for _ in range(3)] == ["unsupported", "unsupported", None]
