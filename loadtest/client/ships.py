"""The parked ships that a client has in view. Their cells lie over the terrain."""

import math
from collections.abc import Mapping

from shared.cells import AIR, Cell
from shared.geometry import Point, Spot, Torus
from shared.protocol.ground import ShipType

Layout = Mapping[Spot, Cell]


def layout_of(ship: ShipType) -> Layout:
    return {(x, y, z): Cell(*cell) for x, y, z, *cell in ship.cells}


class Ships:
    def __init__(self, torus: Torus) -> None:
        self._torus = torus
        self._parked: dict[int, tuple[Spot, Layout]] = {}
        """By entity."""

    def __bool__(self) -> bool:
        return bool(self._parked)

    def park(self, entity: int, at: Point, layout: Layout) -> None:
        self._parked[entity] = (round(at[0]), round(at[1]), round(at[2])), layout

    def forget(self, entity: int) -> None:
        self._parked.pop(entity, None)

    def cell(self, spot: Spot) -> Cell | None:
        """None outside all ships."""
        for (x, y, z), layout in self._parked.values():
            dx, dz = self._torus.offset(x, z, spot[0], spot[2])
            if (cell := layout.get((int(dx), spot[1] - y, int(dz)))) is not None:
                return cell
        return None

    def is_in_cabin(self, feet: Point) -> bool:
        return self.cell((math.floor(feet[0]), math.floor(feet[1]) + 1, math.floor(feet[2]))) == AIR
