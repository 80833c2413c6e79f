"""Every message survives both encodings, and nothing that a client can send gets past the checks or breaks them."""

import json
import math

import msgpack
import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import inspect

from shared.cells import Cell
from shared.content import load_content
from shared.geometry import SECTION_CELLS
from shared.protocol import codec, intents, limits, state
from shared.protocol.blobs import decode_blob, encode_blob, tidy
from shared.protocol.reasons import Reason
from shared.protocol.registry import BY_TAG, Intent, State

INTENTS = [kind for kind in BY_TAG.values() if issubclass(kind, Intent)]
STATES = [kind for kind in BY_TAG.values() if issubclass(kind, State)]


def values_of(field):
    """Within the bounds that a field declares."""
    match field:
        case inspect.Metadata():
            return values_of(field.type)
        case inspect.IntType():
            highest = field.le if field.lt is None else field.lt - 1
            return st.integers(-(2**53) if field.ge is None else field.ge, 2**53 if highest is None else highest)
        case inspect.FloatType():
            return st.floats(field.ge, field.le, allow_nan=False, allow_infinity=False)
        case inspect.StrType():
            return st.text(min_size=field.min_length or 0, max_size=min(field.max_length or 24, 24))
        case inspect.BytesType():
            return st.lists(st.binary(min_size=8, max_size=8), max_size=3).map(b"".join)
        case inspect.UnionType():
            return st.one_of(*map(values_of, field.types))
        case inspect.TupleType():
            return st.tuples(*map(values_of, field.item_types))
        case inspect.VarTupleType():
            return st.lists(values_of(field.item_type), min_size=field.min_length or 0, max_size=3).map(tuple)
        case inspect.DictType():
            return st.dictionaries(values_of(field.key_type), values_of(field.value_type), max_size=3)
        case inspect.LiteralType():
            return st.sampled_from(field.values)
        case inspect.EnumType():
            return st.sampled_from(field.cls)
    return {inspect.BoolType: st.booleans(), inspect.NoneType: st.none()}[type(field)]


def messages_of(kind):
    fields = {field.name: values_of(field.type) for field in inspect.type_info(kind).fields}
    return st.builds(kind, **fields | ({"protocol": st.just(limits.VERSION)} if kind is intents.Hello else {}))


any_intent, any_state = (st.one_of(*map(messages_of, kinds)) for kinds in (INTENTS, STATES))
junk = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=6,
)


@settings(max_examples=300)
@given(any_intent)
def test_an_intent_reads_the_same_in_both_encodings_and_on_the_link(intent):
    binary = codec.encode(intent)
    assert codec.decode_intent(binary) == intent
    assert codec.decode_forwarded(binary) == (intent,)
    assert codec.decode_json_intent(msgspec.json.encode(codec.envelope(intent))) == intent


@settings(max_examples=200)
@given(st.lists(any_state, max_size=4))
def test_a_frame_of_state_reads_the_same_in_both_encodings(messages):
    frame = codec.encode_all(messages)
    assert codec.decode_trusted(frame) == messages
    envelopes = json.loads(codec.to_json(frame))
    assert [envelope["type"] for envelope in envelopes] == [message.NAME for message in messages]
    assert [msgspec.convert(e, type(message)) for e, message in zip(envelopes, messages, strict=True)] == messages


@given(any_intent, any_state, junk)
def test_what_a_later_release_adds_is_passed_over(intent, message, added):
    def extended(each):
        return msgpack.packb(each.TAG) + msgpack.packb([*msgspec.structs.astuple(each), added])

    assert codec.decode_intent(extended(intent)) == intent
    assert codec.decode_trusted(msgpack.packb(1_000) + msgpack.packb([added]) + extended(message)) == [message]


def check_outcome(decode, frame):
    """Refused, or else within its bounds, so that it can be passed on."""
    try:
        intent = decode(frame)
    except codec.ProtocolError as error:
        assert len(str(error)) <= 200  # noqa: PT017
    else:
        assert msgspec.convert(msgspec.structs.asdict(intent), type(intent)) == intent
        assert codec.decode_forwarded(codec.encode(intent)) == (intent,)


@settings(max_examples=500)
@given(any_intent, st.data())
def test_a_spoiled_field_or_byte_is_refused_or_harmless(intent, data):
    fields = msgspec.to_builtins(intent, builtin_types=[bytes])
    fields[data.draw(st.sampled_from([*fields, "other"]))] = data.draw(junk)
    check_outcome(codec.decode_intent, bytes([intent.TAG]) + msgpack.packb(list(fields.values())))
    check_outcome(codec.decode_json_intent, msgspec.json.encode({"type": intent.NAME, **fields}))
    frame = bytearray(codec.encode(intent))
    frame[data.draw(st.integers(0, len(frame) - 1))] = data.draw(st.integers(0, 255))
    check_outcome(codec.decode_intent, bytes(frame))


@given(any_intent)
def test_a_truncated_or_padded_frame_is_refused(intent):
    frame = codec.encode(intent)
    for spoiled in [*(frame[:length] for length in range(len(frame))), frame + b"\0"]:
        with pytest.raises(codec.ProtocolError):
            codec.decode_intent(spoiled)


@pytest.mark.parametrize("number", [math.nan, math.inf, -math.inf, 1e300])
@pytest.mark.parametrize("field", ["x", "y", "z", "yaw", "pitch", "snaps"])
def test_a_wild_number_is_refused_by_its_field_s_name(field, number):
    move = msgspec.structs.replace(intents.Move(1, 0.0, 0.0, 0.0), **{field: number})
    with pytest.raises(codec.ProtocolError, match=rf"move: .*\.{field}"):
        codec.decode_intent(codec.encode(move))


@given(st.sampled_from([1, 2, 256, 257, SECTION_CELLS]), st.integers(0, 2**32))
@settings(max_examples=25)
def test_equal_cells_give_equal_blobs_which_decode_to_them(kinds, seed):
    dice = np.random.default_rng(seed)
    palette = [Cell(n * 16, n % 14, n % 24, n - 1, 0xFFFFFF - n) for n in range(kinds)]
    indices = dice.permutation(np.arange(SECTION_CELLS) % kinds).astype(np.uint16)
    order = dice.permutation(kinds)
    shuffled = [palette[n] for n in np.argsort(order)] + [Cell(1)], order[indices].astype(np.uint16)
    blob = encode_blob(*tidy(*shuffled))
    assert blob == encode_blob(palette, indices)
    read_palette, read_indices = decode_blob(blob)
    assert (read_palette, read_indices.tolist()) == (palette, indices.tolist())


def test_every_reason_has_words_in_every_language():
    for texts in load_content().locales.values():
        assert [reason for reason in Reason if not texts.get(f"reason.{reason}")] == []


def test_a_movers_message_starts_with_its_prefix():
    data = bytes(70_000)
    assert codec.encode(state.Movers(data)) == codec.MOVERS_PREFIX + len(data).to_bytes(4) + data
