"""The whole state of one world."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from shared.cells import Cell, Inventory
from shared.content import Block
from shared.geometry import Spot, Torus
from shared.link import SLOT_MASK
from shared.records import Change, ItemChange, Landmark
from world_shard.sim.boxes import Entry
from world_shard.sim.container_cache import ContainerCache
from world_shard.sim.entities import Entities
from world_shard.sim.grid import Grid
from world_shard.sim.landmark_register import LandmarkRegister
from world_shard.sim.player import Player
from world_shard.sim.rules import Rules
from world_shard.sim.terrain import TerrainCache
from world_shard.sim.views import Views


class Pad(Protocol):
    @property
    def x(self) -> int: ...
    @property
    def y(self) -> int: ...
    @property
    def z(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Facts:
    """What stays the same while a shard owns the world."""

    id: str
    epoch: int
    torus: Torus
    gravity: float
    pads: Sequence[Pad]
    max_players: int
    cached_chunks: int


@dataclass(slots=True)
class ChangeSet:
    """What has changed since a commit was last taken, with the output that is held until it is stored."""

    changes: list[Change] = field(default_factory=list)
    items: list[ItemChange] = field(default_factory=list)
    players: dict[int, Player] = field(default_factory=dict)
    """By id, all whose row is to be written."""
    numbers: dict[Player, int] = field(default_factory=dict)
    """Those whose holdings are to be written too, with their last applied intent."""
    left: set[int] = field(default_factory=set)
    """Ids of those who went of their own accord."""
    held: list[tuple[Player, bytes]] = field(default_factory=list)
    travellers: list[Player] = field(default_factory=list)
    learners: set[Player] = field(default_factory=set)
    """Those whose progress is to be written too."""
    containers: dict[Spot, Inventory] = field(default_factory=dict)
    shown: dict[Spot, Inventory] = field(default_factory=dict)
    """The containers that have been looked into or changed."""
    landmarks: dict[Spot, Landmark | None] = field(default_factory=dict)


class World:
    def __init__(self, facts: Facts, rules: Rules) -> None:
        self.facts = facts
        self.rules = rules
        self.preset = rules.preset
        """With the operators' changes."""
        self.torus = facts.torus
        self.tick = 0
        self.now_s = 0.0
        self.terrain = TerrainCache(facts.torus, rules.solid)
        self.containers = ContainerCache()
        self.landmarks = LandmarkRegister(facts.torus)
        self.entities = Entities()
        self.views = Views()
        self.grid = Grid(facts.torus)
        self.players: dict[int, Player] = {}
        """By slot."""
        self.players_by_id: dict[int, Player] = {}
        self.entries: dict[int, Entry] = {}
        """By player id, oldest first."""
        self.acting: dict[int, Player] = {}
        """By slot, those with queued intents."""
        self.stalled_moves: dict[int, tuple[float, ...]] = {}
        """By slot, the latest move into terrain that is still loading."""
        self.tally: Counter[str] = Counter()
        """For metrics."""
        self.unsaved = ChangeSet()
        self.in_flight: ChangeSet | None = None

    def player_at(self, handle: int) -> Player | None:
        """The player whose visit this is, unless it has ended or they are on their way out."""
        player = self.players.get(handle & SLOT_MASK)
        return player if player is not None and player.handle == handle and player.final_place is None else None

    def set_cell(self, spot: Spot, cell: Cell, player: Player) -> None:
        self.unsaved.changes.append(self.terrain.edit(spot, cell, player.id))

    def block_at(self, spot: Spot) -> Block | None:
        """Of a loaded cell. None if the content no longer has it."""
        return self.rules.blocks.get(self.terrain.cell(spot).block)

    def fill_container(self, spot: Spot, slots: Inventory) -> None:
        self.containers.put(spot, slots)
        self.unsaved.containers[spot] = self.unsaved.shown[spot] = slots

    def set_landmark(self, spot: Spot, landmark: Landmark | None) -> None:
        self.landmarks.put(spot, landmark)
        self.unsaved.landmarks[spot] = landmark
