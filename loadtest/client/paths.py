"""Searches the terrain and the parked ships that a client holds for a way on foot."""

import heapq
import math
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from loadtest.client.catalogue import Catalogue
from loadtest.client.session import Session
from shared.geometry import Spot
from shared.protocol.limits import GRAVITY
from shared.protocol.state import BlockType

MOST_PLACES = 3_000
"""That one search looks at."""
_LONGEST_DROP, _SAFE_SPEED = 3, 14.0
_LONGEST_FALL = 64
_ONE_WAY_COST, _SWIM_COST, _DIVE_COST = 8.0, 1.0, 6.0
"""In blocks of walking. A drop of more than one block cannot be climbed again."""
_GREED = 1.5
"""A way may be this much longer than the shortest, which makes the search far smaller."""
_SIDES = (1, 0), (-1, 0), (0, 1), (0, -1)
_CORNERS = (1, 1), (1, -1), (-1, 1), (-1, -1)


class Stuff(Enum):
    OPEN = auto()
    """Air, plants and doors."""
    HOLD = auto()
    """Water and ladders, which bear a body that is in them."""
    FIRM = auto()
    BARRED = auto()
    """Hot, or not known yet."""


_ROOMY = Stuff.OPEN, Stuff.HOLD


def _stuff_of(block: BlockType) -> Stuff:
    if block.heat:
        return Stuff.BARRED
    if block.liquid or block.climb:
        return Stuff.HOLD
    return Stuff.FIRM if block.solid and not block.door else Stuff.OPEN


@lru_cache(maxsize=4)
def _stuffs(catalogue: Catalogue) -> dict[int, Stuff]:
    return {number: _stuff_of(block) for number, block in catalogue.blocks.items()}


class Ground:
    """The world as a walker meets it, at one moment. Spots are those of the feet, and need not be wrapped."""

    def __init__(self, session: Session) -> None:
        self._terrain, self._ships, self._stuffs = session.terrain, session.ships, _stuffs(session.catalogue)
        self._seen: dict[Spot, Stuff] = {}
        gravity = GRAVITY * session.catalogue.worlds[session.world].gravity
        self._drop = max(min(_LONGEST_DROP, int(_SAFE_SPEED**2 / (2 * gravity))), 1)
        self.is_partial = False
        """A cell was not held. It has been asked for."""

    def stuff(self, x: int, y: int, z: int) -> Stuff:
        if (stuff := self._seen.get(spot := (x, y, z))) is None:
            if (cell := self._ships.cell(spot) or self._terrain.cell(spot)) is None:
                self._terrain.pull(self._terrain.torus.wrap_column(x >> 4, z >> 4), y >> 4, y >> 4)
                self.is_partial = True
            stuff = self._seen[spot] = Stuff.BARRED if cell is None else self._stuffs.get(cell.block, Stuff.FIRM)
        return stuff

    def has_room(self, x: int, y: int, z: int) -> bool:
        return self.stuff(x, y, z) in _ROOMY and self.stuff(x, y + 1, z) in _ROOMY

    def bears(self, x: int, y: int, z: int) -> bool:
        return self.stuff(x, y - 1, z) is Stuff.FIRM or self.stuff(x, y, z) is Stuff.HOLD

    def landing(self, x: int, y: int, z: int, deepest: int = _LONGEST_FALL) -> Spot | None:
        """Where a body that is let go here comes to rest."""
        for level in range(y, y - deepest - 1, -1):
            if self.bears(x, level, z):
                return x, level, z
            if self.stuff(x, level - 1, z) is Stuff.BARRED:
                break
        return None

    def steps(self, x: int, y: int, z: int) -> Iterator[tuple[Spot, float]]:
        """The places that are one step away, each with its cost."""
        for dx, dz in _SIDES:
            if self.has_room(x + dx, y, z + dz):
                if (below := self.landing(x + dx, y, z + dz, self._drop)) is not None:
                    yield below, 1 + y - below[1] + _ONE_WAY_COST * (y - below[1] > 1)
            elif self.stuff(x + dx, y, z + dz) is Stuff.FIRM and self._can_rise(x, y, z, dx, dz):
                yield (x + dx, y + 1, z + dz), 2
        for dx, dz in _CORNERS:
            is_clear = self.has_room(x + dx, y, z) and self.has_room(x, y, z + dz) and self.has_room(x + dx, y, z + dz)
            if is_clear and self.bears(x + dx, y, z + dz):
                yield (x + dx, y, z + dz), math.sqrt(2)
        for level in (y - 1, y + 1):
            if self.stuff(x, level, z) is Stuff.HOLD and self.has_room(x, level, z):
                yield (x, level, z), 1

    def _can_rise(self, x: int, y: int, z: int, dx: int, dz: int) -> bool:
        return self.stuff(x, y + 2, z) in _ROOMY and self.has_room(x + dx, y + 1, z + dz)

    def toll(self, x: int, y: int, z: int) -> float:
        if self.stuff(x, y + 1, z) is Stuff.HOLD:
            return _DIVE_COST
        return _SWIM_COST if self.stuff(x, y, z) is Stuff.HOLD else 0.0


class Goal(NamedTuple):
    """Its x and z are counted from the same side of the world's seam as the start's."""

    x: int
    y: int | None
    z: int
    within: float

    def gap(self, spot: Spot) -> float:
        """0 once it is reached."""
        dy = 0 if self.y is None else spot[1] - self.y
        return max(math.hypot(spot[0] - self.x, dy, spot[2] - self.z) - self.within, 0.0)


def find_path(ground: Ground, start: Spot, goal: Goal) -> list[Spot]:
    """From the start to the goal, or else to the nearest place that was found. Only the start, if it is shut in."""
    costs, before = {start: 0.0}, dict[Spot, Spot]()
    queue, done, best = [(0.0, start)], set[Spot](), (goal.gap(start), start)
    while queue and best[0] and len(done) < MOST_PLACES:
        _, spot = heapq.heappop(queue)
        if spot in done:
            continue
        done.add(spot)
        best = min(best, (goal.gap(spot), spot))
        for onward, cost in ground.steps(*spot):
            if onward not in done and (total := costs[spot] + cost + ground.toll(*onward)) < costs.get(
                onward, math.inf
            ):
                costs[onward], before[onward] = total, spot
                heapq.heappush(queue, (total + _GREED * goal.gap(onward), onward))
    if best[0] and not queue and not ground.is_partial:
        return [start]
    path = [best[1]]
    while path[-1] != start:
        path.append(before[path[-1]])
    return path[::-1]
