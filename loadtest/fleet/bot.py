"""One bot of the fleet: a client whose intents are timed, and entered in its ledger once accepted."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

from loadtest.client.client import Client
from loadtest.client.numbered import OnAnswer
from loadtest.fleet.figures import Figures
from loadtest.fleet.ledger import Ledger
from shared.geometry import Spot
from shared.protocol.intents import Activate, Attack, Craft, Loot, Mine, Place, Stow, Travel
from shared.protocol.reasons import Reason
from shared.protocol.registry import NumberedIntent
from shared.protocol.social import Post
from shared.protocol.space import Fire, Jump, Land, Launch, Tow

_DEEDS = Activate, Attack, Craft, Fire, Jump, Land, Launch, Loot, Post, Stow, Tow


class Bot:
    def __init__(self, index: int, client: Client, figures: Figures, ledger: Ledger) -> None:
        """client: one that has just entered."""
        self.index, self.client, self.session, self.figures = index, client, client.session, figures
        self.ledger = ledger
        self.asked_s: list[float] = []
        """When each intent that has no answer yet was submitted, oldest first."""
        self.promised: Counter[int] = Counter()
        """By slot: the items that unanswered intents will use up."""
        self.is_current = False
        """It was still playing after the run, and had been sent every edit of it."""
        self.edits_at_end = 0
        """How many edits it had been sent by then. Any more are somebody else's."""
        self._departed_s: float | None = None
        self.session.numbered.witness = self._on_submit

    def mine(self, spot: Spot, slot: int) -> None:
        world = self.session.world
        self.session.submit(lambda seq: Mine(seq, world, *spot, slot))

    def place(self, spot: Spot, slot: int) -> None:
        world = self.session.world
        self.session.submit(lambda seq: Place(seq, world, *spot, slot))

    def travel(self, to_world: str, at: tuple[int, int]) -> None:
        world = self.session.world
        self.session.submit(lambda seq: Travel(seq, world, to_world, at))

    def note_arrival(self) -> None:
        """Count the transfer, if one has ended since the last call."""
        if self._departed_s is not None and self.session.entered_s >= self._departed_s:
            self.figures.transfers += 1
            self.figures.transfer_s.add(self.session.entered_s - self._departed_s)
            self._departed_s = None

    @property
    def is_settled(self) -> bool:
        return self.session.in_world and self.session.journey is None and not self.asked_s

    def note_deed(self, deed: str) -> None:
        self.figures.deeds[deed] = self.figures.deeds.get(deed, 0) + 1

    def _on_submit(self, intent: NumberedIntent) -> OnAnswer:
        if self._departed_s is not None and self.session.journey is None:
            self.note_arrival()
        self.asked_s.append(asked_s := time.monotonic())
        if type(intent) is Place:
            self.promised[intent.slot] += 1
        return partial(self._on_answer, intent, asked_s, self.ledger.entry_for(intent))

    def _on_answer(
        self, intent: NumberedIntent, asked_s: float, enter: Callable[[], None], refusal: Reason | None
    ) -> None:
        figures = self.figures
        self.asked_s.remove(asked_s)
        figures.answer_s.add(time.monotonic() - asked_s)
        if type(intent) is Place:
            self.promised[intent.slot] -= 1
        if refusal is not None:
            figures.refusals[str(refusal)] = figures.refusals.get(refusal, 0) + 1
            if type(intent) is Loot and refusal == Reason.NOTHING_THERE:
                self.note_deed("outrun")
            return
        enter()
        if type(intent) in _DEEDS:
            self.note_deed(intent.NAME)
        if type(intent) in (Travel, Launch, Land, Jump):
            self._departed_s = asked_s
        figures.edits += type(intent) in (Mine, Place)
