"""What shards are given of a generation: the definitions as their authors wrote them, and the boxes from the models.

So a shard of any release reads them with its own readers.
"""

from collections.abc import Iterator

import msgspec

from shared.packs.armoury import Armoury
from shared.packs.definitions import Definitions
from shared.packs.findings import Findings
from shared.packs.hit_boxes import Box, declared_boxes

_decode_boxes = msgspec.msgpack.Decoder(list[Box]).decode


class Digest(msgspec.Struct):
    files: list[tuple[str, str, bytes]]
    """Each with its folder and id, in the order of reading."""
    boxes: dict[str, bytes]
    """Still encoded, so that they too can be read one by one."""


def encode_digest(files: list[tuple[str, str, bytes]], armoury: Armoury) -> bytes:
    boxes = {key: msgspec.msgpack.encode(boxes) for key, boxes in armoury.boxes.items()}
    return msgspec.msgpack.encode(Digest(files, boxes))


def decode_digest(encoded: bytes) -> Digest:
    return msgspec.msgpack.decode(encoded, type=Digest)


def read_in_steps(digest: Digest, generation: int, index: str) -> Iterator[Armoury | None]:
    """None after each short step, and then the armoury."""
    found, boxes = Definitions(), {}
    for folder, name, data in digest.files:
        found.read(folder, name, data, Findings())
        yield None
    for key, vehicle in found.vehicles.items():
        boxes[key] = _decode_boxes(digest.boxes[key]) if key in digest.boxes else declared_boxes(vehicle.values)
        yield None
    yield Armoury(generation, index, found.vehicles, found.weapons, found.throwables, boxes)
