"""Where ships stand. They lie over the terrain, and are no edits."""

import math
from collections import defaultdict
from typing import NamedTuple

from shared.cells import AIR, Cell
from shared.geometry import ColumnKey, Point, Spot, Torus
from world_shard.sim.ship.model import ShipModel

_GUARDED_BENEATH = 9


class Berth(NamedTuple):
    owner: int
    """Negative for a trader."""
    spot: Spot
    model: ShipModel
    slot: int = -1
    """Until a ship is set down there, it has none."""


class Berths:
    def __init__(self, torus: Torus) -> None:
        self._torus = torus
        self.by_owner: dict[int, Berth] = {}
        self._by_column: dict[ColumnKey, list[Berth]] = defaultdict(list)

    def add(self, berth: Berth) -> None:
        self.by_owner[berth.owner] = berth
        for column in self.columns_under(berth):
            self._by_column[column].append(berth)

    def remove(self, berth: Berth) -> None:
        del self.by_owner[berth.owner]
        for column in self.columns_under(berth):
            self._by_column[column].remove(berth)

    def columns_under(self, berth: Berth) -> set[ColumnKey]:
        ends = berth.model.low, berth.model.high
        xs, zs = ({(berth.spot[axis] + end[axis]) >> 4 for end in ends} for axis in (0, 2))
        return {self._torus.wrap_column(cx, cz) for cx in xs for cz in zs}

    def at(self, spot: Spot) -> Berth | None:
        """The ship whose box, or the ground beneath it, holds the spot."""
        for berth in self._by_column.get((spot[0] >> 4, spot[2] >> 4), ()):
            if self.is_in_box(berth, spot, _GUARDED_BENEATH):
                return berth
        return None

    def part_of(self, spot: Spot) -> Berth | None:
        """The ship that has a cell there."""
        for berth in self._by_column.get((spot[0] >> 4, spot[2] >> 4), ()):
            if self.offset(berth, spot) in berth.model.cells:
                return berth
        return None

    def cell_at(self, spot: Spot) -> Cell | None:
        return None if (berth := self.part_of(spot)) is None else berth.model.cells[self.offset(berth, spot)]

    def cabin_at(self, feet: Point) -> Berth | None:
        waist = math.floor(feet[0]), math.floor(feet[1]) + 1, math.floor(feet[2])
        for berth in self._by_column.get((waist[0] >> 4, waist[2] >> 4), ()):
            if self.offset(berth, waist) in berth.model.cabin:
                return berth
        return None

    def is_in_box(self, berth: Berth, point: Point, beneath: int = 0) -> bool:
        (x, y, z), low, high = self.offset(berth, point), berth.model.low, berth.model.high
        return low[0] <= x <= high[0] and -beneath <= y <= high[1] and low[2] <= z <= high[2]

    def would_trap(self, berth: Berth, feet: Point) -> bool:
        """Whether a ship there would hold that body in its hull, or in the ground that it guards."""
        x, y, z = self.offset(berth, feet)
        is_in_hull = any(berth.model.cells.get((x, y + up, z), AIR) != AIR for up in (0, 1))
        return is_in_hull or (y < 0 and self.is_in_box(berth, feet, _GUARDED_BENEATH))

    def waking_place(self, berth: Berth, use: str = "medbay") -> Point:
        (x, y, z), (dx, dy, dz) = berth.spot, berth.model.plan.waking_places[use]
        return self._torus.wrap_point(x + dx + 0.5, float(y + dy), z + dz + 0.5)

    def offset(self, berth: Berth, point: Point) -> Spot:
        x, y, z = berth.spot
        dx, dz = self._torus.offset(x, z, point[0], point[2])
        return math.floor(dx), math.floor(point[1]) - y, math.floor(dz)
