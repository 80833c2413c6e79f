"""All of one world's state for weapons. None of it is stored."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shared.geometry import Point
from shared.packs.armoury import Armoury
from shared.packs.keys import Values
from world_shard.sim.arms.guns import Loadout, Post
from world_shard.sim.arms.layouts import BALLISTICS, BOX, BUILD, ROUND, TARGET, Round
from world_shard.sim.arms.ordnance import Ordnance, Warhead
from world_shard.sim.entities import Records
from world_shard.sim.player import Player
from world_shard.sim.tables import with_row
from world_shard.sim.vehicles.rig import NEVER, Blame, Rig

MOST_EXPLOSIONS, MOST_WORKS = 2_000, 200
"""That wait. Beyond that the oldest are dropped."""


class Source(NamedTuple):
    """Where a round comes from, as in `Round`."""

    player: int
    shooter: int
    rig: int


class Explosion(NamedTuple):
    at: Point
    warhead: Warhead
    blame: Blame
    rig: int
    """The handle of the one that it was fired from, or 0."""


class Call(NamedTuple):
    """For air support."""

    tick: int
    source: Source
    ordnance: Ordnance
    at: Point
    yaw: float


class Sighting(NamedTuple):
    """Of a pod or a rangefinder. Its cone is in blocks and degrees."""

    eye: Point
    view: tuple[float, float]
    cone: tuple[float, float]
    sorts: Sequence[str]
    seconds: int


class Work(NamedTuple):
    """On blocks. Each step says what it has cost, in cells."""

    tick: int
    steps: Iterator[int]


class Range:
    """What can be hit in this tick."""

    def __init__(self) -> None:
        self.tick = NEVER
        self.targets: Records = np.zeros(0, TARGET)
        self.strips: NDArray[np.int64] = np.zeros((0, 0, 0), np.int64)
        self.chassis: Records | None = None
        """The motor pool's, when the two tables were made."""
        self.builds: Records = np.zeros(0, BUILD)
        self.boxes: Records = np.zeros(0, BOX)


class Arsenal:
    def __init__(self) -> None:
        self.loadouts: dict[Rig, Loadout] = {}
        self.posts: dict[int, Post] = {}
        """By the player's slot."""
        self.flaring: set[Rig] = set()
        self.range = Range()

        self.ordnance: list[Ordnance] = []
        self.ballistics: Records = np.zeros(16, BALLISTICS)
        """Both by row. Rounds in flight keep theirs when the packs are reloaded."""
        self._armoury: Armoury | None = None
        self._known: dict[tuple[str, str, int, int], Ordnance] = {}
        self.rounds: Records = np.zeros(0, ROUND)
        self.flying = 0
        """How many of those are in use, oldest first."""
        self.launched: list[Round] = []
        """Those that have yet to join them."""
        self.shots = count(1)
        self.names: dict[int, str] = {}
        """By id, of all who have fired since the sky was last empty."""
        self.bullets = self.bullets_before = self.extras = 0
        """Fired in this tick and in the last; and the small things that have been shown in this one."""

        self.calls: list[Call] = []
        self.explosions: deque[Explosion] = deque(maxlen=MOST_EXPLOSIONS)
        self.burning: dict[int, tuple[int, Blame]] = {}
        """By the handle of a player or a creature: until when, and through whom."""
        self.large_works: deque[Work] = deque(maxlen=MOST_WORKS)
        self.small_works: deque[Work] = deque(maxlen=MOST_WORKS)
        self.work: Iterator[int] | None = None
        self.resistances: NDArray[np.float64] | None = None

        self.sightings: dict[Player, Sighting] = {}
        """Those that wait for their turn."""
        self.marks: dict[int, dict[int | Point, int]] = {}
        """By the spotter's id, and by a handle or a place: until when."""
        self.shown_marks: set[Player] = set()

    def follow(self, armoury: Armoury) -> None:
        if armoury is not self._armoury:
            self._armoury, self._known, self.range.chassis = armoury, {}, None
            if not (self.flying or self.launched or self.calls):
                self.ordnance = []

    def ordnance_for(self, kind: str, key: str, mode: int, values: Callable[[], Values], parent: int = -1) -> Ordnance:
        """parent: the row of what it comes out of, which may be of earlier packs."""
        if (known := self._known.get((kind, key, mode, parent))) is None:
            known = self._known[kind, key, mode, parent] = Ordnance(len(self.ordnance), kind, key, values(), mode)
            self.ballistics = with_row(self.ballistics, known.row)
            self.ballistics[known.row] = known.ballistics()
            self.ordnance.append(known)
        return known

    def source_of(self, player: Player, rig_handle: int) -> Source:
        self.names[player.id] = player.name
        return Source(player.id, player.handle, rig_handle)

    def blame(self, player_id: int) -> Blame:
        return Blame(player_id, self.names[player_id])
