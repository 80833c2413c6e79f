"""Reads the data of a `movers` message: groups of quantised records, one group for each column."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from shared.geometry import SECTION

GROUP = struct.Struct("<HhH")
"""cx, cz, number of records."""
RECORD = struct.Struct("<HBBhBb")
"""Entity; x and z within the column and y, in 1/16 blocks; yaw in 1/256 turns; pitch in degrees."""


class Mover(NamedTuple):
    entity: int
    x: float
    y: float
    z: float
    yaw: float
    pitch: float


def read_movers(data: bytes) -> Iterator[Mover]:
    start = 0
    while start < len(data):
        cx, cz, count = GROUP.unpack_from(data, start)
        start += GROUP.size
        end = start + count * RECORD.size
        for entity, x, z, y, yaw, pitch in RECORD.iter_unpack(data[start:end]):
            yield Mover(entity, cx * SECTION + x / 16, y / 16, cz * SECTION + z / 16, yaw * 360 / 256, pitch)
        start = end
