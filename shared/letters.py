"""What passes between worlds: the errands that a commit runs in galaxy-wide rows, and the mail that comes of them."""

from typing import Any, Literal, NamedTuple

from shared.cells import Stack

GoalKind = Literal["mine", "collect", "deliver", "travel"]


class Goal(NamedTuple):
    kind: GoalKind
    target: str
    """An item, or for `travel` a body."""
    amount: int


class Posting(NamedTuple):
    """It never changes. A player's holds its rewards in escrow; the galaxy's own pays them from nothing."""

    id: int
    poster: str
    """Empty for the galaxy's own."""
    title: str
    text: str
    objectives: tuple[Goal, ...]
    rewards: tuple[Stack, ...]


def posted_key(posting: int) -> str:
    return f"posted.{posting}"


class Errand(NamedTuple):
    """It runs in the commit that takes its items from the player, and whatever it cannot use is mailed back."""

    player: int
    kind: Literal["ask_ally", "end_ally", "post", "take", "drop", "finish", "withdraw", "mark"]
    detail: dict[str, Any]


class Letter(NamedTuple):
    id: int
    subject: str
    about: str
    posting: int | None = None
    stack: Stack | None = None


class Tie(NamedTuple):
    player: int
    name: str
    state: Literal["allied", "asked", "asking"]


class Enquiry(NamedTuple):
    players: list[int]
    postings: list[int]


class Tidings(NamedTuple):
    """The answer to an enquiry."""

    letters: dict[int, tuple[Letter, ...]]
    ties: dict[int, tuple[Tie, ...]]
    """Both by player, of those who have mail, and as of one moment."""
    postings: dict[int, Posting]
    """Those that are open."""
