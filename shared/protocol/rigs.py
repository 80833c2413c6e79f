"""Rigs, which are the vehicles of content packs: putting them down, crewing, steering and tending them.

Angles here are the pack format's, in degrees: yaw grows from +z towards -x, and positive pitch looks down.
"""

import struct
from typing import Annotated, Literal

from msgspec import Meta

from shared.cells import MAX_CONTAINER_SLOTS
from shared.protocol.intents import Entity, Most, SeenIn, SlotIndex, Station
from shared.protocol.reasons import Reason
from shared.protocol.registry import Counter, NumberedIntent, State, VisitIntent, message

Way = Annotated[int, Meta(ge=-1, le=1)]
Stick = Annotated[float, Meta(ge=-80, le=80)]
Yaw = Annotated[float, Meta(ge=-360, le=360, description="Degrees; 0 faces +z and 90 faces -x.")]
Pitch = Annotated[float, Meta(ge=-90, le=90, description="Degrees; 90 looks down.")]
_Point = tuple[float, float, float]

SWITCHES = ("hover", "vtol", "wings", "gear", "canopy", "hatch", "lights")
"""On, `wings` are folded or swept, `gear` is up, and `canopy` and `hatch` are open."""
POSE = struct.Struct("<H3f4hBBBb")
"""Entity; x, y, z; yaw, pitch, roll and the turret's yaw from the nose, in 1/100 degrees; throttle in 1/255; nozzle
and sweep in degrees; the side key."""


@message(17)
class Steer(VisitIntent, frozen=True):
    """The controls of one tick, from a seat or under a parachute. Keys stay down for a second after the last one."""

    count: Annotated[Counter, Meta(description="Rises by one each time. `motion` names the last that was applied.")]
    ahead: Annotated[Way, Meta(description="The throttle keys.")] = 0
    right: Way = 0
    stick_x: Annotated[Stick, Meta(description="Added to the stick, which reaches 40 and drifts back.")] = 0.0
    stick_y: Annotated[Stick, Meta(description="Positive raises the nose.")] = 0.0
    yaw: Yaw = 0.0
    pitch: Pitch = 0.0
    brake: bool = False
    fire: Annotated[bool, Meta(description="The trigger of the chosen weapon, which follows `yaw` and `pitch`.")] = (
        False
    )


@message(18)
class Flip(VisitIntent, frozen=True):
    """Set a switch from the first seat, or `gunner` mode from any that has it. A plane's `hover` is its autopilot."""

    switch: Literal["hover", "vtol", "wings", "gear", "canopy", "hatch", "lights", "gunner"]
    on: bool


@message(85)
class Deploy(NumberedIntent, frozen=True):
    """Put down a rig from the inventory, with its floor in a cell that is in reach. It has no fuel and no rounds."""

    slot: SlotIndex
    at: Station
    yaw: Yaw = 0.0


@message(86)
class Board(NumberedIntent, frozen=True):
    """Take a seat, or change to another. A drone's is taken from a drone station, or with a controller."""

    seen_in: SeenIn
    entity: Entity
    seat: Annotated[Annotated[int, Meta(ge=0, lt=30)] | None, Meta(description="From 0; null for the first free.")] = (
        None
    )
    station: Annotated[Station | None, Meta(description="The x, y and z of the drone station.")] = None


@message(87)
class Alight(NumberedIntent, frozen=True):
    """Leave the seat: `step` out; `eject` or `jump`, with a parachute from the cargo; or go down a `rope`."""

    how: Literal["step", "eject", "jump", "rope"] = "step"


@message(88)
class Tend(NumberedIntent, frozen=True):
    """Work on a rig that is near, or that the player sits in; see [Vehicles](vehicles.md)."""

    seen_in: SeenIn
    entity: Entity
    step: Literal[
        "open", "refuel", "rearm", "repair", "paint", "lock", "unlock", "pack",
        "load", "release", "hook", "unhook", "drop",
    ]  # fmt: skip
    weapon: Annotated[
        Annotated[int, Meta(ge=0, lt=1_000)] | None, Meta(description="Which to `rearm`, by its place; null for all.")
    ] = None


@message(89)
class Haul(NumberedIntent, frozen=True):
    """Move as much as fits into a rig's `cargo`, or out of it."""

    seen_in: SeenIn
    entity: Entity
    way: Literal["stow", "loot"]
    slot: Annotated[
        Annotated[int, Meta(ge=0, lt=MAX_CONTAINER_SLOTS)] | None,
        Meta(description="Where it comes from. Null loots all, and stows all materials and components."),
    ] = None
    amount: Most = None


@message(207)
class Packs(State, frozen=True):
    """The packs that this world runs. It follows `entered`, and every reload; see [Packs](packs.md#over-http)."""

    generation: int
    index: Annotated[str, Meta(description="The hash of their index.")]


@message(208)
class Rig(State, frozen=True):
    """It follows a rig's `appear`, whose model is its id in the packs, and every change."""

    entity: int
    paint: int
    health: Annotated[float, Meta(description="The share that it has left. At 0 it is a wreck.")]
    crew: Annotated[tuple[int | None, ...], Meta(description="The entity in each seat.")]
    switches: Annotated[tuple[str, ...], Meta(description="Those that are on, as in `flip`; and `parachute`.")]
    is_locked: Annotated[bool, Meta(description="It is for its owner and their allies alone.")]
    is_inert: Annotated[bool, Meta(description="Its definition is gone or disabled. It can be emptied and packed.")]
    carrier: Annotated[int | None, Meta(description="The rig whose rack it is on, or whose chain it hangs from.")]
    rack: Annotated[int | None, Meta(description="Null on a chain.")]
    pose: Annotated[bytes, Meta(description="As in `poses`.")]


@message(209)
class Poses(State, frozen=True):
    """Of the rigs in the window that have moved, ten times a second."""

    data: Annotated[bytes, Meta(description="Records, back to back; see Poses.")]


@message(210)
class Seat(State, frozen=True):
    """Where the player sits. Until it is null their `move`s are ignored; a `snap` then puts them down."""

    entity: int | None
    seat: int = 0
    is_remote: Annotated[bool, Meta(description="They fly a drone, and go back to where they stood.")] = False
    is_gunner: Annotated[bool, Meta(description="They are in gunner mode.")] = False


@message(211)
class Motion(State, frozen=True):
    """For the pilot, ten times a second: all that prediction needs, after the `steer` with that count."""

    count: int
    at: _Point
    velocity: Annotated[_Point, Meta(description="Blocks a tick.")]
    angles: Annotated[_Point, Meta(description="Yaw, pitch and roll.")]
    figures: Annotated[
        tuple[float, ...],
        Meta(
            description="Roll rate, throttle, reverse, spool, fuel, nozzle, sweep, stick x and y, travel, turret yaw."
        ),
    ]
    is_grounded: bool
    holds_height: bool
    has_control: bool
    is_held: Annotated[bool, Meta(description="It does not move by itself: it is carried, or waits for terrain.")]


@message(212)
class Instruments(State, frozen=True):
    """For the crew and for whoever has opened the rig, up to twice a second as they change."""

    entity: int
    health: int
    fuel: int
    cans: Annotated[int, Meta(description="Fuel that has yet to flow into the tank.")]
    parachutes: int
    trouble: Annotated[Reason | None, Meta(description="Why the controls do nothing.")]
    rounds: Annotated[tuple[int, ...], Meta(description="Of each weapon, with its magazine.")]


@message(213)
class Cargo(State, frozen=True):
    """What a rig holds: the reply to `tend` and `haul`."""

    entity: int
    slots: Annotated[tuple[tuple[str, int, int, int, int] | None, ...], Meta(description="As in `contents`.")]


@message(214)
class Descent(State, frozen=True):
    """A player in the window is on their way down from a rig, moved by the server. It comes ten times a second."""

    entity: int
    how: Annotated[str | None, Meta(description="`ejected`, `parachute` or `rope`; null at the end.")]
    at: _Point
    rope_from: _Point | None = None


@message(215)
class OwnRig(State, frozen=True):
    """Where a rig of the player's is, however far: on entering, when it is put down, and every 5 s while it moves."""

    entity: int
    model: str
    at: Annotated[tuple[int, int, int] | None, Meta(description="The cell of its origin; null once it is gone.")]
