"""The client's half of exactly-once: number each intent, and keep it until it is answered."""

from collections.abc import Callable

from shared.protocol.limits import MAX_UNANSWERED
from shared.protocol.registry import NumberedIntent


class Unanswered:
    """Lasts as long as one login, through resumes."""

    def __init__(self) -> None:
        self._intents: dict[int, NumberedIntent] = {}
        self._next_seq = 1

    def __len__(self) -> int:
        return len(self._intents)

    @property
    def is_full(self) -> bool:
        oldest = next(iter(self._intents), self._next_seq)
        return self._next_seq - oldest >= MAX_UNANSWERED

    def add(self, numbered: Callable[[int], NumberedIntent]) -> NumberedIntent:
        """Make the next intent from its number. Only while not `is_full`."""
        intent = self._intents[self._next_seq] = numbered(self._next_seq)
        self._next_seq += 1
        return intent

    def settle(self, seq: int) -> NumberedIntent | None:
        """The intent that an answer is for, or None if it has been answered before."""
        return self._intents.pop(seq, None)

    def to_resend(self, from_seq: int = 0) -> list[NumberedIntent]:
        """All of them on `entered`; those from `seq` on upon `resend`."""
        return [intent for seq, intent in self._intents.items() if seq >= from_seq]
