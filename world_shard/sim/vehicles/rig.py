"""One rig, its type, and a player's seat in it. Where it is and how it moves are in the motor pool's array."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from shared.cells import Inventory
from shared.geometry import Point
from shared.packs.hit_boxes import Box
from shared.packs.keys import Values
from shared.packs.vehicles import Vehicle
from shared.protocol.reasons import Reason
from shared.protocol.rigs import Steer

NEVER = -(2**31)
"""As a tick."""
AT_REST = Steer(0, 0)
MOST_BOXES = 256
FURTHEST_BLOCKS, FURTHEST_POINT_BLOCKS = 64.0, 256.0
"""From its origin, along each axis: to a seat or a rack, and to any other point."""


class Blame(NamedTuple):
    """The player behind a shot or a blast. They may have left since."""

    player: int
    name: str


class Blast(NamedTuple):
    at: Point
    size: float
    block_size: float
    blame: Blame


def near_origin(at: Point, blocks: float = FURTHEST_POINT_BLOCKS) -> Point:
    x, y, z = (min(max(part, -blocks), blocks) for part in at)
    return x, y, z


class RigType:
    def __init__(self, vehicle: Vehicle, boxes: Sequence[Box], row: int) -> None:
        self.vehicle, self.boxes = vehicle, boxes[:MOST_BOXES]
        self.values: Values = vehicle.values
        self.row = row
        """Of its chassis."""
        self.reach = max(math.hypot(*box.at) + math.hypot(box.width, box.height, box.width) / 2 for box in self.boxes)
        """No point of a box is further from its origin."""
        self.pivot = near_origin(self.values["turretposition"], FURTHEST_BLOCKS)
        """Of its turret."""
        self.seats = [
            (*near_origin(seat.figures["at"], FURTHEST_BLOCKS), seat.figures["on_turret"], *self.pivot)
            for seat in vehicle.seats
        ]
        """As `place_entities` takes them."""
        self.part_keys = {part.key for part in vehicle.parts}
        seen = Counter[str]()
        self.magazines: list[str] = []
        """For each battery, the key that its rounds are stored under. It outlasts a change of their order."""
        for battery in vehicle.batteries:
            self.magazines.append(f"{battery.weapon}/{seen[battery.weapon]}")
            seen[battery.weapon] += 1

    def is_fit_exit(self, local: Point) -> bool:
        """A pack may put a door or a hook anywhere, so one that is far from the hull is not used."""
        return math.hypot(*local) < 2 * self.reach + 8


@dataclass(slots=True, eq=False)
class Rig:
    id: int
    """Within its world, for good."""
    model: str
    owner: Blame
    health: int
    type: RigType | None = None
    """None while it is inert."""
    slot: int = 0
    row: int = 0
    """Of its entity, and of its motion."""
    paint: int = 0
    is_locked: bool = True
    cargo: Inventory = ()
    rounds: dict[str, int] = field(default_factory=dict)
    """By the keys in `RigType.magazines`, with those that are loaded."""
    cans: int = 0
    """Fuel that has yet to flow into the tank."""
    switches: set[str] = field(default_factory=set)
    booked: dict[int, int] = field(default_factory=dict)
    """By seat, the id of the player whose it is. They may be away."""
    seated: dict[int, "Seating"] = field(default_factory=dict)
    """By seat, those of them who are here."""
    carrier: "Rig | None" = None
    rack: int | None = None
    """None on a chain."""
    loads: list["Rig"] = field(default_factory=list)
    wreck_ticks: int = 0
    """Since its health came to 0."""
    hit_tick: int = NEVER
    blast_tick: int = NEVER
    bump_tick: int = NEVER
    """When it was last hit, hit by an explosion, and run into something."""
    wrecker: Blame | None = None
    """Whose its explosions are, if not its owner's."""
    is_crashed: bool = False
    """Its fuel has blown up."""
    burning_ticks: int = 0
    home: Point | None = None
    """Where the operator of a drone stands."""
    trouble: Reason | None = None
    """Why its controls do nothing."""
    unready_tick: int = NEVER
    """Until when its canopy or its wings are still moving."""
    drop_tick: int | None = None
    """When the next of its troops goes, while they are being dropped."""

    @property
    def bearer(self) -> "Rig":
        """The one whose main box meets the terrain for it."""
        return self if self.carrier is None or self.rack is None else self.carrier

    @property
    def is_working(self) -> bool:
        return self.type is not None and self.health > 0


@dataclass(slots=True, eq=False)
class Seating:
    player_slot: int
    rig: Rig
    seat: int
    home: Point | None = None
    """Where the operator of a drone stands."""
    is_gunner: bool = False
    steer: Steer = AT_REST
    """What holds in this tick."""
    steer_tick: int = NEVER
    queue: deque[Steer] = field(default_factory=lambda: deque(maxlen=4))


@dataclass(slots=True, eq=False)
class Descent:
    """Of a player who has left a rig in the air."""

    how: str
    velocity: Point
    rope_from: Point | None = None
    ticks: int = 0
    spool: float = 0.07
    steer: Steer = AT_REST
