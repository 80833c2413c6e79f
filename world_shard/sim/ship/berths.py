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
    spot: Spot
    slot: int


class Berths:
    def __init__(self, torus: Torus, model: ShipModel) -> None:
        self._torus, self._model = torus, model
        self.by_owner: dict[int, Berth] = {}
        self._by_column: dict[ColumnKey, list[Berth]] = defaultdict(list)

    def add(self, berth: Berth) -> None:
        self.by_owner[berth.owner] = berth
        for column in self.columns_under(berth.spot):
            self._by_column[column].append(berth)

    def remove(self, berth: Berth) -> None:
        del self.by_owner[berth.owner]
        for column in self.columns_under(berth.spot):
            self._by_column[column].remove(berth)

    def columns_under(self, spot: Spot) -> set[ColumnKey]:
        xs, zs = ({(spot[axis] + end[axis]) >> 4 for end in (self._model.low, self._model.high)} for axis in (0, 2))
        return {self._torus.wrap_column(cx, cz) for cx in xs for cz in zs}

    def at(self, spot: Spot) -> Berth | None:
        """The ship whose box, or the ground beneath it, holds the spot."""
        for berth in self._by_column.get((spot[0] >> 4, spot[2] >> 4), ()):
            if self.is_in_box(berth.spot, spot, _GUARDED_BENEATH):
                return berth
        return None

    def cell_at(self, spot: Spot) -> Cell | None:
        for berth in self._by_column.get((spot[0] >> 4, spot[2] >> 4), ()):
            if (cell := self._model.cells.get(self._offset(berth.spot, spot))) is not None:
                return cell
        return None

    def cabin_at(self, feet: Point) -> Berth | None:
        waist = math.floor(feet[0]), math.floor(feet[1]) + 1, math.floor(feet[2])
        for berth in self._by_column.get((waist[0] >> 4, waist[2] >> 4), ()):
            if self._offset(berth.spot, waist) in self._model.cabin:
                return berth
        return None

    def is_in_box(self, berth: Spot, point: Point, beneath: int = 0) -> bool:
        (x, y, z), low, high = self._offset(berth, point), self._model.low, self._model.high
        return low[0] <= x <= high[0] and -beneath <= y <= high[1] and low[2] <= z <= high[2]

    def would_trap(self, berth: Spot, feet: Point) -> bool:
        """Whether a ship there would hold that body in its hull, or in the ground that it guards."""
        x, y, z = self._offset(berth, feet)
        is_in_hull = any(self._model.cells.get((x, y + up, z), AIR) != AIR for up in (0, 1))
        return is_in_hull or (y < 0 and self.is_in_box(berth, feet, _GUARDED_BENEATH))

    def waking_place(self, berth: Spot, use: str) -> Point:
        dx, dy, dz = self._model.waking_place(use)
        return self._torus.wrap_point(berth[0] + dx + 0.5, float(berth[1] + dy), berth[2] + dz + 0.5)

    def _offset(self, berth: Spot, point: Point) -> Spot:
        dx, dz = self._torus.offset(berth[0], berth[2], point[0], point[2])
        return math.floor(dx), math.floor(point[1]) - berth[1], math.floor(dz)
