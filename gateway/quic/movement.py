"""Deals one client's frames out to its stream and to datagrams, so that loss and reordering cannot falsify its view."""

from collections.abc import Iterable, Iterator

import msgpack

from shared.protocol import codec, rigs, state
from shared.protocol.movers import GROUP, RECORD
from shared.protocol.quic import HEADER, record

SWEEP_S = 0.4
"""Longer than the time between two records of a far mover."""
DATAGRAM_BYTES = 1_100
_MOVERS_HEADER = len(codec.MOVERS_PREFIX) + 4
_ROOM = DATAGRAM_BYTES - HEADER.size - 2 * _MOVERS_HEADER
_COLUMN_BYTES = 4
_POSE = 1 << 16
_PLACING = frozenset({state.Appear.TAG, state.Vanish.TAG, rigs.Rig.TAG})
"""These start with an entity, and outdate all that was said of its place."""

Places = dict[int, tuple[bytes, bytes]]
"""By entity, the column and record of a mover; by `_POSE` + entity, no column and a pose."""


class Movement:
    def __init__(self) -> None:
        self._number = self._streamed = self._streamed_at_sweep = 0
        self._after = 0
        """Every datagram follows this many records of the stream."""
        self._placed: dict[int, int] = {}
        """By entity, the record of the stream that has placed it of late."""
        self._moving: Places = {}
        self._pausing: Places = {}
        """Sent in datagrams alone: since the last sweep, and between it and the one before."""

    def deal(self, messages: bytes, movers: bytes) -> tuple[bytes, list[bytes]]:
        """What is for the stream, and the datagrams. Any of those may be left unsent."""
        places: Places = {}
        streamed = self._sift(messages, places) if messages else b""
        _read_movers(movers, places)
        self._moving |= places
        # Apart, so that one lost `appear` does not hold up everybody else's movement.
        new = {key: places.pop(key) for entity in self._placed for key in (entity, _POSE + entity) if key in places}
        after_new = max((self._placed[key % _POSE] for key in new), default=0)
        datagrams = [
            record(frame, self._next_number(), after)
            for some, after in ((places, self._after), (new, after_new))
            for frame in _frames(some.values())
        ]
        return streamed, datagrams

    def sweep(self) -> bytes:
        """For the stream: the last place of each that has come to rest, as its datagram may have been lost."""
        for entity, placed in list(self._placed.items()):
            if placed <= self._streamed_at_sweep:
                self._after = max(self._after, placed)
                del self._placed[entity]
        resting = {key: place for key, place in self._pausing.items() if key not in self._moving}
        self._pausing, self._moving, self._streamed_at_sweep = self._moving, {}, self._streamed
        if not resting:
            return b""
        self._streamed += 1
        self._placed |= {key % _POSE: self._streamed for key in resting}
        return record(b"".join(_frames(resting.values())), self._next_number())

    def _next_number(self) -> int:
        self._number += 1
        return self._number

    def _sift(self, messages: bytes, places: Places) -> bytes:
        """Take the poses out, and give the rest as a record."""
        unpacker = msgpack.Unpacker(use_list=False, read_size=len(messages))
        unpacker.feed(messages)
        kept, kept_from, start, is_placing = [], 0, 0, False
        for tag in unpacker:
            if tag in _PLACING:
                entity, is_placing = unpacker.unpack()[0], True
                self._placed[entity] = self._streamed + 1
                for known in (places, self._moving, self._pausing):
                    known.pop(_POSE + entity, None)
                    if tag != rigs.Rig.TAG:
                        known.pop(entity, None)
            elif tag == rigs.Poses.TAG:
                data = unpacker.unpack()[0]
                for at in range(0, len(data), rigs.POSE.size):
                    places[_POSE + (data[at] | data[at + 1] << 8)] = b"", data[at : at + rigs.POSE.size]
                kept.append(messages[kept_from:start])
                kept_from = unpacker.tell()
            else:
                unpacker.skip()
                if tag == state.Entered.TAG:
                    self._after, is_placing = self._streamed + 1, True
                    for outdated in (places, self._moving, self._pausing, self._placed):
                        outdated.clear()
            start = unpacker.tell()
        if not (frame := b"".join([*kept, messages[kept_from:]])):
            return b""
        self._streamed += 1
        return record(frame, self._next_number() if is_placing else 0)


def _read_movers(message: bytes, places: Places) -> None:
    end = _MOVERS_HEADER
    while end < len(message):
        column, start = message[end : end + _COLUMN_BYTES], end + GROUP.size
        end = start + GROUP.unpack_from(message, end)[2] * RECORD.size
        for at in range(start, end, RECORD.size):
            places[message[at] | message[at + 1] << 8] = column, message[at : at + RECORD.size]


def _frames(places: Iterable[tuple[bytes, bytes]]) -> Iterator[bytes]:
    """Each fits in a datagram."""
    columns: dict[bytes, list[bytes]] = {}
    size = 0
    for column, data in places:
        if size + GROUP.size + len(data) > _ROOM:
            yield _frame(columns)
            columns, size = {}, 0
        if column not in columns:
            columns[column] = []
            size += GROUP.size
        columns[column].append(data)
        size += len(data)
    if columns:
        yield _frame(columns)


def _frame(columns: dict[bytes, list[bytes]]) -> bytes:
    frame = codec.encode(rigs.Poses(b"".join(poses))) if (poses := columns.pop(b"", None)) else b""
    if data := b"".join(key + len(each).to_bytes(2, "little") + b"".join(each) for key, each in columns.items()):
        frame += codec.MOVERS_PREFIX + len(data).to_bytes(4) + data
    return frame
