"""Turns messages into frames and back, in MessagePack and in JSON."""

from collections.abc import Iterable
from types import GenericAlias
from typing import Any

import msgpack
import msgspec
from msgspec.structs import asdict, astuple

from shared.protocol import (  # noqa: F401  # to register
    arms,
    flavour,
    ground,
    intents,
    limits,
    rigs,
    social,
    space,
    state,
    story,
    submissions,
)
from shared.protocol.reasons import Reason
from shared.protocol.registry import BY_NAME, BY_TAG, INTENT_TAGS, NUMBERED_TAGS, Intent, Message

MOVERS_PREFIX: bytes = msgpack.packb(state.Movers.TAG) + b"\x91\xc6"
"""A `movers` message up to the four big-endian bytes that give its data's length."""

_INTENTS_BY_TAG: dict[int, type[Intent]] = dict.fromkeys(NUMBERED_TAGS, intents.Unsupported)
_INTENTS_BY_TAG |= {tag: kind for tag, kind in BY_TAG.items() if issubclass(kind, Intent)}
_TAG_BYTES: dict[type[Message], bytes] = {kind: msgpack.packb(tag) for tag, kind in BY_TAG.items()}
_FIELD_COUNTS = {tag: len(kind.__struct_fields__) for tag, kind in BY_TAG.items()}
_pack = msgpack.Packer().pack
_WHOLE_DECODERS = {
    kind: msgspec.msgpack.Decoder(
        GenericAlias(tuple, tuple(field.type for field in msgspec.structs.fields(kind)))
    ).decode
    for kind in _INTENTS_BY_TAG.values()
    if kind is not intents.Hello
}
"""For a faultless frame with exactly the known fields. Several times as fast as the way that can name a fault."""


class ProtocolError(Exception):
    """A frame that breaks the protocol. The detail names the fault and never repeats much of the frame."""

    def __init__(self, detail: str, reason: Reason = Reason.MALFORMED) -> None:
        super().__init__(detail[:200])
        self.reason = reason


class UnknownIntentError(ProtocolError):
    """Perhaps a later release's, so a client that is logged in gets a notice and stays."""

    def __init__(self, name: str) -> None:
        super().__init__(f"there is no intent {name!r}", Reason.UNSUPPORTED)
        self.name = name[:40]


def encode(message: Message) -> bytes:
    """The binary form: the tag, then the fields as one array. A server's frame is several of these, back to back."""
    encoded: bytes = _TAG_BYTES[type(message)] + _pack(astuple(message))
    return encoded


def encode_all(messages: Iterable[Message]) -> bytes:
    return b"".join(map(encode, messages))


def decode_trusted(frame: bytes | memoryview) -> list[Message]:
    """Read what Starshard itself encoded, without checking it. Unknown tags and trailing fields are passed over."""
    unpacker = msgpack.Unpacker(use_list=False, read_size=len(frame) or 1)
    unpacker.feed(frame)
    return [
        kind(*fields[: _FIELD_COUNTS[tag]])
        for tag, fields in zip(unpacker, unpacker, strict=True)
        if (kind := BY_TAG.get(tag))
    ]


def decode_forwarded(encoded: bytes) -> tuple[Intent, ...]:
    """Read one intent that a gateway has checked. A newer gateway's may be unknown here, and so come to nothing."""
    if (kind := _INTENTS_BY_TAG.get(encoded[0])) is None:
        return ()
    return (kind(*msgpack.unpackb(encoded[1:], use_list=False)[: _FIELD_COUNTS[kind.TAG]]),)


def decode_intent(frame: bytes) -> Intent:
    """Read and check a client's binary frame, which holds one intent."""
    kind = _INTENTS_BY_TAG.get(frame[0]) if frame else None
    if kind is None:
        if frame and frame[0] in INTENT_TAGS:
            raise UnknownIntentError(str(frame[0]))
        raise ProtocolError("a binary frame starts with the tag of an intent")
    try:
        return kind(*_WHOLE_DECODERS[kind](frame[1:]))
    except (KeyError, ValueError, msgspec.DecodeError):
        return _decode_fields(kind, frame[1:])


def _decode_fields(kind: type[Intent], packed: bytes) -> Intent:
    try:
        fields = msgpack.unpackb(packed)
    except (ValueError, TypeError) as error:
        raise ProtocolError(f"{kind.NAME}: not one MessagePack value ({type(error).__name__})") from None
    if type(fields) is not list:
        raise ProtocolError(f"{kind.NAME}: the tag is followed by an array of fields")
    return _checked(kind, dict(zip(kind.__struct_fields__, fields, strict=False)))


def decode_json_intent(frame: bytes) -> Intent:
    """Read and check a client's text frame, which holds one intent."""
    try:
        fields = msgspec.json.decode(frame, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ProtocolError(f"not a JSON object: {error}") from None
    except RecursionError:
        raise ProtocolError("not a JSON object: nested too deeply") from None
    name = fields.get("type")
    kind = BY_NAME.get(name) if isinstance(name, str) else None
    if kind is None and isinstance(name, str):
        if "seq" not in fields:
            raise UnknownIntentError(name)
        kind = intents.Unsupported
    if kind is None or not issubclass(kind, Intent):
        raise ProtocolError('"type" must name an intent')
    return _checked(kind, fields)


def _checked(kind: type[Intent], fields: dict[str, Any]) -> Intent:
    # Before the other fields, which another version may have shaped differently.
    if kind is intents.Hello and fields.get("protocol", limits.VERSION) != limits.VERSION:
        raise ProtocolError(f"this server speaks protocol {limits.VERSION}", Reason.WRONG_VERSION)
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise ProtocolError(f"{kind.NAME}: {error}") from None


def envelope(message: Message) -> dict[str, Any]:
    return {"type": message.NAME, **asdict(message)}


def to_json(frame: bytes | memoryview) -> bytes:
    """A server's binary frame as its text frame: an array of envelopes, with bytes in base64."""
    return msgspec.json.encode([envelope(message) for message in decode_trusted(frame)])
