"""Queues a client's intents, and lets them out within the gateway's allowance."""

from collections import deque

from shared.protocol import codec, limits
from shared.protocol.intents import Complain, Escape, Move, Who
from shared.protocol.registry import Intent, WorldIntent

# Under the gateway's own figures: it refills only once a second, and a stall can bunch messages up on the way.
_PER_S, _BURST = 0.9 * limits.MESSAGES_PER_S, limits.MESSAGE_BURST / 2
_COSTS: dict[type[Intent], int] = {Who: limits.WHO_COST, Escape: limits.ESCAPE_COST, Complain: limits.COMPLAIN_COST}


class Outgoing:
    def __init__(self) -> None:
        self.queue: deque[Intent] = deque()
        self._allowance = _BURST
        self._refilled_s = 0.0

    def add(self, intent: Intent) -> None:
        if self._allowance <= 0 and type(intent) is Move and self.queue and type(self.queue[-1]) is Move:
            self.queue.pop()
        self.queue.append(intent)

    def drop_world_intents(self) -> None:
        """They were meant for a visit that is over."""
        self.queue = deque(intent for intent in self.queue if not isinstance(intent, WorldIntent))

    def take(self, now_s: float) -> list[bytes]:
        """The frames that may be sent now, in order."""
        allowance = min(self._allowance + (now_s - self._refilled_s) * _PER_S, _BURST)
        frames = []
        while self.queue and allowance > 0:
            intent = self.queue.popleft()
            frames.append(frame := codec.encode(intent))
            allowance -= 1 + len(frame) // limits.MESSAGE_UNIT_BYTES + _COSTS.get(type(intent), 0)
        self._allowance, self._refilled_s = allowance, now_s
        return frames

    @property
    def due_s(self) -> float:
        """When the next of the queue may go."""
        return self._refilled_s + (1 - self._allowance) / _PER_S
