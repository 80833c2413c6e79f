"""Keeps track of a world's one enquiry to the store, for mail and for postings."""

from collections.abc import Iterable

from shared.letters import Enquiry, Posting
from world_shard.sim.player import Player


class PostOffice:
    def __init__(self) -> None:
        self.is_due = False
        """There is cause to ask before the usual time."""
        self.addressees: dict[int, Player] | None = None
        """Those of the enquiry that is out, if one is."""
        self.postings: dict[int, Posting | None] = {}
        """Those that came in this tick, with None for the closed. None is kept, so none can be stale."""
        self._wanted: set[int] = set()
        self._asked: list[int] = []

    def want(self, posting: int) -> None:
        if posting not in self._asked:
            self._wanted.add(posting)
            self.is_due = True

    def ask(self, players: Iterable[Player]) -> Enquiry:
        self.addressees = {player.id: player for player in players}
        self._asked, self._wanted, self.is_due = sorted(self._wanted), set(), False
        return Enquiry(list(self.addressees), self._asked)

    def hear(self, found: dict[int, Posting]) -> dict[int, Player]:
        """Returns whom it was asked for."""
        assert self.addressees is not None
        addressees, self.addressees = self.addressees, None
        self.postings, self._asked = {posting: found.get(posting) for posting in self._asked}, []
        return addressees
