"""Cuts a tick's deliveries down to what the players of one gateway get."""

import numpy as np
from numpy.typing import NDArray

from shared.kernels import kernel
from shared.link import Deliveries, DeliveryArrays


def share_of(deliveries: Deliveries, gateway_by_slot: NDArray[np.int64], gateway: int) -> Deliveries:
    if not deliveries.audience:
        return Deliveries()
    return Deliveries(*(part.tobytes() for part in _share_of(deliveries.arrays(), gateway_by_slot, gateway)))


@kernel
def _share_of(whole: DeliveryArrays, gateway_by_slot: NDArray[np.int64], gateway: int) -> DeliveryArrays:
    data, sizes, counts, audience = whole
    kept_data, kept_audience = np.empty(len(data), np.uint8), np.empty(len(audience), np.uint16)
    kept_sizes, kept_counts = np.empty(len(sizes), np.uint32), np.empty(len(sizes), np.uint32)
    read = heard = payloads = written = listed = 0
    for n in range(len(sizes)):
        start = listed
        for slot in audience[heard : heard + counts[n]]:
            if gateway_by_slot[slot] == gateway:
                kept_audience[listed] = slot
                listed += 1
        if listed > start:
            kept_data[written : written + sizes[n]] = data[read : read + sizes[n]]
            kept_sizes[payloads], kept_counts[payloads] = sizes[n], listed - start
            payloads, written = payloads + 1, written + sizes[n]
        read, heard = read + sizes[n], heard + counts[n]
    return kept_data[:written], kept_sizes[:payloads], kept_counts[:payloads], kept_audience[:listed]
