"""The weapons of rigs, and what is thrown by hand. Angles are those of `rigs`."""

from typing import Annotated, Literal

from msgspec import Meta

from shared.protocol.intents import SlotIndex
from shared.protocol.registry import NumberedIntent, State, VisitIntent, message
from shared.protocol.rigs import Pitch, Yaw

_Point = tuple[float, float, float]


@message(19)
class Arm(VisitIntent, frozen=True):
    """From a seat: `choose` a weapon and its mode, `reload` it, or let off `flares`."""

    step: Literal["choose", "reload", "flares"]
    weapon: Annotated[int, Meta(ge=0, lt=1_000, description="Its place among the rig's.")] = 0
    mode: Annotated[int, Meta(ge=0, le=1_000)] = 0


@message(20)
class Spot(VisitIntent, frozen=True):
    """With a rangefinder, mark what is in view for the player's team."""

    yaw: Yaw
    pitch: Pitch


@message(90)
class Throw(NumberedIntent, frozen=True):
    """Throw one of a slot's throwables."""

    slot: SlotIndex
    yaw: Yaw
    pitch: Pitch
    held_ticks: Annotated[int, Meta(ge=5, le=1_000, description="The longer, the further, up to 35.")] = 25


@message(220)
class Weapon(State, frozen=True):
    """The weapon that the player has chosen, up to ten times a second as it changes."""

    weapon: Annotated[int | None, Meta(description="Its place among the rig's; null if the seat has none.")]
    mode: int = 0
    loaded: Annotated[int, Meta(description="In the magazine; -1 for no limit.")] = 0
    spare: int = 0
    wait_ticks: Annotated[int, Meta(description="Until it can fire.")] = 0
    is_reloading: bool = False
    heat: Annotated[float, Meta(description="From 0 to 1, as is `lock`.")] = 0.0
    lock: float = 0.0
    target: int | None = None
    flare_ticks: Annotated[int, Meta(description="Until there are flares again.")] = 0
    is_hunted: Annotated[bool, Meta(description="A lock or a missile is on this rig.")] = False


@message(221)
class Shot(State, frozen=True):
    """Something is in flight near the window. It comes again whenever a round leaves the path that gravity gives."""

    shot: int
    kind: Annotated[str, Meta(description="`round`, `bomblet`, `throwable`, `flare` or `smoke`.")]
    key: Annotated[str, Meta(description="The id of its weapon or throwable, or the type of a flare.")]
    at: _Point
    velocity: Annotated[_Point, Meta(description="What it covers in a tick.")]
    gravity: Annotated[float, Meta(description="Added to its y in each tick.")]
    by: Annotated[int | None, Meta(description="The rig that has just fired it.")] = None
    weapon: Annotated[int | None, Meta(description="Its place among that rig's.")] = None


@message(222)
class Burst(State, frozen=True):
    """A shot has ended, or something has exploded."""

    shot: int | None
    at: _Point
    size: Annotated[float, Meta(description="0 for no explosion.")]
    effect: Annotated[str, Meta(description="`none`, `block`, `hit`, `water`, `blast` or `fuel`.")]


@message(223)
class Spotted(State, frozen=True):
    """What the player's team has marked, twice a second while there is any, and once more."""

    marks: Annotated[tuple[tuple[str, float, float, float], ...], Meta(description="Each is a sort, and x, y and z.")]


@message(224)
class Blips(State, frozen=True):
    """What the rig's radar finds within 64 blocks, once a second."""

    blips: Annotated[tuple[tuple[int, int, bool], ...], Meta(description="Each is dx, dz and whether it is hostile.")]
