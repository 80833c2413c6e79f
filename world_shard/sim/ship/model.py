"""A type of ship, in the forms that the simulation asks for."""

from collections.abc import Mapping

import numpy as np

from shared.cells import AIR
from shared.content import Block
from shared.content.ships import Ship
from shared.geometry import Spot
from world_shard.sim.slabs import Codes, code_of


class ShipModel:
    """All spots are offsets from the middle of its lowest layer."""

    def __init__(self, ship: Ship, blocks: Mapping[str, Block], block_ids: Mapping[str, int], codes: Codes) -> None:
        self.key, self.hold = ship.key, ship.hold
        self.cells = ship.cells(blocks, block_ids)
        self.offsets = np.array(list(self.cells), np.int32)
        self.codes = np.array([code_of(cell, codes) for cell in self.cells.values()], np.uint8)
        self.low: Spot = tuple(self.offsets.min(axis=0).tolist())
        self.high: Spot = tuple(self.offsets.max(axis=0).tolist())
        self.cabin = {offset for offset, cell in self.cells.items() if cell == AIR}
        parts = {at: blocks[ship.legend[letter].block] for at, letter in ship.letters.items() if letter in ship.legend}
        self.stations = {block.station for block in parts.values() if block.station}
        floor = sorted(at for at in self.cabin if (at[0], at[1] - 1, at[2]) in parts and _above(at) in self.cabin)
        self._floor = [at for at in floor if at[1] == min(y for _, y, _ in floor)] or sorted(self.cabin)
        self._uses: dict[str | None, Spot] = {block.use: at for at, block in parts.items()}
        door = min((at for at, block in parts.items() if block.door), default=(0, 0, self.high[2]))
        self.doorstep = self._way_out(door)
        """The x and z of the ground from which it is boarded."""

    def waking_place(self, use: str) -> Spot:
        """On the cabin's floor, next to the medbay or the bunk."""
        x, _, z = self._uses.get(use, (0, 0, 0))
        return min(self._floor, key=lambda at: (abs(at[0] - x) + abs(at[2] - z), abs(at[0])))

    def _way_out(self, door: Spot) -> tuple[int, int]:
        x, y, z = door
        dx, dz = next((way for way in ((1, 0), (-1, 0), (0, -1)) if (x - way[0], y, z - way[1]) in self.cabin), (0, 1))
        while self.low[0] <= x <= self.high[0] and self.low[2] <= z <= self.high[2]:
            x, z = x + dx, z + dz
        return x, z


def _above(spot: Spot) -> Spot:
    return spot[0], spot[1] + 1, spot[2]
