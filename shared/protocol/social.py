"""What players do with each other: whispers, trade, alliances, the missions that they post, and mail."""

from typing import Annotated, Literal

from msgspec import Meta

from shared.cells import INVENTORY_SLOTS, SHAPES
from shared.protocol import limits
from shared.protocol.intents import Amount, Colour, Entity, Key, SeenIn, Station
from shared.protocol.registry import Counter, Intent, NumberedIntent, State, message

Name = Annotated[str, Meta(max_length=256)]
Id = Annotated[int, Meta(ge=0, lt=2**53)]
Board = Annotated[Station | None, Meta(description="The x, y and z of a mission board; null aboard.")]
_Given = tuple[Key, Amount, Annotated[int, Meta(ge=0, lt=len(SHAPES))], Colour, Colour]
_STACKS = "Each is item, amount, shape, tint and glow."
_GOALS = "Each is `mine`, `collect` or `deliver` with an item, or `travel` with a body; and a count."
_Stacks = Annotated[tuple[tuple[str, int, int, int, int], ...], Meta(description=_STACKS)]
_Goals = Annotated[tuple[tuple[str, str, int], ...], Meta(description=_GOALS)]


@message(7)
class Whisper(Intent, frozen=True):
    """As `say`, to one player whom the radio reaches. Both get it as a `chat`."""

    name: Name
    text: Annotated[str, Meta(max_length=4_000, description=f"Up to {limits.CHAT_CHARACTERS} characters.")]


@message(8)
class Browse(Intent, frozen=True):
    """Ask for a page of the posted missions, newest first: each as a `posting`, and then `browsed`."""

    before: Annotated[Id, Meta(description="From `browsed`; 0 for the first page.")] = 0
    poster: Annotated[Name | None, Meta(description="Only this player's; or, if empty, only the galaxy's own.")] = None


@message(58)
class AskTrade(NumberedIntent, frozen=True):
    """Ask a player who is near to trade. If they have asked too, a `trade` opens."""

    seen_in: SeenIn
    entity: Entity


@message(59)
class Offer(NumberedIntent, frozen=True):
    """Replace the player's side of the `trade`, which clears both confirmations."""

    stacks: Annotated[tuple[_Given, ...], Meta(max_length=INVENTORY_SLOTS, description=_STACKS)]
    knowledge: Annotated[Counter, Meta(description="To teach, at no loss. It lifts nobody above the teacher.")] = 0


@message(60)
class ConfirmTrade(NumberedIntent, frozen=True):
    """Agree to the `trade` as it stands. The second to do so makes the swap, in one commit."""

    revision: Id


@message(61)
class EndTrade(NumberedIntent, frozen=True):
    """Call the `trade` off."""


@message(62)
class Ally(NumberedIntent, frozen=True):
    """`ask` one who is online for an alliance, or accept theirs; or `end`, withdraw or decline it. `mail` follows."""

    name: Name
    step: Literal["ask", "end"]


@message(63)
class Post(NumberedIntent, frozen=True):
    """Post a mission for the whole galaxy. Its rewards leave the inventory, and wait for its first finisher."""

    title: Annotated[str, Meta(max_length=1_000, description=f"Up to {limits.TITLE_CHARACTERS} characters.")]
    text: Annotated[str, Meta(max_length=4_000, description=f"Up to {limits.BRIEF_CHARACTERS}, in one paragraph.")]
    objectives: Annotated[
        tuple[tuple[Literal["mine", "collect", "deliver", "travel"], Key, Amount], ...],
        Meta(min_length=1, max_length=limits.MISSION_PARTS, description=_GOALS),
    ]
    rewards: Annotated[tuple[_Given, ...], Meta(min_length=1, max_length=limits.MISSION_PARTS, description=_STACKS)]
    at: Board = None


@message(64)
class TakeJob(NumberedIntent, frozen=True):
    """Accept a `posting`, which makes it a `job`."""

    posting: Id
    at: Board = None


@message(65)
class EndJob(NumberedIntent, frozen=True):
    """Hand a `job` in, or give it up. For a player's mission, `mail` brings the reward, or the goods back."""

    job: Key
    step: Literal["finish", "abandon"]
    at: Board = None


@message(66)
class Withdraw(NumberedIntent, frozen=True):
    """Close a mission that the player has posted. `mail` brings its rewards back, unless somebody has won them."""

    posting: Id


@message(67)
class ReadBoard(NumberedIntent, frozen=True):
    """Ask for a mission board's `contracts`."""

    at: Station


@message(68)
class TakeContract(NumberedIntent, frozen=True):
    """Make one of a board's `contracts` a `job`. The new `contracts` follow."""

    at: Station
    contract: Key


@message(181)
class TradeAsked(State, frozen=True):
    """A player wants to trade. Answer with `ask_trade`."""

    entity: int
    name: str


@message(182)
class Trade(State, frozen=True):
    """The open trade, after every change. It does not outlast the visit."""

    partner: str
    revision: int
    gives: _Stacks
    gets: _Stacks
    teaches: int
    learns: int
    confirmed: bool
    partner_confirmed: bool


@message(183)
class TradeEnded(State, frozen=True):
    """There is no open trade any more."""

    swapped: bool


@message(184)
class Ties(State, frozen=True):
    """The player's alliances, by name. It follows `entered` if there are any, and every change."""

    allies: tuple[str, ...]
    asked: Annotated[tuple[str, ...], Meta(description="Those whom the player has asked.")]
    asking: Annotated[tuple[str, ...], Meta(description="Those who wait for the player's answer.")]


@message(185)
class Mail(State, frozen=True):
    """A letter has been delivered, and what it held is in the inventory. One that does not fit waits."""

    subject: Annotated[str, Meta(description="Its text is `mail.<subject>`, where `{0}` stands for `about`.")]
    about: Annotated[str, Meta(description="A player's name, or a mission's title.")]
    stacks: _Stacks


@message(186)
class Posting(State, frozen=True):
    """A posted mission. The galaxy's own can be done once by each player, and then are `posted.<id>` in `missions`."""

    id: int
    poster: Annotated[str, Meta(description="Empty for the galaxy's own.")]
    title: str
    text: str
    objectives: _Goals
    rewards: _Stacks


@message(187)
class Browsed(State, frozen=True):
    """The end of a page of postings."""

    before: Annotated[int, Meta(description="For the next `browse`; 0 if there are no more.")]


@message(188)
class Job(State, frozen=True):
    """A posting or a contract that the player has taken. Each follows `entered`, and comes again as it changes."""

    key: Annotated[str, Meta(description="For a posting, `posted.<id>`.")]
    poster: str
    title: Annotated[str, Meta(description="Empty for a contract.")]
    text: str
    objectives: _Goals
    rewards: _Stacks
    counted: Annotated[tuple[int, ...], Meta(description="What is mined or visited of each objective.")]
    world: Annotated[str | None, Meta(description="Of the board that a contract must be handed in at.")] = None
    at: tuple[int, int, int] | None = None


@message(189)
class JobGone(State, frozen=True):
    """A `job` is finished, given up or closed."""

    key: str


@message(190)
class Contracts(State, frozen=True):
    """The deliveries that a board has for this player."""

    at: tuple[int, int, int]
    offers: Annotated[
        tuple[tuple[str, str, int, str, int], ...],
        Meta(description="Each is a key, the item that is wanted and its count, and the item paid and its count."),
    ]
