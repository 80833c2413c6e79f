"""One bot of the fleet: a client whose intents are timed, and entered in its ledger once accepted."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from loadtest.client.client import Client
from loadtest.client.numbered import Make
from loadtest.fleet.ledger import Ledger
from shared.cells import Cell
from shared.geometry import Spot
from shared.protocol.intents import Mine, Place, Travel
from shared.protocol.reasons import Reason
from shared.protocol.state import BlockType


@dataclass
class Tally:
    """What all the bots of a run count together."""

    join_s: list[float] = field(default_factory=list)
    answer_s: list[float] = field(default_factory=list)
    transfer_s: list[float] = field(default_factory=list)
    edits: int = 0
    transfers: int = 0
    moves: int = 0
    walked_blocks: float = 0.0
    refusals: Counter[str] = field(default_factory=Counter)


class Bot:
    def __init__(self, index: int, client: Client, tally: Tally) -> None:
        """client: one that has just entered."""
        self.index, self.client, self.session, self.tally = index, client, client.session, tally
        self.ledger = Ledger(client.world, client.items)
        self.asked_s: list[float] = []
        """When each intent that has no answer yet was submitted, oldest first."""
        self.promised: Counter[int] = Counter()
        """By slot: the items that unanswered intents will use up."""
        self.is_current = False
        """It was still playing after the run, and had been sent every edit of it."""
        self._departed_s: float | None = None

    def mine(self, spot: Spot, block: BlockType, slot: int) -> None:
        """spot: wrapped."""
        world = self.session.world

        def accepted() -> None:
            self.ledger.mined(world, spot, block)
            self.tally.edits += 1

        self._submit(lambda seq: Mine(seq, world, *spot, slot), accepted)

    def place(self, spot: Spot, slot: int) -> None:
        """spot: wrapped. slot: holds a block."""
        world, stack = self.session.world, self.session.inventory[slot]
        assert stack is not None
        block = self.session.catalogue.items[stack.item].block
        assert block is not None

        def accepted() -> None:
            self.ledger.placed(world, spot, stack.item, Cell(block, stack.shape, 0, stack.tint, stack.glow))
            self.tally.edits += 1

        self.promised[slot] += 1
        self._submit(lambda seq: Place(seq, world, *spot, slot), accepted, slot)

    def travel(self, to_world: str, at: tuple[int, int]) -> None:
        world, departed_s = self.session.world, time.monotonic()

        def accepted() -> None:
            self.ledger.travelled(to_world)
            self._departed_s = departed_s

        self._submit(lambda seq: Travel(seq, world, to_world, at), accepted)

    def note_arrival(self) -> None:
        """Count the transfer, if one has ended since the last call."""
        if self._departed_s is not None and self.session.journey is None:
            self.tally.transfers += 1
            self.tally.transfer_s.append(self.session.entered_s - self._departed_s)
            self._departed_s = None

    @property
    def is_settled(self) -> bool:
        return self.session.in_world and self.session.journey is None and not self.asked_s

    def _submit(self, make: Make, accepted: Callable[[], None], slot: int | None = None) -> None:
        self.asked_s.append(asked_s := time.monotonic())
        self.session.submit(make, partial(self._on_answer, asked_s, accepted, slot))

    def _on_answer(
        self, asked_s: float, accepted: Callable[[], None], slot: int | None, refusal: Reason | None
    ) -> None:
        self.asked_s.remove(asked_s)
        self.tally.answer_s.append(time.monotonic() - asked_s)
        if slot is not None:
            self.promised[slot] -= 1
        if refusal is None:
            accepted()
        else:
            self.tally.refusals[str(refusal)] += 1
