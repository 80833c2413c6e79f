"""What the server sends of life on a body: vitals, sky, creatures, the ship and missions."""

from typing import Annotated

from msgspec import Meta

from shared.protocol.registry import State, message

_Spot = tuple[int, int, int]


@message(155)
class MissionType(State, frozen=True):
    """Something to do for a reward. Its texts are `mission.<key>` and `mission_text.<key>`."""

    key: str
    objectives: Annotated[
        tuple[tuple[str, str, int], ...],
        Meta(description="Each is `mine`, `collect` or `deliver`, an item, an amount."),
    ]
    rewards: tuple[tuple[str, int], ...]
    repeats: bool
    needs: Annotated[tuple[str, ...], Meta(description="Missions that come first.")]


@message(156)
class ShipType(State, frozen=True):
    """A ship's cells lie over the terrain where it stands. They are in no blob or `edit`; see `hull`."""

    key: str
    hold: Annotated[int, Meta(description="Slots.")]
    cells: Annotated[
        tuple[tuple[int, int, int, int, int, int, int], ...],
        Meta(description="Each is x, y and z from the ship's place, block, shape, facing and tint. Air is its cabin."),
    ]
    hull: int = 100
    shield: int = 0
    speed: Annotated[float, Meta(description="A factor.")] = 1.0
    handling: Annotated[float, Meta(description="A factor on how quickly it turns.")] = 1.0
    modules: tuple[str, ...] = ()
    blueprint: str | None = None
    cost: Annotated[tuple[tuple[str, int], ...], Meta(description="Empty if it cannot be built.")] = ()


@message(157)
class Missions(State, frozen=True):
    """The player's missions. It follows `entered`, and every change."""

    active: Annotated[
        tuple[tuple[str, tuple[int, ...]], ...], Meta(description="Each is a key, and what is mined of each objective.")
    ]
    done: tuple[str, ...]


@message(158)
class Ship(State, frozen=True):
    """The player's own ship. It follows `entered`, and every change. Every ship in view also `appear`s."""

    model: str
    at: Annotated[_Spot | None, Meta(description="Null in orbit, in a station and in flight.")]
    hold: Annotated[tuple[tuple[str, int, int, int, int] | None, ...], Meta(description="As in `contents`.")]


@message(159)
class Vehicle(State, frozen=True):
    """The player's vehicle on this body. While they ride it, their moves are its moves."""

    item: Annotated[str | None, Meta(description="Null if there is none.")]
    at: tuple[float, float, float] = (0.0, 0.0, 0.0)
    hull: float = 0.0
    fuel: Annotated[float, Meta(description="From 0 to 1. Empty, it goes no faster than a walk.")] = 0.0
    riding: bool = False


@message(165)
class Vitals(State, frozen=True):
    """It follows `entered`, and comes up to twice a second as they change."""

    health: int
    oxygen: int
    hunger: Annotated[int, Meta(description="0 is starving.")]
    energy: int
    most_oxygen: int
    breathing: Annotated[bool, Meta(description="There is air here.")]


@message(166)
class Died(State, frozen=True):
    """The player has died, and is alive again where a `snap` has put them."""

    cause: Annotated[str, Meta(description="`air`, `hunger`, `heat`, `fall`, `poison`, `animal`, `machine`, `player`.")]
    by: Annotated[str, Meta(description="A player's name, the key of a `species`, or empty.")]
    capsule: Annotated[_Spot | None, Meta(description="Where their things lie, if they lost any.")]


@message(167)
class Sky(State, frozen=True):
    """It follows `entered`, and comes every 25 s. See [Playing](playing.md#day-and-weather)."""

    day_s: float
    time: Annotated[float, Meta(description="At x = 0, as a share of a day from midnight. Add x / width.")]
    weather: Annotated[int, Meta(description="0 clear, 1 cloud, 2 rain, 3 storm; -1 where there is no air.")]
    fog: bool
    temperature: Annotated[float, Meta(description="In °C, as the mean over a day in this weather.")]
    swing: Annotated[float, Meta(description="It is this much warmer at noon, and colder at midnight.")]
    dusty: Annotated[bool, Meta(description="Rain is a sandstorm.")]
    shifts: Annotated[
        tuple[tuple[int, int], ...], Meta(description="Each is a surface block, and what it adds to `weather`.")
    ]


@message(168)
class Species(State, frozen=True):
    """A kind of animal or machine on this body. Each follows `entered`."""

    key: Annotated[str, Meta(description="As in `progress`. For a machine it is a text key too.")]
    name: Annotated[str, Meta(description="Empty for a machine.")]
    habitat: Annotated[str, Meta(description="`land`, `water`, `shore`, `air`, `cave` or `lava`.")]
    active: Annotated[str, Meta(description="`day`, `night`, `twilight` or `always`.")]
    temper: Annotated[str, Meta(description="`passive`, `skittish`, `territorial`, `aggressive`, `pack` or `machine`.")]
    size: Annotated[float, Meta(description="Its height in blocks.")]
    health: float
    colours: tuple[int, int]
    looks: Annotated[int, Meta(description="32 random bits, from which to pick its build, limbs and head.")]
    drops: tuple[tuple[str, int], ...]


@message(169)
class Flora(State, frozen=True):
    """What a plant is called on this body. Each follows `entered`."""

    block: int
    name: str
    fruit: Annotated[str | None, Meta(description="The item that a wild one also yields here.")]
    toxic: bool


@message(170)
class Site(State, frozen=True):
    """A generated place that can be seen from orbit. Each follows `entered`."""

    kind: Annotated[
        str, Meta(description="`pad`, `settlement`, `ruined_settlement`, `wreck`, `vault`, `ruin`, `factory`, `core`.")
    ]
    name: str
    at: Annotated[_Spot, Meta(description="Its middle, or a factory's terminal.")]
    recipes: Annotated[tuple[str, ...], Meta(description="Those of a factory.")] = ()


@message(171)
class Mood(State, frozen=True):
    """How taming stands. Feed a `hungry` animal, calm a `nervous` one, approach the `curious`, back off the `angry`."""

    entity: int
    mood: Annotated[str, Meta(description="One of those; or at the end `tamed`, `fled` or `enraged`.")]
    bait: Annotated[str, Meta(description="The item that its species likes.")]
    right: int
    needed: int
    forgives: Annotated[int, Meta(description="How many more wrong answers.")]


@message(172)
class Greeting(State, frozen=True):
    """The reply to `talk`."""

    entity: int
    settlement: str
    standing: int
    rank: Annotated[str, Meta(description="`stranger`, `known` or `trusted`.")]


@message(173)
class Ores(State, frozen=True):
    """What an ore pulse has found, nearest first."""

    cells: Annotated[tuple[tuple[int, int, int, int], ...], Meta(description="Each is x, y, z and block.")]


@message(174)
class Reply(State, frozen=True):
    """The outcome of a chat command, or of something that the suit did by itself."""

    key: Annotated[str, Meta(description="A text key. `{0}`, `{1}` and so on in the text stand for the values.")]
    values: tuple[str, ...] = ()


@message(179)
class Struck(State, frozen=True):
    """An entity in the window has been attacked."""

    entity: int
    by: int
    health: Annotated[float, Meta(description="The share that it has left.")]
    weapon: Annotated[str | None, Meta(description="An item or a module; null for a fist, a bite or a hostile.")]


@message(180)
class Flash(State, frozen=True):
    """Something to show in the window."""

    effect: Annotated[str, Meta(description="`pulse`, `heal`, `freeze`, `blast`, `beam` or `tractor`.")]
    at: tuple[float, float, float]
    radius: float
