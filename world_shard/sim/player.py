"""A player during one visit to this world. Where they are is in the entity arrays."""

import math
from collections import deque
from dataclasses import dataclass, field

from shared.cells import Inventory
from shared.geometry import Spot
from shared.letters import Tie
from shared.link import Enter
from shared.protocol import state
from shared.protocol.reasons import Reason
from shared.protocol.registry import WorldIntent
from shared.records import Place, Progress, Vitals


@dataclass(slots=True)
class Numbering:
    """How far this login's numbered intents have come: stored <= applied <= received."""

    login: int
    stored: int
    applied: int
    received: int
    refusals: dict[int, Reason]
    asked: int = 0
    """The number that a `resend` has last asked for."""


@dataclass(slots=True)
class Hands:
    """When the player may next act, on the tick's clock."""

    free_s: float = -math.inf
    """When the hits on the last mined block were over."""
    target: Spot | None = None
    started_s: float = 0.0
    """Of mining the target."""
    placed_s: float = -math.inf
    travel_s: float = -math.inf
    label_s: float = -math.inf
    trade_wish: tuple[int, float] = (0, 0.0)
    """The handle of whom they have asked, and until when that holds."""
    dock_wish: tuple[int, float] = (0, 0.0)
    plugin_wait: tuple[int, float] = (-1, 0.0)
    """After which of their intents a plugin began to wait for terrain, and until when it may."""
    raid_s: float | None = None
    """When hostiles next come for their ship."""
    under_fire_s: float = -math.inf
    contact_tick: int = -(2**31)
    """When their ship last touched a rock."""
    ready_s: dict[str, float] = field(default_factory=dict)
    """When each weapon, gadget or the like may next be used."""
    unseen_s: tuple[float, float] = (0.0, -math.inf)
    """Since when the player may have been at work unseen by this shard, and until when that work may come in."""

    def earliest_s(self, now_s: float) -> float:
        """The earliest time at which what arrives now may have been begun."""
        return self.unseen_s[0] if now_s < self.unseen_s[1] else now_s


@dataclass(slots=True)
class Taming:
    animal: int
    """Its handle."""
    mood: str = ""
    right: int = 0
    wrong: int = 0


@dataclass(slots=True, eq=False)
class Player:
    entry: Enter
    gateway: int
    name: str
    slot: int
    handle: int
    inventory: Inventory
    numbering: Numbering
    hands: Hands
    progress: Progress
    rules: state.Rules
    """Those that hold for them, with their cheats."""
    is_admin: bool = False
    ties: tuple[Tie, ...] = ()
    allies: frozenset[int] = frozenset()
    radio: int | None = None
    has_mail_waiting: bool = False
    spared_s: float = -math.inf
    """Until when falls do not hurt them."""
    is_boosting: bool = False
    has_boosted: bool = False
    """Since their vehicle's fuel was last worked out."""
    vehicle: int | None = None
    craft: int | None = None
    companions: list[int] = field(default_factory=list)
    """All three are slots. They have a craft while they are at the helm."""
    taming: Taming | None = None
    met: set[int] = field(default_factory=set)
    """The handles of settlers whom they have talked to."""
    muted_until_s: float = -math.inf
    container: Spot | None = None
    """The one whose contents they are shown."""
    queue: deque[WorldIntent] = field(default_factory=deque)
    final_place: Place | None = None
    """Set when they travel or leave. From then on they do nothing here."""
    final_vitals: Vitals = ()
    gone: bool = False

    @property
    def id(self) -> int:
        return self.entry.player
