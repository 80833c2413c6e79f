"""How frames travel over QUIC: as records, on one stream and in datagrams, which the receiver puts back in order."""

import heapq
import struct
from collections import deque
from collections.abc import Iterator

from shared.protocol.codec import ProtocolError
from shared.protocol.intents import Move, Ping, Pull, Report

ALPN = "starshard"
STREAM = 0
"""The client's first bidirectional one."""
PACKET_BYTES = 1_200
"""What every path must carry."""
IDLE_S = 15
HEADER = struct.Struct("<III")
"""The frame's size; its number, or 0 if it does not bear on movement; the records of the stream that it must follow."""
REPEATED_MOVES = 6
_HELD_RECORDS = 256
_OVERTAKEN_FREELY = Ping.TAG, Pull.TAG, Report.TAG


def record(frame: bytes, number: int = 0, after: int = 0) -> bytes:
    return HEADER.pack(len(frame), number, after) + frame


class Arrivals:
    """Gives one end's frames in an order in which they may be acted on. Movement that is outdated is left out."""

    def __init__(self, most_bytes: int, *, from_client: bool) -> None:
        self._most_bytes, self._from_client = most_bytes, from_client
        self._unread = bytearray()
        self._streamed = self._highest = 0
        self._held: list[tuple[int, int, bytes]] = []
        self.records = 0
        """All that have come, repeats included."""

    def from_stream(self, data: bytes) -> Iterator[bytes]:
        unread = self._unread
        unread += data
        while len(unread) >= HEADER.size:
            size, number, _ = HEADER.unpack_from(unread)
            if size > self._most_bytes:
                raise ProtocolError(f"a frame holds at most {self._most_bytes} bytes")
            if len(unread) < (end := HEADER.size + size):
                return
            frame = bytes(unread[HEADER.size : end])
            del unread[:end]
            self._streamed += 1
            self.records += 1
            if self._is_newest(number) or not (number and self._from_client):
                yield frame
            while self._held and self._held[0][0] <= self._streamed:
                _, number, frame = heapq.heappop(self._held)
                if self._is_newest(number):
                    yield frame

    def from_datagram(self, data: bytes) -> Iterator[bytes]:
        if not data:
            raise ProtocolError("a datagram holds whole records")
        end = 0
        while end < len(data):
            if (start := end + HEADER.size) > len(data):
                raise ProtocolError("a datagram holds whole records")
            size, number, after = HEADER.unpack_from(data, end)
            if (end := start + size) > len(data):
                raise ProtocolError("a datagram holds whole records")
            if self._from_client and not (size and data[start] == Move.TAG):
                raise ProtocolError("a datagram holds only moves")
            self.records += 1
            if after <= self._streamed:
                if self._is_newest(number):
                    yield data[start:end]
            elif len(self._held) < _HELD_RECORDS:
                heapq.heappush(self._held, (after, number, data[start:end]))

    def _is_newest(self, number: int) -> bool:
        if number <= self._highest:
            return False
        self._highest = number
        return True


class Departures:
    """Makes a client's records. A move goes out several times, as the server checks the way from each to the next."""

    def __init__(self) -> None:
        self._unsure: deque[bytes] = deque(maxlen=REPEATED_MOVES)
        self._moves = self._streamed = self._after = 0

    def datagram(self, move: bytes) -> bytes:
        self._moves += 1
        self._unsure.append(record(move, self._moves, self._after))
        return b"".join(self._unsure)

    def settle(self) -> bytes:
        """For the stream: the latest moves, which so far have gone only in datagrams."""
        data = b"".join(self._unsure)
        self._streamed += len(self._unsure)
        self._unsure.clear()
        return data

    def stream(self, frame: bytes) -> bytes:
        """Its reach is judged from the move before it, and the move after it may step into a cell that it clears."""
        data = self.settle() + record(frame)
        self._streamed += 1
        if frame[0] not in _OVERTAKEN_FREELY:
            self._after = self._streamed
        return data
