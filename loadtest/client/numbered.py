"""Carries numbered intents to their answers: a backlog beyond the 64 in flight, and resends when they are due."""

from collections import deque
from collections.abc import Callable

from shared.protocol.reasons import Reason
from shared.protocol.registry import NumberedIntent
from shared.protocol.unanswered import Unanswered

Make = Callable[[int], NumberedIntent]
"""Builds an intent from its `seq`."""
OnAnswer = Callable[[Reason | None], None]


class Numbered:
    """Lasts as long as one login."""

    def __init__(self) -> None:
        self._unanswered = Unanswered()
        self._backlog: deque[tuple[Make, OnAnswer]] = deque()
        self._listeners: dict[int, tuple[OnAnswer, ...]] = {}
        self._early: dict[int, Reason | None] = {}
        """Answers that have overtaken one which was lost with its shard."""
        self._unsent_seq: int | None = None
        """All from this one on are still to be sent, or to be sent again."""
        self.due_s: float | None = None
        """When `take` will have something; None if it has nothing."""
        self.witness: Callable[[NumberedIntent], OnAnswer] | None = None
        """Is shown each intent as it gets its number, and is the first to hear its answer."""

    def __len__(self) -> int:
        return len(self._unanswered) + len(self._backlog)

    def awaits(self, seq: int) -> bool:
        return seq in self._listeners and seq not in self._early

    def submit(self, make: Make, on_answer: OnAnswer) -> list[NumberedIntent]:
        """Returns the intents that got their number by this."""
        self._backlog.append((make, on_answer))
        return self.number_backlog()

    def number_backlog(self) -> list[NumberedIntent]:
        numbered = []
        while self._backlog and not self._unanswered.is_full:
            make, on_answer = self._backlog.popleft()
            numbered.append(intent := self._unanswered.add(make))
            self._listeners[intent.seq] = (on_answer,) if self.witness is None else (self.witness(intent), on_answer)
            if self._unsent_seq is None:
                self._unsent_seq, self.due_s = intent.seq, 0.0
        return numbered

    def settle(self, seq: int, refusal: Reason | None) -> None:
        """Listeners hear the answers in order."""
        if self._unanswered.settle(seq) is not None:
            self._early[seq] = refusal
        while self._early and (first := next(iter(self._listeners))) in self._early:
            refusal = self._early.pop(first)
            for listener in self._listeners.pop(first):
                listener(refusal)

    def resend(self, from_seq: int = 0, at_s: float = 0.0) -> None:
        """Newer intents wait too, since the server would only see a gap before them."""
        self._unsent_seq = from_seq if self._unsent_seq is None else min(from_seq, self._unsent_seq)
        self.due_s = at_s

    def take(self, now_s: float) -> list[NumberedIntent]:
        if self._unsent_seq is None or self.due_s is None or now_s < self.due_s:
            return []
        intents = self._unanswered.to_resend(self._unsent_seq)
        self._unsent_seq = self.due_s = None
        return intents
