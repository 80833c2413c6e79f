"""A far host behind a path that delays and drops IP packets, so that TCP loses them as UDP does. It needs no netem."""

import fcntl
import os
import random
import select
import struct
import threading
import time
from collections import deque
from contextlib import suppress

from loadtest.chaos.network import FAR, NEAR, hold_namespace, ip

TUN = "/dev/net/tun"
_TUNSETIFF, _TUN_WITHOUT_PACKET_INFO = 0x400454CA, 0x1001
_IDLE_S = 0.1


def _open_tun(name: str) -> int:
    device = os.open(TUN, os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(device, _TUNSETIFF, struct.pack("16sH22x", name.encode(), _TUN_WITHOUT_PACKET_INFO))
    ip("link", "set", name, "txqueuelen", "10000")  # or a burst would lose more than was asked for
    return device


class LossyHost:
    """A second namespace at FAR, joined to this one at NEAR. Make it only inside `in_namespace`."""

    def __init__(self, round_trip_s: float, seed: int) -> None:
        self.loss = 0.0
        """The share of packets that is dropped, each way."""
        self.packets = self.dropped = 0
        self._delay_s, self._random = round_trip_s / 2, random.Random(seed)
        near, far = _open_tun("near"), _open_tun("far")
        self._other_end = {near: far, far: near}
        self._holder, self.prefix = hold_namespace()
        ip("link", "set", "far", "netns", str(self._holder.pid))
        for name, address, on in (("near", NEAR, None), ("far", FAR, self.prefix)):
            ip("address", "add", f"{address}/30", "dev", name, on=on)
            ip("link", "set", name, "up", on=on)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._relay, daemon=True)
        self._thread.start()

    def _relay(self) -> None:
        under_way: deque[tuple[float, int, bytes]] = deque()
        while not self._closed.is_set():
            wait_s = max(under_way[0][0] - time.monotonic(), 0) if under_way else _IDLE_S
            for device in select.select(list(self._other_end), [], [], wait_s)[0]:
                with suppress(BlockingIOError):
                    packet = os.read(device, 1 << 16)
                    self.packets += 1
                    if self._random.random() < self.loss:
                        self.dropped += 1
                    else:
                        under_way.append((time.monotonic() + self._delay_s, self._other_end[device], packet))
            while under_way and under_way[0][0] <= time.monotonic():
                os.write(*under_way.popleft()[1:])

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        for device in self._other_end:
            os.close(device)
        self._holder.kill()
        self._holder.wait()
