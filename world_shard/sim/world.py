"""The whole state of one world."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import Any, Protocol

from shared.cells import Cell, Inventory
from shared.content import Block
from shared.geometry import ColumnKey, Point, Spot, Torus, column_of
from shared.letters import Errand
from shared.link import SLOT_MASK
from shared.names import name_key
from shared.protocol import codec
from shared.protocol.registry import State
from shared.protocol.space import Hull
from shared.records import Change, Cheat, ItemChange, Landmark
from world_shard.sim.arms.arsenal import Arsenal
from world_shard.sim.boxes import Entry
from world_shard.sim.container_cache import ContainerCache
from world_shard.sim.elements.timers import Timers
from world_shard.sim.entities import Entities
from world_shard.sim.gazetteer import encode_gazetteer
from world_shard.sim.grid import Grid
from world_shard.sim.landmark_register import LandmarkRegister
from world_shard.sim.life.wildlife import Wildlife
from world_shard.sim.player import Player
from world_shard.sim.rules import Rules
from world_shard.sim.ship.berths import Berths
from world_shard.sim.ship.model import ShipModel
from world_shard.sim.ship.shipyard import Outfit
from world_shard.sim.site_register import SiteRegister
from world_shard.sim.social.deal import Side
from world_shard.sim.social.post_office import PostOffice
from world_shard.sim.space.traffic import Traffic
from world_shard.sim.story.saga import Saga, Telling
from world_shard.sim.terrain import TerrainCache
from world_shard.sim.turns import Turns
from world_shard.sim.vehicles import storing
from world_shard.sim.vehicles.motor_pool import MotorPool
from world_shard.sim.views import Views
from world_shard.sim.wards import Wards
from worldgen.galaxy import BodyKind
from worldgen.nature import Nature
from worldgen.pads import Pad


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
    nature: Nature
    kind: BodyKind = "planet"
    system: str = ""
    lobby: Point | None = None
    """Where a station's visitors arrive."""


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
    hulls: dict[int, Hull] = field(default_factory=dict)
    """By the handle of a ship that has been rebuilt."""
    notes: dict[str, Any] = field(default_factory=dict)
    cheats: list[Cheat] = field(default_factory=list)
    letters: list[tuple[int, int]] = field(default_factory=list)
    errands: list[Errand] = field(default_factory=list)


class Plugins(Protocol):
    """What the shell lends a world that has any."""

    def restore(self, notes: Mapping[str, Any]) -> None: ...

    def act(self) -> None:
        """Apply the queued intents, with the plugins' hooks round them, and run their systems."""

    def stats(self) -> dict[str, float]: ...


class World:
    def __init__(self, facts: Facts, rules: Rules) -> None:
        self.facts = facts
        self.rules = rules
        self.preset = rules.preset
        """With the operators' changes."""
        self.torus, self.is_space = facts.torus, facts.kind == "space"
        self.members = rules.chart.members(facts.system)
        """Of its system."""
        self.tick = 0
        self.now_s = 0.0
        self.founded_s = 0.0
        """When the galaxy was, on the tick's clock."""
        self.dice = Random(f"{facts.nature.seed}/{facts.id}/{facts.epoch}")
        self.terrain = TerrainCache(facts.torus, rules.codes)
        self.notes: dict[str, Any] = {}
        """What is stored beside cells and timers."""
        self.timers = Timers()
        self.weather = 0, False
        """With whether there is fog."""
        self.sky_step: int | None = None
        """In which that was worked out."""
        self.sites = SiteRegister(facts.id, facts.torus, facts.nature, rules.content)
        self.ships = Berths(facts.torus)
        self.traffic = Traffic()
        self.saga, self.telling = Saga(), Telling()
        self.wildlife = Wildlife(facts.nature.species, rules.content.machines.values())
        self.gazetteer = encode_gazetteer(facts.pads, facts.nature, self.sites, self.wildlife, rules)
        self.containers = ContainerCache()
        self.landmarks = LandmarkRegister(facts.torus)
        self.plugins: Plugins | None = None
        self.wards = Wards(facts.torus)
        self.grants: Mapping[int, frozenset[str]] = {}
        """Permissions, by player id."""
        self.entities = Entities()
        self.views = Views()
        self.grid = Grid(facts.torus)
        self.players: dict[int, Player] = {}
        """By slot."""
        self.players_by_id: dict[int, Player] = {}
        self.players_by_name: dict[str, Player] = {}
        """By `name_key`."""
        self.entries: dict[int, Entry] = {}
        """By player id, oldest first."""
        self.acting: dict[int, Player] = {}
        """By slot, those with queued intents."""
        self.stalled_moves: dict[int, tuple[float, ...]] = {}
        """By slot, the latest move into terrain that is still loading."""
        self.fallen: list[tuple[Player, Spot]] = []
        """Who has just landed hard, and in which cell."""
        self.dying: dict[Player, tuple[str, str]] = {}
        """With the cause and the culprit. They wait, frozen, for the terrain of their capsule and their bunk."""
        self.riders: dict[int, Player] = {}
        """By slot."""
        self.rigs = MotorPool()
        self.arms = Arsenal()
        self.post_office = PostOffice()
        self.deals: dict[Player, Side] = {}
        self.revisions = count(facts.epoch % 2**20 << 32)
        """Of trades and salvage. No earlier shard has used any, so a confirmation that is resent fits none."""
        self.retuned: list[Player] = []
        """Those whose gateway is to hear of their radio."""
        self.told: list[tuple[Player, State]] = []
        self.shown: dict[ColumnKey, list[bytes]] = {}
        self.proclaimed: list[bytes] = []
        """For everybody. All three are sent at the end of the tick."""
        self.turns = Turns()
        self.tally: Counter[str] = Counter()
        """For metrics."""
        self.unsaved = ChangeSet()
        self.in_flight: ChangeSet | None = None

    def player_at(self, handle: int) -> Player | None:
        """The player whose visit this is, unless it has ended or they are on their way out."""
        player = self.players.get(handle & SLOT_MASK)
        return player if player is not None and player.handle == handle and player.final_place is None else None

    def player_called(self, typed: str) -> Player | None:
        player = self.players_by_name.get(name_key(typed))
        return player if player is not None and player.final_place is None else None

    @property
    def clock_s(self) -> float:
        """The galaxy's age, which every shard agrees on."""
        return self.now_s - self.founded_s

    def restore(self, landmarks: Mapping[Spot, Landmark], notes: Mapping[str, Any]) -> None:
        self.landmarks.load(landmarks)
        if self.plugins is not None:
            self.plugins.restore(notes)
        notes = {key: value for key, value in notes.items() if not key.startswith("plugin/")}
        self.notes, self.sky_step = storing.load(self.rigs, self.entities, self.timers.load(notes), self.tick), None

    def standing_place(self, player: Player) -> Point:
        """The entity of a drone's operator goes with the drone, but they do not."""
        return self.rigs.home_of(player.slot) or self.entities.position(player.slot)

    def tell(self, player: Player, message: State) -> None:
        self.told.append((player, message))

    def tell_once_stored(self, player: Player, message: State) -> None:
        self.unsaved.held.append((player, codec.encode(message)))
        self.unsaved.players[player.id] = player

    def show(self, at: Point, message: State) -> None:
        """To all who have that place in their window."""
        self.shown.setdefault(column_of(at[0], at[2]), []).append(codec.encode(message))

    def set_cell(self, spot: Spot, cell: Cell, player_id: int) -> None:
        self.unsaved.changes.append(self.terrain.edit(spot, cell, player_id))

    def cell_at(self, spot: Spot) -> Cell:
        """Of a loaded chunk, with the ships that stand there."""
        return self.ships.cell_at(spot) or self.terrain.cell(spot)

    def block_at(self, spot: Spot) -> Block | None:
        """None if the content no longer has it."""
        return self.rules.blocks.get(self.cell_at(spot).block)

    def note(self, key: str, value: object) -> None:
        self.notes[key] = self.unsaved.notes[key] = value

    def forget_note(self, key: str) -> None:
        del self.notes[key]
        self.unsaved.notes[key] = None

    def model_of(self, player: Player) -> ShipModel:
        return self.rules.shipyard.model(player.progress.ship)

    def outfit_of(self, player: Player) -> Outfit:
        return self.rules.shipyard.outfit(player.progress.ship)

    def fill_container(self, spot: Spot, slots: Inventory) -> None:
        self.containers.put(spot, slots)
        self.unsaved.containers[spot] = self.unsaved.shown[spot] = slots

    def set_landmark(self, spot: Spot, landmark: Landmark | None) -> None:
        self.landmarks.put(spot, landmark)
        self.unsaved.landmarks[spot] = landmark
