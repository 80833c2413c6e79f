"""Ships and space: fitting out, flight, combat, docking and stations."""

from typing import Annotated, Literal

from msgspec import Meta

from shared.protocol import limits
from shared.protocol.intents import Entity, Key, SeenIn, Station
from shared.protocol.registry import Intent, NumberedIntent, State, WorldId, message
from shared.protocol.state import Amounts

_Spot = tuple[int, int, int]


@message(9)
class AskClaims(Intent, frozen=True):
    """Ask for `claims`."""


@message(69)
class Launch(NumberedIntent, frozen=True):
    """From aboard, or from a station, go to the helm in this system's space. An `entered` follows the answer."""


@message(70)
class Land(NumberedIntent, frozen=True):
    """From the helm, go down to a body or into a station that is near. A spacewalker can land on an asteroid."""

    to_world: WorldId


@message(71)
class Jump(NumberedIntent, frozen=True):
    """From the helm, with a jump drive, go to another system's space."""

    to_world: WorldId


@message(72)
class Helm(NumberedIntent, frozen=True):
    """In space, `take` it from aboard, so that the player's moves are the ship's; or `leave` it, which parks."""

    step: Literal["take", "leave"]


@message(73)
class Fire(NumberedIntent, frozen=True):
    """From the helm, shoot at a rock, a hostile or, where the rules allow, a ship. Within range it always hits."""

    seen_in: SeenIn
    entity: Entity
    module: Key


@message(74)
class Tow(NumberedIntent, frozen=True):
    """Aim the tractor at salvage, and take into the hold what fits."""

    seen_in: SeenIn
    entity: Entity


@message(75)
class Refit(NumberedIntent, frozen=True):
    """Aboard, pay for a `module_type` and `fit` it; or `remove` one, for nothing."""

    module: Key
    step: Literal["fit", "remove"]


@message(76)
class Repair(NumberedIntent, frozen=True):
    """Aboard, mend the hull as far as the plates last, and its gaps as far as the walls do."""


@message(77)
class BuildShip(NumberedIntent, frozen=True):
    """Aboard, pay for a `ship_type`. It joins the `fleet`."""

    model: Key


@message(78)
class SwitchShip(NumberedIntent, frozen=True):
    """On a body or in a station, change to another ship of the `fleet`. Each keeps its own hold."""

    number: Annotated[int, Meta(ge=1, lt=limits.SHIPS_PER_PLAYER, description="Its place in `ships`.")]


@message(79)
class Dock(NumberedIntent, frozen=True):
    """`ask` a pilot who is near, or accept theirs; `cross` between the two cabins; or `end` it."""

    step: Literal["ask", "cross", "end"]
    name: Annotated[str, Meta(max_length=256, description="Whom to ask.")] = ""


@message(80)
class Moor(NumberedIntent, frozen=True):
    """From the helm, park at the player's own or an ally's station, and go to its core."""

    at: Station


@message(81)
class ClaimWreck(NumberedIntent, frozen=True):
    """At a wreck. If its hull is whole it leaves the ground and joins the `fleet`; else `breaches` says why not."""


@message(191)
class ModuleType(State, frozen=True):
    """Something to fit a ship with. Its name is `module.<key>`."""

    key: str
    mandatory: bool
    blueprint: str | None
    cost: Amounts
    station: str | None
    figures: Annotated[
        tuple[tuple[str, float], ...],
        Meta(description="Those of its numbers that are not 0, as in [Content](content.md#modules); true is 1."),
    ]


@message(192)
class Fleet(State, frozen=True):
    """The player's ships, with the one in use first. It follows `entered`, and every change."""

    ships: Annotated[
        tuple[tuple[str, tuple[str, ...], bool], ...],
        Meta(description="Each is a `ship_type`, its modules, and whether it is wrecked."),
    ]
    stored: Annotated[tuple[tuple[str, int], ...], Meta(description="The sum of what the others' holds contain.")]


@message(193)
class Hull(State, frozen=True):
    """How a ship differs from its `ship_type`. If it does, this follows its `appear`, or `entered`; and each change."""

    entity: Annotated[int | None, Meta(description="Null for the player's own.")]
    cells: Annotated[
        tuple[tuple[int, int, int, int, int, int, int, int], ...],
        Meta(description="Each is x, y and z from the ship's place, block, shape, facing, tint and glow."),
    ]


@message(194)
class Flight(State, frozen=True):
    """The state of the ship in use. It follows `entered`, and every change."""

    helm: Annotated[bool, Meta(description="The player flies it, and their position is its middle.")]
    hull: int
    most_hull: int
    shield: int
    most_shield: int
    speed: Annotated[float, Meta(description="In blocks a second, whichever way.")]


@message(195)
class Radar(State, frozen=True):
    """What lies within the radar's range, nearest first. It comes each second at the helm."""

    range: int
    blips: Annotated[tuple[tuple[str, int, int, int], ...], Meta(description="Each is a kind as in `appear`, x, y, z.")]


@message(196)
class DockAsked(State, frozen=True):
    """A pilot wants to dock. Answer with `dock`."""

    name: str


@message(197)
class Docked(State, frozen=True):
    """While docked, each may use all in the other's cabin but the hold. It does not outlast the visit."""

    partner: Annotated[str | None, Meta(description="Null once it has ended.")]


@message(198)
class Breaches(State, frozen=True):
    """What a wreck still lacks."""

    model: str
    cells: Annotated[tuple[tuple[int, int, int, int], ...], Meta(description="Each is x, y, z and a block.")]


@message(199)
class Visited(State, frozen=True):
    """The worlds that the player has been to, the latest last. It follows `entered`."""

    worlds: tuple[str, ...]


@message(200)
class ShipLost(State, frozen=True):
    """The hull has given way. An `entered` follows, on the body that the player was on last."""

    by: Annotated[str, Meta(description="A player's name; or `hostile.<key>` or `rock.<key>`, which are text keys.")]
    wrecked: Annotated[bool, Meta(description="It cannot launch until its gaps are filled.")]


@message(201)
class Claims(State, frozen=True):
    """The bases and stations of the player and their allies, in the whole galaxy. Their own come first."""

    places: Annotated[
        tuple[tuple[str, str, str, str, _Spot], ...],
        Meta(description="Each is `base` or `station`, a world, an owner, a label and a spot."),
    ]


@message(202)
class CraftType(State, frozen=True):
    """A kind of hostile or rock in space. Its name is `<kind>.<key>`."""

    kind: Annotated[str, Meta(description="`hostile` or `rock`.")]
    key: str
    size: Annotated[float, Meta(description="Across, in blocks.")]
    colour: int
    drops: Amounts
