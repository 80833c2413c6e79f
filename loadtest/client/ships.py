"""The parked ships that a client has in view. Their cells lie over the terrain."""

import math
from collections.abc import Mapping

from shared.cells import AIR, Cell
from shared.geometry import ColumnKey, Point, Spot, Torus
from shared.protocol.ground import ShipType
from shared.protocol.space import Hull

Layout = Mapping[Spot, Cell]


def layout_of(ship: ShipType) -> Layout:
    return {(x, y, z): Cell(*cell) for x, y, z, *cell in ship.cells}


class Ships:
    def __init__(self, torus: Torus) -> None:
        self._torus = torus
        self._parked: dict[int, tuple[Spot, Layout]] = {}
        """By entity."""
        self._plans: dict[int, Layout] = {}
        self._by_column: dict[ColumnKey, set[int]] = {}

    def __bool__(self) -> bool:
        return bool(self._parked)

    @property
    def berths(self) -> list[Spot]:
        return [berth for berth, _ in self._parked.values()]

    def park(self, entity: int, at: Point, plan: Layout, edits: Layout | None = None) -> None:
        self.forget(entity)
        self._plans[entity], layout = plan, {**plan, **edits} if edits else plan
        x, _, z = berth = round(at[0]), round(at[1]), round(at[2])
        self._parked[entity] = berth, layout
        for column in {(x + dx >> 4, z + dz >> 4) for dx, _, dz in layout}:
            self._by_column.setdefault(self._torus.wrap_column(*column), set()).add(entity)

    def on_hull(self, hull: Hull) -> None:
        if hull.entity is not None and hull.entity in self._parked:
            edits = {(x, y, z): Cell(*cell) for x, y, z, *cell in hull.cells}
            self.park(hull.entity, self._parked[hull.entity][0], self._plans[hull.entity], edits)

    def forget(self, entity: int) -> None:
        if self._parked.pop(entity, None) is not None:
            self._by_column = {key: rest for key, over in self._by_column.items() if (rest := over - {entity})}

    def cell(self, spot: Spot) -> Cell | None:
        """None outside all ships."""
        for entity in self._by_column.get(self._torus.wrap_column(spot[0] >> 4, spot[2] >> 4), ()):
            (x, y, z), layout = self._parked[entity]
            dx, dz = self._torus.offset(x, z, spot[0], spot[2])
            if (cell := layout.get((int(dx), spot[1] - y, int(dz)))) is not None:
                return cell
        return None

    def is_in_cabin(self, feet: Point) -> bool:
        return self.cell((math.floor(feet[0]), math.floor(feet[1]) + 1, math.floor(feet[2]))) == AIR
