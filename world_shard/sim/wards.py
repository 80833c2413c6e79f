"""The boxes that plugins protect. They are data, so that no explosion or liquid waits on a plugin's code."""

from collections.abc import Iterator
from typing import NamedTuple

from shared.geometry import ColumnKey, Spot, Torus


class Ward(NamedTuple):
    low: Spot
    size: Spot
    allowed: frozenset[int]


class Wards:
    def __init__(self, torus: Torus) -> None:
        self._torus = torus
        self._by_key: dict[str, Ward] = {}
        self.by_column: dict[ColumnKey, dict[str, Ward]] = {}

    def columns_of(self, ward: Ward) -> Iterator[ColumnKey]:
        xs, zs = (range(ward.low[n] >> 4, ((ward.low[n] + ward.size[n] - 1) >> 4) + 1) for n in (0, 2))
        return (self._torus.wrap_column(cx, cz) for cx in xs for cz in zs)

    def put(self, key: str, ward: Ward | None) -> None:
        if (old := self._by_key.pop(key, None)) is not None:
            for column in self.columns_of(old):
                del self.by_column[column][key]
                if not self.by_column[column]:
                    del self.by_column[column]
        if ward is not None:
            self._by_key[key] = ward
            for column in self.columns_of(ward):
                self.by_column.setdefault(column, {})[key] = ward

    def bars(self, player_id: int, spot: Spot) -> bool:
        """spot: wrapped."""
        near = self.by_column.get((spot[0] >> 4, spot[2] >> 4))
        return near is not None and any(
            player_id not in ward.allowed and self.meets(ward, spot, (1, 1, 1)) for ward in near.values()
        )

    def meets(self, ward: Ward, low: Spot, size: Spot) -> bool:
        """Whether it has a cell in common with that box."""
        (x, y, z), (across, up, deep) = ward.low, ward.size
        return (
            (low[0] + size[0] - 1 - x) % self._torus.width < across + size[0] - 1
            and (low[2] + size[2] - 1 - z) % self._torus.depth < deep + size[2] - 1
            and 0 <= low[1] + size[1] - 1 - y < up + size[1] - 1
        )
