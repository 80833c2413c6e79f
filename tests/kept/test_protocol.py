"""Programs that were written against a release keep working: its recorded play and its registry, against today's."""

import copy
import json
import zlib

import msgpack
import msgspec
import pytest
from msgspec.structs import replace

from cluster.tunnel.masking import MASK
from cluster.tunnel.recording import read_recording
from shared.protocol import codec
from shared.protocol.blobs import blob_hash, decode_blob, encode_blob
from shared.protocol.state import Blob, Movers
from tests.kept.description import breaks, describe, describe_message
from tests.kept.make import RELEASES

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def protocol_of(release):
    return json.loads((release / "protocol.json").read_bytes())


def frames_of(release, kind):
    events = read_recording(release / "play.jsonl.gz")
    return [(event.side, event.frame) for event in events if event.event == "frame" and type(event.frame) is kind]


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def assert_means(message, name, fields):
    """name, fields: as the release understood them."""
    assert (message.NAME, {field: as_json(getattr(message, field)) for field in fields}) == (name, as_json(fields))


def encoded_as_then(message, field_count):
    """Without the fields that have been appended since."""
    if type(message) is Movers and len(message.__struct_fields__) == field_count:
        return codec.MOVERS_PREFIX + len(message.data).to_bytes(4) + message.data  # a gateway's own way
    if len(message.__struct_fields__) == field_count:
        return codec.encode(message)
    tag, values = unpacked(codec.encode(message))
    return msgpack.packb(tag) + msgpack.packb(values[:field_count])


def unpacked(frame):
    unpacker = msgpack.Unpacker()
    unpacker.feed(frame)
    return list(unpacker)


@each_release
def test_the_registry_has_only_grown(release):
    assert breaks(protocol_of(release), describe()) == []


@each_release
def test_every_binary_frame_means_what_it_did_and_encodes_to_the_same_bytes(release):
    layouts = {each["tag"]: (name, each["fields"]) for name, each in protocol_of(release)["messages"].items()}
    seen = set()
    for side, frame in frames_of(release, bytes):
        values, again = unpacked(frame), b""
        for message, tag, row in zip(codec.decode_trusted(frame), values[::2], values[1::2], strict=True):
            name, layout = layouts[tag]
            fields = {field["name"]: value for field, value in zip(layout, row, strict=True)}
            assert_means(message, name, fields)
            checked = codec.decode_intent(frame) if side == "client" else msgspec.convert(fields, type(message))
            assert_means(checked, name, fields)
            again += encoded_as_then(message, len(row))
            seen.add(name)
        assert again == frame
    assert len(seen) > 0.9 * len(layouts)


@each_release
def test_every_text_frame_means_what_it_did_and_encodes_to_the_same_bytes(release):
    sides = set()
    for side, frame in frames_of(release, str):
        objects, again = json.loads(frame), []
        for old in [objects] if side == "client" else objects:
            fields = {name: value for name, value in old.items() if name != "type"}
            if side == "client":
                new = codec.envelope(message := codec.decode_json_intent(frame.encode()))
            else:
                message = msgspec.convert(fields, codec.BY_NAME[old["type"]])
                # As they were, since a server writes a whole number as one even where a fraction may stand.
                exact = {name: value for name, value in fields.items() if type(getattr(message, name)) is not bytes}
                (new,) = json.loads(codec.to_json(codec.encode(replace(message, **exact))))
            assert_means(message, old["type"], fields)
            again.append(dict(list(new.items())[: len(old)]))
        assert msgspec.json.encode(again[0] if side == "client" else again).decode() == frame
        sides.add(side)
    assert sides == {"client", "server"}


@each_release
def test_every_blob_has_its_hash_and_its_layout(release):
    messages = (each for _, frame in frames_of(release, bytes) for each in codec.decode_trusted(frame))
    blobs = [each for each in messages if type(each) is Blob]
    assert blobs
    for blob in blobs:
        assert blob_hash(blob.data) == blob.hash
        assert zlib.decompress(encode_blob(*decode_blob(blob.data))) == zlib.decompress(blob.data)


@each_release
def test_the_recording_holds_no_secret(release):
    hellos = [codec.decode_intent(frame) for _, frame in frames_of(release, bytes) if frame[0] == 1]
    assert {(hello.token, hello.password) for hello in hellos} == {(MASK, MASK)}


NUMBER = {"name": "more", "type": {"is": "Int"}}
CHANGES = {
    "renamed": (lambda place: place["fields"][2].update(name="east"), "x has moved or gone"),
    "reordered": (lambda place: place["fields"].insert(2, place["fields"].pop(3)), "x has moved or gone"),
    "removed": (lambda place: place["fields"].pop(7), "up has moved or gone"),
    "retyped": (lambda place: place["fields"][2]["type"].update({"is": "Float"}), "x has another type"),
    "narrowed": (lambda place: place["fields"][2]["type"].update(le=10), "x has another type"),
    "renumbered": (lambda place: place.update(tag=119), "its tag has changed"),
    "another default": (lambda place: place["fields"][7].update(default=1), "up has another default"),
    "appended": (lambda place: place["fields"].append(NUMBER), "more needs a default"),
    "appended with a default": (lambda place: place["fields"].append(NUMBER | {"default": 0}), None),
    "widened": (lambda place: place["fields"][2]["type"].pop("le"), None),
}


@pytest.mark.parametrize("name", CHANGES)
def test_the_rule_tells_a_break_from_growth(name):
    (change, complaint), kept = CHANGES[name], protocol_of(RELEASES[0])
    later = copy.deepcopy(kept)
    later["messages"]["new"] = describe_message(Blob) | {"tag": 1023}
    later["reasons"].append("new")
    change(later["messages"]["place"])
    found = breaks(kept, later)
    assert found[0].startswith(f"place: {complaint}") if complaint else found == []
