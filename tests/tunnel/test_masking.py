"""No secret gets past the masker, wherever a client puts it; and all else does, unchanged."""

import json

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cluster.tunnel.display import Display
from cluster.tunnel.masking import MASK, Masker, Withheld
from cluster.tunnel.recording import Event
from shared.protocol import codec, intents, state
from shared.protocol.registry import Intent, message
from tests.protocol.test_codec import any_intent, any_state

SECRET = "hunter2-hunter2-hunter2"
HELLO = {"type": "hello", "protocol": 1, "name": "Ada", "token": "t" * 16}


def test_a_hello_loses_its_secrets_and_nothing_else():
    masked = intents.Hello(1, "Ada", MASK, 3, password=MASK, jwt=MASK)
    hello = intents.Hello(1, "Ada", SECRET, 3, password="pw", jwt="a.b.c")
    assert codec.decode_intent(Masker().mask(codec.encode(hello), "client")) == masked
    assert json.loads(Masker().mask(json.dumps(codec.envelope(hello)), "client")) == codec.envelope(masked)


@pytest.mark.parametrize(
    "frame",
    [
        json.dumps(HELLO | {"password": SECRET})[:-1],
        json.dumps(HELLO | {"pasword": SECRET}),
        json.dumps(HELLO | {"terrain": SECRET}),
        json.dumps(HELLO | {"token": [SECRET]}),
        json.dumps(HELLO | {"type": "helo", "token": SECRET}),
        json.dumps(HELLO | {"type": SECRET}),
        json.dumps(HELLO | {"protocol": 2, SECRET: 1}),
        json.dumps([HELLO | {"token": SECRET}]),
        f'{{"token": "{SECRET}", ' + json.dumps(HELLO)[1:],
        json.dumps(HELLO | {"token": SECRET}).encode(),
        codec.encode(intents.Hello(1, "Ada", SECRET))[:-2],
        codec.encode(intents.Ping(1)) + codec.encode(intents.Hello(1, "Ada", SECRET)),
        b"\x01" + msgpack.packb([1, SECRET]),
        b"\x01" + msgpack.packb([1, "Ada", "t" * 16, 1, SECRET]),
        b"\x01" + msgpack.packb([1, "Ada", "t" * 16, 1, "mixed", 0, None, None, "", "", SECRET]),
        b"\x01" + msgpack.packb({"token": SECRET}),
        b"\x77" + msgpack.packb([1, "s1p1", SECRET]),
    ],
    ids=lambda _: "",
)
def test_a_secret_in_a_faulty_frame_is_masked_and_so_is_the_gateways_complaint(frame):
    assert "hunter2" not in repr(Masker().mask(frame, "client"))
    try:
        codec.decode_intent(frame) if isinstance(frame, bytes) else codec.decode_json_intent(frame.encode())
    except codec.ProtocolError as error:
        complaint = codec.encode(state.Goodbye(error.reason, str(error)))
    else:
        return
    assert b"hunter2" not in Masker().mask(complaint, "server")


def test_a_withheld_frame_says_what_is_wrong_with_it():
    assert Masker().mask(json.dumps({"type": "ping", "nonce": "7"}), "client") == Withheld(
        "ping: Expected `int`, got `str` - at `$.nonce`; it has nonce=text(1)"
    )


def test_a_secret_that_is_pasted_into_chat_is_masked_there_too():
    masker = Masker()
    masker.mask(codec.encode(intents.Hello(1, "Ada", SECRET)), "client")
    chat = codec.encode(state.Chat("Ada", "s1p1", f"it is {SECRET}!"))
    assert codec.decode_trusted(masker.mask(chat, "server"))[0].text == f"it is {MASK}!"


def test_a_field_that_sounds_secret_cannot_be_registered_unmarked():
    class Renew(Intent, frozen=True):
        refresh_token: str

    with pytest.raises(ValueError, match="mark refresh_token as SECRET"):
        message(127)(Renew)


@given(any_intent.filter(lambda intent: not intent.SECRETS), any_state.filter(lambda each: each.NAME != "goodbye"))
def test_what_has_no_secret_is_kept_byte_for_byte(intent, told):
    for side, frame in (("client", codec.encode(intent)), ("server", codec.encode(told))):
        assert Masker().mask(frame, side) is frame


values = st.recursive(
    st.none() | st.integers(-9, 9) | st.floats() | st.text(max_size=9) | st.binary(max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=6,
)
packed = st.tuples(st.sampled_from([1, 3, 119, 128, 135, 178, 999]), st.lists(values, max_size=4))


@given(packed.map(lambda pair: b"".join(map(msgpack.packb, pair))) | st.binary() | st.text())
def test_any_frame_prints_as_harmless_lines(frame):
    for side in ("client", "server"):
        masked = Masker().mask(frame, side)
        shown = frame if isinstance(masked, Withheld) else masked
        event = Event(0, "frame", 1, side, **{"binary" if isinstance(shown, bytes) else "text": shown})
        assert all(line.isprintable() for as_json in (False, True) for line in Display(as_json=as_json).lines(event))
