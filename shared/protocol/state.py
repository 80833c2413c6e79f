"""What the server sends."""

from typing import Annotated

from msgspec import Meta

from shared.protocol.reasons import Reason
from shared.protocol.registry import State, message

Amounts = Annotated[tuple[tuple[str, int], ...], Meta(description="Each is an item or a group, and an amount.")]


@message(128)
class Goodbye(State, frozen=True):
    """The last message before the server closes the connection."""

    reason: Reason
    detail: Annotated[str, Meta(description="For developers, or an operator's own words on a kick or ban.")] = ""
    retry_after_s: Annotated[float | None, Meta(description="When to connect again; null for not unasked.")] = None


@message(129)
class Welcome(State, frozen=True):
    """The login is accepted. The same frame has every message that ends in `_type`, `star_system` and `body`."""

    protocol: int
    name: Annotated[str, Meta(description="As it was spelt at the first login.")]
    login: Annotated[int, Meta(description="Give it as `resume` after a lost connection.")]
    preset: str
    flight: bool
    free_travel: bool


@message(130)
class BlockType(State, frozen=True):
    """One kind of block. Ids belong to the galaxy and never change in it; air is 0."""

    id: int
    key: str
    solid: bool
    liquid: bool
    mineable: bool
    hardness: float
    tool: Annotated[str | None, Meta(description="The kind of tool that it needs, if any.")]
    tier: Annotated[int, Meta(description="The least tier of tool; a bare hand has 0.")]
    drops: Annotated[tuple[tuple[str, int], ...], Meta(description="Each is an item and an amount.")]
    colour: int
    emission: float
    tintable: bool
    shapeable: bool
    hosts: Annotated[tuple[str, ...], Meta(description="For a plant, the blocks that it may be placed on.")]
    texture: Annotated[str, Meta(description="The pattern to paint it in; see [Content](content.md#blocks).")] = "soil"
    station: Annotated[str | None, Meta(description="What recipes call it.")] = None
    slots: Annotated[int, Meta(description="Above 0 for a container.")] = 0
    landmark: Annotated[str | None, Meta(description="`base`, `beacon`, `beam`, `capsule` or `core`.")] = None
    use: Annotated[str | None, Meta(description="`medbay`, `bunk`, `missions`, `hold` or `airlock`.")] = None
    door: Annotated[str | None, Meta(description="`hinged` or `sliding`. Neither stops a move on the server.")] = None
    shape: Annotated[int, Meta(description="The one that it is placed in, unless it is shapeable.")] = 0
    climb: bool = False
    flammable: bool = False
    heat: Annotated[float, Meta(description="Health that it costs in a second.")] = 0.0


@message(131)
class ItemType(State, frozen=True):
    """One kind of item."""

    key: str
    category: str
    stack: Annotated[int, Meta(description="Most that fit in one slot.")]
    block: Annotated[int | None, Meta(description="Id of the block that it places.")]
    tool: str | None
    tier: int
    power: float
    scan: Annotated[int, Meta(description="For a scanner, the knowledge that a first scan gives.")] = 0
    groups: Annotated[tuple[str, ...], Meta(description="Further names under which recipes ask for it.")] = ()
    icon: str = "nugget"
    colour: int = 0
    use: Annotated[
        str | None,
        Meta(
            description="`weapon`, `bait`; or to `activate`: `consume`, `deploy`, `pulse`, `heal`, `freeze`, `blast`."
        ),
    ] = None
    figures: Annotated[
        tuple[tuple[str, float], ...],
        Meta(description="Those of its numbers that are not 0, named as in [Content](content.md#items); true is 1."),
    ] = ()
    fuel: Annotated[str | None, Meta(description="The item that services a vehicle.")] = None


@message(132)
class StarSystem(State, frozen=True):
    """One system, on a map of 1000 by 1000."""

    id: str
    name: str
    x: int
    y: int
    hidden: Annotated[bool, Meta(description="Nobody can go there until the `story` has revealed it.")] = False


@message(133)
class Body(State, frozen=True):
    """One world: a `planet`, `moon`, `asteroid` or `station`; or a system's `space`, which has the system's id."""

    id: str
    name: str
    kind: str
    system: str
    parent: Annotated[str | None, Meta(description="The planet of a moon or a station.")]
    planet_type: str
    width: Annotated[int, Meta(description="x wraps within 0 <= x < width.")]
    depth: Annotated[int, Meta(description="z wraps within -depth / 2 <= z < depth / 2.")]
    gravity: float
    orbit: float
    atmosphere: Annotated[str, Meta(description="`breathable`, `toxic` or `none`.")] = "none"
    sky: Annotated[tuple[int, int], Meta(description="The colours overhead and at the horizon.")] = (0, 0)
    colours: Annotated[tuple[int, int], Meta(description="Of its land and its sea or rock, from afar.")] = (0, 0)
    at: Annotated[tuple[float, float, float], Meta(description="In its system's space; for that, the star.")] = (
        0,
        0,
        0,
    )
    radius: Annotated[float, Meta(description="Of the ball that it is there.")] = 0.0


@message(134)
class Pong(State, frozen=True):
    """The reply to `ping`."""

    nonce: int


@message(135)
class Chat(State, frozen=True):
    """One line of chat. Show it as text, never as markup."""

    name: str
    world: str
    text: str
    reach: Annotated[str, Meta(description="`body`, `system` or `galaxy`.")] = "galaxy"
    to: Annotated[str | None, Meta(description="Whom it was whispered to.")] = None


@message(136)
class Whereabouts(State, frozen=True):
    """The reply to `who`, up to a few seconds old."""

    worlds: Annotated[dict[str, int], Meta(description="Players online, by world.")]
    players: Annotated[dict[str, str], Meta(description="World by name, for the first 200 names that match.")]


@message(137)
class Notice(State, frozen=True):
    """An intent without a number was refused."""

    intent: str
    reason: Reason


@message(138)
class Waiting(State, frozen=True):
    """The player's world is not ready for them. The connection stays, and `entered` will follow."""

    world: str
    reason: Reason


@message(139)
class Gateways(State, frozen=True):
    """Other gateways to resume through. It follows `welcome`, and comes again before a gateway shuts down."""

    urls: tuple[str, ...]


@message(140)
class ComplaintFiled(State, frozen=True):
    """The reply to `complain`."""

    name: str


@message(141)
class Queued(State, frozen=True):
    """The server is full. It comes every few seconds, until `welcome` does; send nothing meanwhile."""

    place: Annotated[int, Meta(description="1 is next.")]


@message(142)
class Announcement(State, frozen=True):
    """The operators' words, to everybody or as a greeting. Show them as text."""

    text: str


@message(143)
class Rules(State, frozen=True):
    """The rules as they are now for this player, in place of those in `welcome`."""

    flight: bool
    free_travel: bool
    creative: Annotated[bool, Meta(description="Nothing is used up, and any block breaks at one hit.")] = False
    harm: Annotated[bool, Meta(description="The player can be hurt, and the suit uses things up.")] = False
    pvp: bool = False
    free_chat: Annotated[bool, Meta(description="The player reaches the whole galaxy with no radio.")] = True
    friendly_fire: bool = False
    free_flight: Annotated[bool, Meta(description="Ships may launch.")] = True
    ship_weapons: bool = True
    asteroid_breaking: bool = True
    docking: Annotated[str, Meta(description="`off`, `request` or `free`.")] = "request"
    pack_submissions: Annotated[bool, Meta(description="Players may `offer_pack`.")] = False


@message(144)
class Entered(State, frozen=True):
    """A visit begins. Forget terrain, entities, landmarks and inventory, which follow; resend what is unanswered."""

    world: str
    visit: int
    epoch: Annotated[int, Meta(description="Rises whenever the world gets a new shard.")]
    entity: Annotated[int, Meta(description="The player's own id among `movers`.")]
    x: float
    y: float
    z: float
    yaw: float
    pitch: float
    continued: Annotated[
        bool, Meta(description="The login was here last, so the client may keep its own position and `move` to it.")
    ]


@message(145)
class Answer(State, frozen=True):
    """The outcome of a numbered intent, which Postgres holds by now. Its `slot` and `edit` messages came before."""

    seq: int
    refusal: Annotated[Reason | None, Meta(description="Null if it was accepted.")]


@message(146)
class Resend(State, frozen=True):
    """Numbered intents from `seq` on were not taken. Send them again."""

    seq: int
    reason: Reason
    after_s: float


@message(147)
class Slot(State, frozen=True):
    """What one inventory slot holds now."""

    slot: int
    item: Annotated[str | None, Meta(description="Null if it is empty.")]
    amount: int = 0
    shape: int = 0
    tint: int = -1
    glow: int = -1


@message(148)
class Snap(State, frozen=True):
    """A move was refused, or the player has been `teleported`, and is here instead."""

    x: float
    y: float
    z: float
    snaps: Annotated[int, Meta(description="Put it in every later `move` of this visit.")]
    reason: Reason


@message(149)
class RecipeType(State, frozen=True):
    """One way to make an item."""

    key: str
    item: str
    amount: int
    inputs: Amounts
    station: Annotated[str | None, Meta(description="Null if it is made by hand; `market` for barter.")]
    blueprint: str | None
    reversible: bool
    vendor: Annotated[str | None, Meta(description="Barter needs this vendor; if null, any, or being aboard.")] = None


@message(150)
class BlueprintType(State, frozen=True):
    """Something to research."""

    key: str
    category: str
    knowledge: int
    cost: Amounts
    needs: Annotated[tuple[str, ...], Meta(description="Blueprints that come first.")]


@message(151)
class Progress(State, frozen=True):
    """What the player has learnt. It follows `entered`, and every change."""

    knowledge: int
    scanned: Annotated[tuple[str, ...], Meta(description="Each is a text key, such as `block.stone`.")]
    blueprints: tuple[str, ...]


@message(152)
class Contents(State, frozen=True):
    """What the open container holds. It has no slots once it has been mined."""

    x: int
    y: int
    z: int
    slots: Annotated[
        tuple[tuple[str, int, int, int, int] | None, ...],
        Meta(description="Each is null, or item, amount, shape, tint and glow."),
    ]


@message(153)
class Landmark(State, frozen=True):
    """A mark on the map. Bases, beam pads, capsules and cores are shown only to their side. Show it as text."""

    x: int
    y: int
    z: int
    kind: Annotated[
        str,
        Meta(description="`beacon`, `factory`, `base`, `beam`, `capsule`, `core`, `station`, `trader`, `relic`."),
    ]
    owner: str
    label: str


@message(154)
class LandmarkGone(State, frozen=True):
    """Forget the landmark there. If it has only changed, a `landmark` follows."""

    x: int
    y: int
    z: int


@message(160)
class Window(State, frozen=True):
    """The area that the server publishes: columns with dx² + dz² <= radius² from the centre. Forget all others."""

    cx: int
    cz: int
    radius: int


@message(161)
class Column(State, frozen=True):
    """A column has come into the window."""

    cx: int
    cz: int
    ground: Annotated[int, Meta(description="The section that holds its lowest generated surface.")]
    top: Annotated[int, Meta(description="Every section above this one is air.")]


@message(162)
class Sections(State, frozen=True):
    """The hashes of consecutive sections of a column, with every edit so far in them."""

    cx: int
    cz: int
    first: Annotated[int, Meta(description="The lowest of them.")]
    hashes: Annotated[bytes, Meta(description="8 bytes each.")]


@message(163)
class Blob(State, frozen=True):
    """The cells of every section that has this hash."""

    hash: bytes
    data: bytes


@message(164)
class Edit(State, frozen=True):
    """A cell in the window has changed. Lay it over its section's blob, even if that is still to arrive."""

    x: int
    y: int
    z: int
    block: int
    shape: int
    facing: Annotated[
        int, Meta(description="4 * up face + quarter turns. Of a liquid: 0 source, 1-7 ever thinner, 8 falling.")
    ]
    tint: int
    glow: int


@message(176)
class Appear(State, frozen=True):
    """An entity has come into view."""

    entity: int
    kind: Annotated[
        str,
        Meta(
            description="`player`, `animal`, `machine`, `companion`, `settler`, `vendor`, `ship`, `vehicle`, `rig`, "
            "`relic`; "
            "in space also `craft` (a ship in flight, with its pilot in it), `rock`, `hostile`, `salvage`, `trader`."
        ),
    ]
    name: Annotated[str, Meta(description="Its own; its owner's for a companion, a ship or a vehicle; or empty.")]
    x: float
    y: float
    z: float
    yaw: float
    model: Annotated[
        str, Meta(description="The key of its `species`, `ship_type`, `craft_type` or item, or a theme of barter.")
    ] = ""


@message(177)
class Vanish(State, frozen=True):
    """An entity has gone out of view. Its id may be used again."""

    entity: int


@message(178)
class Movers(State, frozen=True):
    """Where entities in view are now."""

    data: Annotated[bytes, Meta(description="Groups of records; see Movers.")]
