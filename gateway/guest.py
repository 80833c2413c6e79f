"""A logged-in player as a gateway knows them."""

import time
from dataclasses import dataclass

from gateway.connection import Connection
from shared.protocol import state
from shared.protocol.intents import Hello
from shared.protocol.reasons import Reason
from shared.store.accounts import Login
from shared.store.standing import Standing


@dataclass(slots=True, eq=False)
class Guest:
    connection: Connection
    login: Login
    radius: int
    terrain: str
    world: str
    """Where they are, or are on their way to."""
    visit: int = 0
    handle: int = 0
    """The shard's name for this visit; 0 between visits."""
    sent_seq: int = 0
    """The highest intent passed on in this visit."""
    crash_seq: int = 0
    """`sent_seq` of the last visit that ended in a crash."""
    doubt_seq: int = 0
    said_s: float = float("-inf")
    muted_until_s: float = float("-inf")
    is_admin: bool = False
    told: state.Waiting | None = None

    @classmethod
    def greeted(cls, connection: Connection, hello: Hello, login: Login) -> "Guest":
        return cls(connection, login, hello.radius, hello.terrain, login.world)

    @property
    def key(self) -> tuple[int, int]:
        return self.login.player, self.login.ticket

    def take_standing(self, standing: Standing) -> None:
        self.muted_until_s, self.is_admin = time.monotonic() + standing.muted_s, standing.role == "admin"

    def tell_waiting(self, reason: Reason) -> None:
        """Once for each reason."""
        if (waiting := state.Waiting(self.world, reason)) != self.told:
            self.told = waiting
            self.connection.send(waiting)

    def end_visit(self, crashed: bool) -> None:
        if crashed and self.sent_seq:
            # If any intent this early is still unanswered, it was in flight at two crashes, and may be their cause.
            self.doubt_seq = max(self.doubt_seq, min(self.crash_seq, self.sent_seq))
            self.crash_seq = self.sent_seq
        self.handle = self.sent_seq = 0
        self.connection.is_ticked = False
