"""What a world's simulation reads from the store, and what it hands over to be committed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from shared.cells import Cell, Inventory, Stack
from shared.geometry import Point, Spot
from shared.letters import Errand, Goal, Tie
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


class Address(NamedTuple):
    world: str
    spot: Spot


class Vehicle(NamedTuple):
    world: str
    item: str
    at: Point
    hull: float
    fuel: float
    riding: bool = False


class Job(NamedTuple):
    """A posting or a contract that a player has taken."""

    key: str
    poster: str
    title: str
    text: str
    objectives: tuple[Goal, ...]
    rewards: tuple[Stack, ...]
    counted: tuple[int, ...]
    posting: int | None = None
    board: Address | None = None


ShipEdit = tuple[int, int, int, int, int, int, int, int]
"""The x, y and z from a ship's place, and the fields of a cell."""


class Vessel(NamedTuple):
    """One of a player's ships."""

    model: str = ""
    """Empty for the preset's."""
    modules: tuple[str, ...] | None = None
    """None for those of its type."""
    edits: tuple[ShipEdit, ...] = ()
    damage: float = 0.0
    drain: float = 0.0
    """What its hull and its shield have lost."""
    is_wrecked: bool = False
    hold: Inventory = ()
    """Only while it is not in use."""


class Progress(NamedTuple):
    """All that a player has but their inventory, place and vitals."""

    knowledge: int = 0
    scanned: tuple[str, ...] = ()
    blueprints: tuple[str, ...] = ()
    hold: Inventory = ()
    berth: Address | None = None
    """Where their ship last stood."""
    bunk: Address | None = None
    """Where they wake. With no world it is the bunk of their ship."""
    missions: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """The accepted ones, with what is mined of each objective."""
    missions_done: tuple[str, ...] = ()
    standing: tuple[tuple[str, int], ...] = ()
    """By world and settlement."""
    tamed: tuple[str, ...] = ()
    companions: tuple[str, ...] = ()
    """By species, each of which lives on one world."""
    vehicles: tuple[Vehicle, ...] = ()
    powers: tuple[str, ...] = ()
    """The cheats that they have switched on."""
    jobs: tuple[Job, ...] = ()
    contracts_taken: tuple[int, ...] = ()
    """From each place on a board. The next offer there is drawn from it."""
    ship: Vessel = Vessel()
    hangar: tuple[Vessel, ...] = ()
    helm: bool = False
    """They are flying their ship, or are on their way to a world in it."""
    visited: tuple[tuple[str, Spot | None], ...] = ()
    """Worlds, the latest last, each with where their ship last stood there."""
    tallies: tuple[tuple[str, int], ...] = ()
    """Of the tutorial and the stories."""
    is_carried: bool = False
    """They sit in a rig, or are on their way down from one."""

    def tally(self, key: str) -> int:
        return next((count for known, count in self.tallies if known == key), 0)

    def with_tally(self, key: str, count: int) -> "Progress":
        return self._replace(tallies=tuple((dict(self.tallies) | {key: count}).items()))

    def with_ship(self, **changes: Any) -> "Progress":
        return self._replace(ship=self.ship._replace(**changes))

    def with_visit(self, world: str, berth: Spot | None = None) -> "Progress":
        visited = dict(self.visited)
        earlier = visited.pop(world, None)
        visited[world] = berth or earlier
        return self if tuple(visited.items()) == self.visited else self._replace(visited=tuple(visited.items()))

    def vehicle_on(self, world: str) -> Vehicle | None:
        return next((vehicle for vehicle in self.vehicles if vehicle.world == world), None)


Vitals = tuple[float, ...]
"""Health, oxygen, hunger and energy; or empty, if all are full."""


class Edicts(NamedTuple):
    """What a world hears from the rest of the galaxy while it runs."""

    rules: Mapping[str, bool | float | str]
    admins: frozenset[int]
    clock_s: float
    """The galaxy's age."""
    marks: Mapping[str, int] = {}
    """What has been done in the stories."""
    generation: int = 0
    """Of the packs."""
    grants: Mapping[int, frozenset[str]] = {}
    """Permissions, by player."""


class Cheat(NamedTuple):
    """A command, for the audit log."""

    command: str
    line: str
    about: list[str]
    """The folded names of those whom it concerns."""


class PlayerSave(NamedTuple):
    player: int
    place: Place
    present: bool
    """False once they have left, when the place is known to be their last."""
    holdings: Holdings | None
    """None where only the place has changed."""
    progress: Progress | None = None
    """None where it has not."""
    vitals: Vitals = ()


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
    vitals: Vitals = ()
    ties: tuple[Tie, ...] = ()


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
    """A base, a beacon, a beam pad, a capsule or a claimed factory."""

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
    notes: dict[str, Any] = field(default_factory=dict)
    """None deletes one."""
    cheats: list[Cheat] = field(default_factory=list)
    letters: list[tuple[int, int]] = field(default_factory=list)
    """Those that have been delivered, each as its player and its id."""
    errands: list[Errand] = field(default_factory=list)


class Claim(NamedTuple):
    world: str
    epoch: int
    id: str
    """Random, and known only to those who can read the database: gateways prove on the link that they know it."""
