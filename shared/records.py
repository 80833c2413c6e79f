"""What a world's simulation reads from the store, and what it hands over to be committed."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from shared.cells import Cell, Inventory
from shared.geometry import Spot
from shared.protocol.reasons import Reason

Role = Literal["player", "priority", "admin"]


class Place(NamedTuple):
    """Where a player is. With no x and z they arrive on the first pad; with no y, on the surface."""

    world: str
    x: float | None = None
    y: float | None = None
    z: float | None = None
    yaw: float = 0.0
    pitch: float = 0.0

    @classmethod
    def arriving(cls, world: str, at: tuple[int, int] | None) -> "Place":
        return cls(world) if at is None else cls(world, at[0] + 0.5, None, at[1] + 0.5)


class Holdings(NamedTuple):
    """What a player's numbered intents have left them with, and how the latest of those ended."""

    inventory: Inventory
    login: int
    """The login that `seq` counts in."""
    seq: int
    refusals: dict[int, Reason]
    """Among the last `MAX_UNANSWERED` intents. The others among those were accepted."""


class Progress(NamedTuple):
    knowledge: int = 0
    scanned: tuple[str, ...] = ()
    blueprints: tuple[str, ...] = ()


class PlayerSave(NamedTuple):
    player: int
    place: Place
    present: bool
    """False once they have left, when the place is known to be their last."""
    holdings: Holdings | None
    """None where only the place has changed."""
    progress: Progress | None = None
    """None where it has not."""


class PlayerRow(NamedTuple):
    name: str
    login: int
    ticket: int
    """Of the player's newest connection."""
    place: Place
    present: bool
    holdings: Holdings
    age_s: float
    """Since it was saved."""
    idle_s: float = 0.0
    """Since its last numbered intent was."""
    role: str = "player"
    progress: Progress = Progress()
    muted_s: float = 0.0
    """From now."""


class Change(NamedTuple):
    """One edit of one cell."""

    spot: Spot
    before: Cell
    after: Cell
    generated: bool
    """`after` is what the generator puts there, so the cell needs no delta."""
    player: int | None
    was_generated: bool = False
    """The same of `before`, for a rollback."""


class ItemChange(NamedTuple):
    """A change of how many of an item a player has."""

    player: int
    item: str
    amount: int
    """Negative for a loss."""
    intent: str


class Landmark(NamedTuple):
    """A base or a beacon."""

    kind: str
    block: int
    owner: int
    owner_name: str
    label: str


class Delta(NamedTuple):
    section: int
    cell_index: int
    cell: Cell


@dataclass(slots=True)
class Batch:
    """All that one commit writes."""

    changes: list[Change] = field(default_factory=list)
    players: list[PlayerSave] = field(default_factory=list)
    stats: dict[str, float] | None = None
    closing: bool = False
    items: list[ItemChange] = field(default_factory=list)
    containers: dict[Spot, Inventory] = field(default_factory=dict)
    landmarks: dict[Spot, Landmark | None] = field(default_factory=dict)


class Claim(NamedTuple):
    world: str
    epoch: int
    id: str
    """Random, and known only to those who can read the database: gateways prove on the link that they know it."""
