"""What a client may send. Bounds declared here are enforced by the gateway before anything else sees a message."""

from typing import Annotated, Literal

from msgspec import Meta

from shared.cells import INVENTORY_SLOTS, MAX_HOLD_SLOTS, NO_COLOUR, SHAPES
from shared.protocol import limits
from shared.protocol.registry import Counter, Intent, NumberedIntent, VisitIntent, WorldId, message

Coordinate = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Position = Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]
SlotIndex = Annotated[int, Meta(ge=0, lt=INVENTORY_SLOTS)]
Amount = Annotated[int, Meta(ge=1, le=9_999)]
Colour = Annotated[int, Meta(ge=NO_COLOUR, le=0xFFFFFF)]
Hashes = Annotated[bytes, Meta(max_length=limits.MAX_UNREPORTED * limits.HASH_BYTES)]
Key = Annotated[str, Meta(max_length=80)]
Station = tuple[Coordinate, Coordinate, Coordinate]
Most = Annotated[Amount | None, Meta(description="Of each stack; null for all of it.")]
Entity = Annotated[int, Meta(ge=0, le=0xFFFF)]
SeenIn = Annotated[Counter, Meta(description="The visit in which the entity had that id; a later one refuses this.")]
TerrainMode = Literal["mixed", "inline", "announced", "pulled"]


@message(1)
class Hello(Intent, frozen=True):
    """Log in. The first login with a name binds it to the token."""

    protocol: Annotated[int, Meta(description=f"Must be {limits.VERSION}.")]
    name: Annotated[
        str,
        Meta(
            max_length=256,
            description=f"Up to {limits.NAME_CHARACTERS} letters, digits, `_`, `-`, `.` and single inner spaces.",
        ),
    ]
    token: Annotated[str, Meta(min_length=16, max_length=256, description="A random secret that the client keeps.")]
    radius: Annotated[int, Meta(ge=1, le=limits.MAX_RADIUS, description="Of the window, in columns.")] = 5
    terrain: TerrainMode = "mixed"
    resume: Annotated[Counter, Meta(description="`login` from an earlier `welcome`, to carry it on; 0 for anew.")] = 0
    start_world: Annotated[WorldId | None, Meta(description="Where a new player starts, given free travel.")] = None
    start_at: Annotated[
        tuple[Coordinate, Coordinate] | None, Meta(description="The x and z there, given free travel; else a pad.")
    ] = None
    password: Annotated[str, Meta(max_length=256, description="The server's, if it has one.")] = ""
    jwt: Annotated[str, Meta(max_length=16_384, description="From the server's identity provider, if it has one.")] = ""


@message(2)
class Ping(Intent, frozen=True):
    """Ask for a `pong`."""

    nonce: Counter


@message(3)
class Say(Intent, frozen=True):
    """Send a line as far as the radio reaches. A refused one gets a `notice`, and a `/command` a `reply`."""

    text: Annotated[str, Meta(max_length=4_000, description=f"Up to {limits.CHAT_CHARACTERS} characters.")]


@message(4)
class Who(Intent, frozen=True):
    """Ask for `whereabouts`."""

    prefix: Annotated[str, Meta(max_length=256, description="Only names that start thus, in any case.")] = ""


@message(5)
class Escape(Intent, frozen=True):
    """Leave a world that keeps crashing, as `waiting` has said, for a starter world. Else it gets a `notice`."""


@message(6)
class Complain(Intent, frozen=True):
    """Report a player to the operators, who also see that player's last lines of chat. Refused, it gets a `notice`."""

    name: Annotated[str, Meta(max_length=256)]
    note: Annotated[str, Meta(max_length=limits.CHAT_CHARACTERS, description="One line, in the reporter's words.")] = ""


@message(10)
class Move(VisitIntent, frozen=True):
    """Say where the player's feet are now. Send it every 40 to 100 ms while moving."""

    x: Position
    y: Position
    z: Position
    yaw: Annotated[float, Meta(ge=-360, le=360, description="Degrees; 0 faces +z and 90 faces +x.")] = 0.0
    pitch: Annotated[float, Meta(ge=-90, le=90, description="Degrees; 90 looks up.")] = 0.0
    snaps: Annotated[Counter, Meta(description="From this visit's latest `snap`. An outdated move is ignored.")] = 0


@message(11)
class Pull(VisitIntent, frozen=True):
    """Ask for sections of columns that were published by `column`."""

    ranges: Annotated[
        tuple[tuple[Coordinate, Coordinate, Coordinate, Coordinate], ...],
        Meta(max_length=limits.MAX_PULL_RANGES, description="Each is cx, cz, lowest section, highest section."),
    ]


@message(12)
class Report(VisitIntent, frozen=True):
    """Say which announced hashes the client's blob cache holds. Report a hash as often as it was announced."""

    hits: Annotated[Hashes, Meta(description="Hashes, back to back, whose blob is held or already asked for.")] = b""
    misses: Annotated[Hashes, Meta(description="Hashes whose `blob` is wanted.")] = b""

    def __post_init__(self) -> None:
        if len(self.hits) % limits.HASH_BYTES or len(self.misses) % limits.HASH_BYTES:
            raise ValueError(f"a hash has {limits.HASH_BYTES} bytes")
        if len(self.hits) + len(self.misses) > limits.MAX_UNREPORTED * limits.HASH_BYTES:
            raise ValueError(f"at most {limits.MAX_UNREPORTED} hashes fit in one report")


@message(13)
class StartMining(VisitIntent, frozen=True):
    """Strike the first hit on a cell. A block that breaks at one hit needs only `mine`."""

    x: Coordinate
    y: Coordinate
    z: Coordinate


@message(14)
class Switch(VisitIntent, frozen=True):
    """Say what is on from now. All is off as a visit begins, and whatever needs energy goes off when that runs out."""

    jetpack: Annotated[bool, Meta(description="Send it before the first move that rises by it.")] = False
    cloak: bool = False
    boost: Annotated[bool, Meta(description="Of the vehicle, which then burns twice the fuel.")] = False


@message(32)
class Mine(NumberedIntent, frozen=True):
    """Strike the last hit: break a block and take what it drops."""

    x: Coordinate
    y: Coordinate
    z: Coordinate
    slot: Annotated[SlotIndex, Meta(description="What is held. Anything but a tool is a bare hand.")] = 0


@message(33)
class Place(NumberedIntent, frozen=True):
    """Fill a cell of air, fire or flowing liquid with one item of a slot, in its shape, tint and glow."""

    x: Coordinate
    y: Coordinate
    z: Coordinate
    slot: SlotIndex
    turn: Annotated[int, Meta(ge=0, le=3, description="Quarter turns about the up face. Cubes ignore it.")] = 0
    up: Annotated[int, Meta(ge=0, le=5, description="Up face: +y, -y, +x, -x, +z, -z. Cubes ignore it.")] = 0


@message(34)
class Restyle(NumberedIntent, frozen=True):
    """Give items of a stack a shape, tint and glow. A new glow costs one crystal an item; the rest is free."""

    slot: SlotIndex
    amount: Amount
    shape: Annotated[int, Meta(ge=0, lt=len(SHAPES), description=f"In order: {', '.join(SHAPES)}.")] = 0
    tint: Annotated[Colour, Meta(description="0xRRGGBB, or -1 for none.")] = NO_COLOUR
    glow: Annotated[Colour, Meta(description="0xRRGGBB, or -1 for none.")] = NO_COLOUR


@message(35)
class MoveStack(NumberedIntent, frozen=True):
    """Move items to an empty slot or onto their like. Moving a whole stack onto an unlike one swaps them."""

    slot: SlotIndex
    to_slot: SlotIndex
    amount: Amount


@message(36)
class Travel(NumberedIntent, frozen=True):
    """Go to a world: given free travel any, and else from aboard one that was `visited`. An `entered` follows."""

    to_world: WorldId
    at: Annotated[
        tuple[Coordinate, Coordinate] | None,
        Meta(description="Given free travel, the x and z there; or a station's in `claims`."),
    ] = None


@message(37)
class Discard(NumberedIntent, frozen=True):
    """Destroy items."""

    slot: SlotIndex
    amount: Amount


@message(38)
class Craft(NumberedIntent, frozen=True):
    """Follow a `recipe_type`, or in creative play name any item. Aboard, the hold adds to the inventory."""

    recipe: Key
    times: Annotated[int, Meta(ge=1, le=limits.MAX_CRAFTS)] = 1
    at: Annotated[Station | None, Meta(description="The x, y and z of its station, if that is a block.")] = None


@message(39)
class Disassemble(NumberedIntent, frozen=True):
    """Get back half the inputs of the item's first reversible recipe, rounded down, and nothing for a group."""

    slot: SlotIndex
    amount: Amount
    at: Annotated[Station, Meta(description="The x, y and z of a workshop.")]


@message(40)
class Scan(NumberedIntent, frozen=True):
    """Gain knowledge from a kind of block that is new to the player."""

    x: Coordinate
    y: Coordinate
    z: Coordinate
    slot: Annotated[SlotIndex, Meta(description="Of a scanner.")]


@message(41)
class Research(NumberedIntent, frozen=True):
    """Pay for a `blueprint_type`. Knowledge is needed, but not spent."""

    blueprint: Key


@message(42)
class Open(NumberedIntent, frozen=True):
    """Be sent a container's `contents`, now and as they change, until it is out of reach, or another is used."""

    x: Coordinate
    y: Coordinate
    z: Coordinate


@message(43)
class Stow(NumberedIntent, frozen=True):
    """Put into a container as much as fits. It counts as an `open` too."""

    x: Coordinate
    y: Coordinate
    z: Coordinate
    slot: Annotated[SlotIndex | None, Meta(description="Null for all materials and components.")] = None
    amount: Most = None


@message(44)
class Loot(NumberedIntent, frozen=True):
    """Take out of a container as much as fits. It counts as an `open` too."""

    x: Coordinate
    y: Coordinate
    z: Coordinate
    slot: Annotated[
        Annotated[int, Meta(ge=0, lt=MAX_HOLD_SLOTS)] | None, Meta(description="The container's; null for all.")
    ] = None
    amount: Most = None


@message(45)
class Label(NumberedIntent, frozen=True):
    """Name a base, a beacon or a beam pad. One that has no owner becomes the player's."""

    x: Coordinate
    y: Coordinate
    z: Coordinate
    text: Annotated[str, Meta(max_length=256, description=f"Up to {limits.NAME_CHARACTERS} characters.")]


@message(46)
class Use(NumberedIntent, frozen=True):
    """Swing a hinged door, be treated at a medbay, choose a bunk to wake at, or claim a factory at its terminal."""

    x: Coordinate
    y: Coordinate
    z: Coordinate


@message(47)
class Activate(NumberedIntent, frozen=True):
    """Consume an item, set off a gadget, or put down a vehicle."""

    slot: SlotIndex
    at: Annotated[Station | None, Meta(description="The cell that a blast is aimed at.")] = None


@message(48)
class Attack(NumberedIntent, frozen=True):
    """Strike an entity that is in range and in sight. What a kill drops goes to the inventory."""

    seen_in: SeenIn
    entity: Entity
    slot: Annotated[SlotIndex, Meta(description="What is held. Anything but a weapon is a fist.")] = 0


@message(49)
class ScanCreature(NumberedIntent, frozen=True):
    """Gain knowledge from a `species` or a kind of rock that is new to the player."""

    seen_in: SeenIn
    entity: Entity
    slot: Annotated[SlotIndex, Meta(description="Of a scanner.")]


@message(50)
class Tame(NumberedIntent, frozen=True):
    """With a translator, `greet` an animal and then answer each `mood`; or `release` a companion."""

    seen_in: SeenIn
    entity: Entity
    answer: Literal["greet", "feed", "calm", "approach", "back_off", "release"]
    bait: Annotated[Key | None, Meta(description="The item to `feed`.")] = None


@message(51)
class Talk(NumberedIntent, frozen=True):
    """Ask a settler or a vendor for a `greeting`."""

    seen_in: SeenIn
    entity: Entity


@message(52)
class Ride(NumberedIntent, frozen=True):
    """Deal with the player's `vehicle` on this body. It can be packed only when it is whole and full."""

    step: Literal["mount", "dismount", "service", "pack"]


@message(53)
class CallShip(NumberedIntent, frozen=True):
    """Have the player's `ship` land nearby: on a free pad, or else on open ground."""


@message(54)
class Recall(NumberedIntent, frozen=True):
    """Be taken aboard the landed ship."""


@message(55)
class Beam(NumberedIntent, frozen=True):
    """Go from a beam pad that is in reach to another. Both are the player's or an ally's."""

    at: Station
    to: Station


@message(56)
class Mission(NumberedIntent, frozen=True):
    """Take a step in a `mission_type`. To accept or finish one, be aboard or near a mission board."""

    mission: Key
    step: Literal["accept", "finish", "abandon"]
    at: Annotated[Station | None, Meta(description="The x, y and z of the board; null aboard.")] = None


@message(57)
class Command(NumberedIntent, frozen=True):
    """A line such as `/give wall 20`, `/help` or a plugin's command. Unless it is forbidden, a `reply` may follow."""

    text: Annotated[str, Meta(max_length=limits.CHAT_CHARACTERS)]


@message(95)
class Unsupported(NumberedIntent, frozen=True):
    """Always refused. The server reads any numbered intent that it does not know as this one."""
