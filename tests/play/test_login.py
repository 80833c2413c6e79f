import hashlib

import pytest

from tests.wire import TOKEN, admin, eventually, fresh_name, query


def test_a_name_belongs_to_its_token_in_any_case(cluster, dial):
    dial().enter("Jörg Straße").close()
    assert dial().hello("JO\u0308RG STRASSE", token="x" * 20).take("goodbye")["reason"] == "wrong_token"
    assert dial(1).enter(" jörg straße ").welcome["name"] == "Jörg Straße"


def test_the_token_is_stored_hashed(cluster, dial):
    name = dial().enter().name
    ((row,),) = query(cluster.postgres_url, "SELECT accounts::text FROM accounts WHERE name = $1", name)
    assert not any(
        secret in row for secret in (TOKEN, TOKEN.encode().hex(), hashlib.sha256(TOKEN.encode()).hexdigest())
    )


def test_two_spellings_at_once_on_two_gateways_make_one_account(cluster, dial):
    for n in range(10):
        wires = dial(0), dial(1)
        wires[0].hello(f"Builder{n}", token="a" * 20)
        wires[1].hello(f"builder{n}", token="b" * 20)
        assert sorted(wire.take("welcome", "goodbye").get("reason", "in") for wire in wires) == ["in", "wrong_token"]
    assert query(cluster.postgres_url, "SELECT count(*) FROM accounts WHERE name ILIKE 'builder_'") == [(10,)]


@pytest.mark.parametrize(
    "name", ["__proto__", "", "   ", "a\0b", "a\nb", "<b>", "a" * 25, "a  b", "---", "\u202eada", "\u3164"]
)
def test_a_bad_name_is_refused(dial, name):
    goodbye = dial().send("hello", protocol=1, name=name, token=TOKEN).take("goodbye")
    assert goodbye["reason"] == "bad_name"


@pytest.mark.parametrize("gateway", [0, 1])
def test_a_new_login_replaces_the_old_which_cannot_resume(cluster, dial, gateway):
    old = dial().enter()
    new = dial(gateway).enter(old.name)
    assert old.take("goodbye") == {"type": "goodbye", "reason": "replaced", "detail": "", "retry_after_s": None}
    assert dial().hello(old.name, resume=old.welcome["login"]).take("goodbye")["reason"] == "replaced"
    assert new.is_served()
    for asked in (0, 1):
        eventually(lambda: len(admin(cluster, "GET", f"/api/players?prefix={old.name}", asked).json()) == 1)  # noqa: B023


def test_a_resume_on_another_gateway_keeps_the_numbering_and_the_answers(dial):
    first = dial(0).enter()
    world = first.me["world"]
    burst = [
        {"kind": "move_stack", "seq": 1, "world": world, "slot": 1, "to_slot": 23, "amount": 9},
        {"kind": "mine", "seq": 2, "world": world, "x": 900, "y": 0, "z": 0},
    ]
    answers = [first.send(**intent).take("answer") for intent in burst]
    assert [answer["refusal"] for answer in answers] == [None, "out_of_reach"]

    second = dial(1).enter(first.name, resume=first.welcome["login"])
    assert second.me["continued"]
    assert [second.send(**intent).take("answer") for intent in burst] == answers
    assert [message["amount"] for message in second.unread if message["type"] == "slot" and message["slot"] == 23] == [
        9
    ]


def test_chat_and_whereabouts_cross_worlds_and_gateways(dial):
    ada, ben = dial(0).enter(fresh_name(), start_world="s1p1"), dial(1).enter(fresh_name(), start_world="s1p2")
    ada.send("say", text=" <b>hällo</b> '); -- ")
    line = {"type": "chat", "name": ada.name, "world": "s1p1", "text": "<b>hällo</b> '); --"}
    line |= {"reach": "galaxy", "to": None}
    assert ada.take("chat") == ben.take("chat") == line

    def seen_by_ada():
        return ada.send("who", prefix=ben.name.upper()).take("whereabouts")["players"]

    assert eventually(seen_by_ada, pause_s=0.5) == {ben.name: "s1p2"}


def test_chat_has_limits_that_do_not_end_the_connection(dial):
    ada = dial().enter()
    for text in ("", "a" * 201, "two\nlines", "nul\0"):
        assert ada.send("say", text=text).take("notice")["reason"] == "bad_text"
    for _ in range(10):
        ada.send("say", text="again")
    assert ada.take("notice")["reason"] == "too_fast"
    assert ada.is_served()
