"""Turns a tick's payloads and their audiences into one frame for each client."""

import numpy as np
from numpy.typing import NDArray

from shared.kernels import kernel
from shared.link import Deliveries, DeliveryArrays
from shared.protocol.codec import MOVERS_PREFIX

_PREFIX = np.frombuffer(MOVERS_PREFIX, np.uint8)

Frames = tuple[memoryview, list[list[int]]]
"""All frames back to back; and for each: its slot, its start, where its `movers` message begins, and its end."""


def assemble(messages: Deliveries, movers: Deliveries) -> Frames:
    data, bounds = _assemble(messages.arrays(), movers.arrays(), _PREFIX)
    return data.data, bounds.tolist()


@kernel
def _sizes_by_slot(deliveries: DeliveryArrays, slots: int) -> NDArray[np.int64]:
    _, sizes, counts, audience = deliveries
    totals = np.zeros(slots, np.int64)
    heard = 0
    for n in range(len(sizes)):
        for k in range(heard, heard + counts[n]):
            totals[audience[k]] += sizes[n]
        heard += counts[n]
    return totals


@kernel
def _copy_out(deliveries: DeliveryArrays, cursors: NDArray[np.int64], frames: NDArray[np.uint8]) -> None:
    data, sizes, counts, audience = deliveries
    read = heard = 0
    for n in range(len(sizes)):
        payload = data[read : read + sizes[n]]
        for k in range(heard, heard + counts[n]):
            target = frames[cursors[audience[k]] :]
            for byte in range(len(payload)):  # a loop is several times faster than numba's slice assignment
                target[byte] = payload[byte]
            cursors[audience[k]] += len(payload)
        read, heard = read + sizes[n], heard + counts[n]


@kernel
def _assemble(
    messages: DeliveryArrays, movers: DeliveryArrays, prefix: NDArray[np.uint8]
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    slots = 1 + max(messages[3].max() if len(messages[3]) else 0, movers[3].max() if len(movers[3]) else 0)
    message_bytes, mover_bytes = _sizes_by_slot(messages, slots), _sizes_by_slot(movers, slots)
    header = len(prefix) + 4
    frames = np.empty(message_bytes.sum() + mover_bytes.sum() + header * np.count_nonzero(mover_bytes), np.uint8)
    bounds = np.empty((np.count_nonzero(message_bytes + mover_bytes), 4), np.int64)
    message_cursors, mover_cursors = np.zeros(slots, np.int64), np.zeros(slots, np.int64)
    start = found = 0
    for slot in range(slots):
        end = split = start + message_bytes[slot]
        if mover_bytes[slot]:
            for k in range(len(prefix)):
                frames[split + k] = prefix[k]
            for k in range(4):
                frames[split + len(prefix) + k] = mover_bytes[slot] >> 24 - 8 * k & 255
            end += header + mover_bytes[slot]
        if end > start:
            message_cursors[slot], mover_cursors[slot] = start, split + header
            bounds[found, 0], bounds[found, 1], bounds[found, 2], bounds[found, 3] = slot, start, split, end
            start, found = end, found + 1
    _copy_out(messages, message_cursors, frames)
    _copy_out(movers, mover_cursors, frames)
    return frames, bounds
