"""Takes a frame of either side and encoding apart into named fields, and puts it together again."""

import json
from typing import Any, Literal, NamedTuple

import msgpack

from shared.protocol import codec  # noqa: F401  # it fills the registry
from shared.protocol.registry import BY_NAME, BY_TAG, Message

Side = Literal["client", "server"]
Frame = bytes | str
MAX_DEPTH = 16


class Part(NamedTuple):
    """One message, unchecked. In a binary frame, a tag or a field that has no name here is called `#NUMBER`."""

    name: str
    fields: dict[str, Any]

    @property
    def kind(self) -> type[Message] | None:
        return BY_NAME.get(self.name)


def split(frame: Frame, side: Side) -> list[Part]:
    """Raises `ValueError`, which repeats nothing of the frame."""
    parts = _split_binary(frame) if isinstance(frame, bytes) else _split_text(frame, side)
    for part in parts:
        _check_plain(part.fields, MAX_DEPTH)
    return parts


def _split_binary(frame: bytes) -> list[Part]:
    unpacker = msgpack.Unpacker(max_buffer_size=len(frame) or 1)
    unpacker.feed(frame)
    parts = []
    while unpacker.tell() < len(frame):
        try:
            tag, values = unpacker.unpack(), unpacker.unpack()
        except (ValueError, TypeError, msgpack.UnpackException):
            raise ValueError("it is not MessagePack, or is cut off") from None
        if type(tag) is not int or type(values) is not list:
            raise ValueError("a message is a tag, and then an array of fields")
        names = kind.__struct_fields__ if (kind := BY_TAG.get(tag)) else ()
        fields = {names[n] if n < len(names) else f"#{n}": value for n, value in enumerate(values)}
        parts.append(Part(kind.NAME if kind else f"#{tag}", fields))
    return parts


def _split_text(frame: str, side: Side) -> list[Part]:
    try:
        value = json.loads(frame)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON from character {error.pos} on") from None
    except (ValueError, RecursionError):
        raise ValueError("it is nested too deeply, or has too long a number") from None
    objects = [value] if side == "client" else value
    if type(objects) is not list or not all(type(each) is dict and type(each.get("type")) is str for each in objects):
        raise ValueError('a message is a JSON object with a "type"')
    return [Part(each.pop("type"), each) for each in objects]


def _check_plain(value: object, depth: int) -> None:
    if isinstance(value, list | dict):
        if depth == 0:
            raise ValueError("it is nested too deeply")
        if isinstance(value, dict) and not all(isinstance(key, str) for key in value):
            raise ValueError("a map's keys are text")
        for each in value.values() if isinstance(value, dict) else value:
            _check_plain(each, depth - 1)
    elif not (value is None or isinstance(value, int | float | str | bytes)):
        raise ValueError("the protocol has no extension types")


def join(parts: list[Part], side: Side, is_binary: bool) -> Frame:
    if is_binary:
        return b"".join(
            msgpack.packb(part.kind.TAG if part.kind else int(part.name[1:])) + msgpack.packb([*part.fields.values()])
            for part in parts
        )
    objects = [{"type": part.name, **part.fields} for part in parts]
    return json.dumps(objects[0] if side == "client" else objects, separators=(",", ":"))
