"""Bots that dig a trench on one side of a lane and raise a bank on the other, on one world or on several in turn.

Every row of cells along x has one use, by its z modulo 8: 0 is walked on, 1 to 3 are only dug, and 5 to 7 are only
built on. So a cell changes at most once, whoever gets to it. That keeps ledgers apart without any agreement between
bots or runs, and nobody's lane is ever dug away or walled up.
"""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from loadtest.client.catalogue import Catalogue
from loadtest.client.walking import step_towards
from loadtest.fleet.bot import Bot
from loadtest.fleet.routine import Routine
from shared.cells import AIR
from shared.geometry import Spot
from shared.protocol.intents import StartMining
from shared.protocol.limits import TOOL_HIT_S

_ROWS = 3
_LANES, _LANE_SPACING, _RANK_SPACING = 64, 16, 160
_FIRST_X, _X_RANGE = 400, 2_000
"""Beyond the home pad. Each run starts somewhere in the range, so that it finds fresh ground."""
_AHEAD_BLOCKS, _ABOVE_OR_BELOW_BLOCKS = 3, 6
"""With the rows' own distance, this is within reach."""
_UNANSWERED = 6
_EARLY_S = 0.03
"""A step that comes this much early will do for a hit. The server allows for far more jitter."""
_STAY_S = 3.0, 6.0


def lane_start(index: int, seed: int) -> tuple[int, int]:
    rank, lane = divmod(index, _LANES)
    return _FIRST_X + Random(seed).randrange(_X_RANGE) + rank * _RANK_SPACING, (lane - _LANES // 2) * _LANE_SPACING


class _Dig(NamedTuple):
    spot: Spot
    slot: int
    last_hit_s: float


class Builder(Routine):
    """At each beat of its tool it places one block and starts on another, and then goes on to the next pair of rows."""

    def __init__(self, start_at: tuple[int, int]) -> None:
        self.start_at = start_at
        self._beats = 0
        self._dig: _Dig | None = None
        self._beat_s = 0.0

    @property
    def station(self) -> tuple[int, int]:
        """Where on its lane it works now."""
        return self.start_at[0] + self._beats // _ROWS, self.start_at[1]

    @property
    def is_digging(self) -> bool:
        return self._dig is not None

    def walk(self, bot: Bot, elapsed_s: float) -> None:
        x, z = self.station
        step_towards(bot.session, x + 0.5, z + 0.5, elapsed_s)

    def work(self, bot: Bot, now_s: float) -> None:
        if self._dig is None and now_s >= self._beat_s - _EARLY_S and len(bot.asked_s) < _UNANSWERED:
            self._begin_beat(bot, now_s)
        # After a failover the cell is unknown for a moment, and the ledger could not tell what it drops.
        if (dig := self._dig) and now_s >= dig.last_hit_s - _EARLY_S and _is_held(bot, dig.spot):
            self._dig = None
            self._beat_s = max(dig.last_hit_s, now_s) + TOOL_HIT_S
            if _is_in_reach(bot, dig.spot):
                bot.mine(dig.spot, dig.slot)

    def _begin_beat(self, bot: Bot, now_s: float) -> None:
        terrain, (x, z), row = bot.session.terrain, self.station, 1 + self._beats % _ROWS
        if terrain.torus.distance(bot.session.position, (x + 0.5, bot.session.position[1], z + 0.5)) > _AHEAD_BLOCKS:
            return
        trench, bank = terrain.height(x, z + row), terrain.height(x, z - row)
        if trench is None or bank is None:
            return
        self._beats += 1
        if _build_on(bot, terrain.torus.wrap_spot(x, bank, z - row)):
            self._beat_s = now_s + TOOL_HIT_S / 2
        self._dig = _begin_dig(bot, terrain.torus.wrap_spot(x, trench - 1, z + row), now_s)


def _is_held(bot: Bot, spot: Spot) -> bool:
    """If not, it is asked for."""
    terrain = bot.session.terrain
    terrain.pull((spot[0] >> 4, spot[2] >> 4), spot[1] >> 4, spot[1] >> 4)
    return terrain.cell(spot) is not None


def _is_in_reach(bot: Bot, spot: Spot) -> bool:
    return abs(spot[1] - bot.session.position[1]) <= _ABOVE_OR_BELOW_BLOCKS


@lru_cache(maxsize=4)
def _building_stock(catalogue: Catalogue) -> frozenset[str]:
    items = catalogue.items.values()
    return frozenset(item.key for item in items if item.block is not None and not catalogue.blocks[item.block].hosts)


def _build_on(bot: Bot, spot: Spot) -> bool:
    """From the smallest stack, which is mostly what was just dug: so the stock lasts, and slots stay free."""
    session, usable = bot.session, _building_stock(bot.session.catalogue)
    if session.terrain.cell(spot) != AIR:  # a plant
        spot = spot[0], spot[1] + 1, spot[2]
    stock = [
        (stack.amount, slot)
        for slot, stack in enumerate(session.inventory)
        if stack is not None and stack.item in usable and stack.amount > bot.promised.get(slot, 0)
    ]
    if not (stock and _is_in_reach(bot, spot) and session.terrain.cell(spot) == AIR):
        return False
    bot.place(spot, min(stock)[1])
    return True


def _begin_dig(bot: Bot, spot: Spot, now_s: float) -> _Dig | None:
    session, catalogue = bot.session, bot.session.catalogue
    cell = session.terrain.cell(spot)
    if cell is None or not _is_in_reach(bot, spot) or None not in session.inventory:
        return None
    if (grip := catalogue.best_grip(cell.block, session.inventory)) is None:
        return None
    block = catalogue.blocks[cell.block]
    if not all(item in _building_stock(catalogue) for item, _ in block.drops):
        return None  # ore would clog the inventory for good
    if grip.hits > 1:
        session.send(StartMining(session.visit, *spot))
    return _Dig(spot, grip.slot, now_s + (grip.hits - 1) * grip.hit_s)


class Traveller(Routine):
    """Builds along the same lane of every world, and comes back to each where it left off."""

    def __init__(self, start_at: tuple[int, int], worlds: Sequence[str], dice: Random) -> None:
        self.start_at = start_at
        self._worlds, self._dice = worlds, dice
        self._builders: dict[str, Builder] = {}
        self._leave_s: float | None = None

    def _builder(self, world: str) -> Builder:
        if world not in self._builders:
            self._builders[world] = Builder(self.start_at)
        return self._builders[world]

    def walk(self, bot: Bot, elapsed_s: float) -> None:
        self._builder(bot.session.world).walk(bot, elapsed_s)

    def work(self, bot: Bot, now_s: float) -> None:
        here = bot.session.world
        if self._leave_s is None:
            bot.note_arrival()
            self._leave_s = now_s + self._dice.uniform(*_STAY_S)
        builder = self._builder(here)
        builder.work(bot, now_s)
        # Straight after an edit and without waiting for its answer, which is the hard case for the server.
        if now_s >= self._leave_s and not builder.is_digging:
            world = self._dice.choice([world for world in self._worlds if world != here] or [here])
            bot.travel(world, self._builder(world).station)
            self._leave_s = None
