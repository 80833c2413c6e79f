"""All that a plugin may import from Starshard. docs/plugins.md is its manual."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import pluggy

__all__ = [
    "ADMINS",
    "EVERYBODY",
    "Cell",
    "Intent",
    "LimitError",
    "Player",
    "Plugin",
    "Refusal",
    "Spot",
    "State",
    "Text",
    "World",
    "hookimpl",
]

hookimpl = pluggy.HookimplMarker("starshard")
"""Marks a plugin's `starshard_register(plugin: Plugin)`."""

EVERYBODY, ADMINS = "everybody", "admins"
Spot = tuple[int, int, int]
"""The x, y and z of a cell. A world wraps in x and z, and every method wraps what it is given."""


class Cell(NamedTuple):
    block: str
    shape: int = 0
    facing: int = 0
    tint: int = -1
    glow: int = -1


class Text:
    """Words in the reader's language: a key of the plugin's texts, and what `{0}`, `{1}` and so on stand for."""

    def __init__(self, key: str, *values: object) -> None:
        self.key, self.values = key, tuple(map(str, values))


class Refusal(Exception):
    """Raise it to turn a command or an intent down. The player is told the words, and nothing changes."""

    def __init__(self, words: str | Text) -> None:
        super().__init__(words)
        self.words = words


class LimitError(ValueError):
    """A plugin has asked for more than it may have."""


@dataclass(frozen=True, slots=True)
class Player:
    """As of this call. The id stays theirs for good."""

    id: int
    name: str
    position: tuple[float, float, float]
    is_admin: bool
    permissions: frozenset[str]

    @property
    def spot(self) -> Spot:
        """The cell that their feet are in."""
        x, y, z = map(math.floor, self.position)
        return x, y, z

    def may(self, permission: str) -> bool:
        """Admins have every permission."""
        return self.is_admin or permission == EVERYBODY or permission in self.permissions


@dataclass(frozen=True, slots=True)
class Intent:
    """A numbered intent, with the name and fields that docs/protocol.md gives it."""

    name: str
    fields: Mapping[str, Any]
    spot: Spot | None
    """Its x, y and z, wrapped, if it has them."""


class State(Protocol):
    """The plugin's own values in one world: whatever JSON can hold."""

    @property
    def room_bytes(self) -> int: ...

    def get(self, key: str, default: Any = None) -> Any:
        """A copy: `put` it to keep a change."""

    def put(self, key: str, value: object) -> None:
        """Raises ValueError at once for what cannot be stored."""

    def delete(self, key: str) -> None: ...

    def keys(self, prefix: str = "") -> list[str]:
        """Sorted."""


class World(Protocol):
    """One world, during one call. Its writes take effect together, and only if the call returns."""

    @property
    def id(self) -> str: ...

    @property
    def kind(self) -> str:
        """`planet`, `moon`, `asteroid`, `station` or `space`."""

    @property
    def clock_s(self) -> float:
        """The galaxy's age, which every shard agrees on."""

    @property
    def heights(self) -> range:
        """Every y at which there are cells."""

    @property
    def state(self) -> State: ...

    def wrap(self, spot: Spot) -> Spot: ...

    def offset(self, start: Spot, end: Spot) -> Spot:
        """The short way round."""

    def players(self) -> list[Player]: ...

    def player(self, name_or_id: str | int) -> Player | None:
        """If they are in this world now. A name may be in any case."""

    def tell(self, player: Player, words: str | Text) -> None:
        """One line, sent once this call's writes are stored."""

    def inventory(self, player: Player) -> Sequence[tuple[str, int] | None]:
        """Item and amount, by slot."""

    def give(self, player: Player, item: str, amount: int = 1) -> bool:
        """False, with nothing given, unless it all fits and they are still here."""

    def take(self, player: Player, item: str, amount: int = 1) -> bool:
        """False, with nothing taken, unless they have that many, unshaped and undyed."""

    def load(self, spot: Spot) -> bool:
        """Whether the cell is in memory. If not, it soon will be."""

    def cell(self, spot: Spot) -> Cell:
        """If it is not in memory, this call is dropped and made again later. A watcher's is not made again."""

    def is_plain(self, block: str) -> bool:
        """Whether it is air or a known block that can be mined, and is neither a container nor a landmark."""

    def can_set(self, spot: Spot, by: int) -> bool:
        """Whether the cell exists, is plain or on fire, and is not protected against that player. Never in space."""

    def set_cell(self, spot: Spot, cell: Cell, by: int) -> bool:
        """Set a plain block, unless `can_set` says no. by: the player whom the history names, or 0 for nobody."""

    def is_claimable(self, low: Spot, high: Spot, by: int) -> bool:
        """Whether the box is clear of pads, generated structures, and others' bases and protected boxes."""

    def protect(self, key: str, low: Spot, high: Spot, allowed: Iterable[int]) -> None:
        """Guard a box, corners included, as a base is guarded: against all but those players. Replaces the key's."""

    def unprotect(self, key: str) -> None: ...


class Plugin(Protocol):
    """What `starshard_register` is given."""

    def command(
        self, name: str, run: Callable[[World, Player, str], object], *, usage: str = "", permission: str = ADMINS
    ) -> None:
        """`run` gets the words after `/name`. permission: `EVERYBODY`, `ADMINS`, or `<plugin>.<word>` to be granted."""

    def guard(self, run: Callable[[World, Player, Intent], object], *intents: str, fail_closed: bool = False) -> None:
        """Called before each such intent, and perhaps more than once. It may only read, and raise `Refusal`.

        fail_closed: refuse those intents while the guard is resting, instead of letting them through.
        """

    def watch(self, run: Callable[[World, Player, Intent], object], *intents: str) -> None:
        """Called after each such intent that is accepted. Its writes commit with the intent's."""

    def system(self, run: Callable[[World], object], *, every_ticks: int = 1) -> None:
        """Called in every open world. There are 20 ticks in a second."""
