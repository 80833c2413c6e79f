"""The cells of a ship, as the simulation asks for them. Spots are offsets from the middle of its lowest layer."""

from collections.abc import Mapping, Sequence

import numpy as np

from shared.cells import AIR, Cell
from shared.content import Block
from shared.content.ships import Ship
from shared.geometry import Spot
from shared.records import ShipEdit
from world_shard.sim.slabs import Codes, code_of


class ShipPlan:
    """A type of ship as it is built."""

    def __init__(self, ship: Ship, blocks: Mapping[str, Block], block_ids: Mapping[str, int]) -> None:
        self.key, self.cells = ship.key, ship.cells(blocks, block_ids)
        self.cabin = cabin = {offset for offset, cell in self.cells.items() if cell == AIR}
        parts = {at: blocks[ship.legend[letter].block] for at, letter in ship.letters.items() if letter in ship.legend}
        floor = sorted(at for at in cabin if _above(at, -1) in parts and _above(at) in cabin)
        floor = [at for at in floor if at[1] == min(y for _, y, _ in floor)] or sorted(cabin)
        uses = {block.use: at for at, block in parts.items()}
        self.waking_places = {use: _beside(uses.get(use, (0, 0, 0)), floor) for use in ("medbay", "bunk")}
        self.fixed = {at for at, block in parts.items() if block.use or block.station}
        """What cannot be rebuilt, with the room that is needed to wake in."""
        self.fixed |= {_above(at, up) for at in self.waking_places.values() for up in (-1, 0, 1)}
        self.plating = sorted(at for at in parts if at[1] > 0 and at not in self.fixed)
        """What can be shot away."""
        door = min((at for at, block in parts.items() if block.door), default=(0, 0, max(z for _, _, z in self.cells)))
        self.doorstep = self._way_out(door)
        """The x and z of the ground from which it is boarded."""

    def _way_out(self, door: Spot) -> tuple[int, int]:
        (x, y, z), (xs, _, zs) = door, zip(*self.cells, strict=True)
        dx, dz = next((way for way in ((1, 0), (-1, 0), (0, -1)) if (x - way[0], y, z - way[1]) in self.cabin), (0, 1))
        while min(xs) <= x <= max(xs) and min(zs) <= z <= max(zs):
            x, z = x + dx, z + dz
        return x, z


class ShipModel:
    """A plan under its owner's edits. A gap in the hull counts as cabin."""

    def __init__(self, plan: ShipPlan, codes: Codes, edits: Sequence[ShipEdit] = ()) -> None:
        self.plan, self.key, self.edits = plan, plan.key, tuple(edits)
        self.changed = {edit[:3]: Cell(*edit[3:]) for edit in edits}
        self.cells = plan.cells | self.changed
        self.gaps = [at for at, cell in self.changed.items() if cell == AIR]
        self.cabin = plan.cabin.union(self.gaps)
        self.offsets = np.array(list(self.cells), np.int32)
        self.codes = np.array([code_of(cell, codes) for cell in self.cells.values()], np.uint8)
        self.low: Spot = tuple(self.offsets.min(axis=0).tolist())
        self.high: Spot = tuple(self.offsets.max(axis=0).tolist())
        self.radius = max(*self.high[::2], *map(abs, self.low))

    def edits_with(self, cells: Mapping[Spot, Cell | None]) -> tuple[ShipEdit, ...]:
        """None puts a cell back as it was built."""
        return tuple((*at, *cell) for at, cell in {**self.changed, **cells}.items() if cell is not None)


def _above(spot: Spot, up: int = 1) -> Spot:
    return spot[0], spot[1] + up, spot[2]


def _beside(part: Spot, floor: Sequence[Spot]) -> Spot:
    return min(floor, key=lambda at: (abs(at[0] - part[0]) + abs(at[2] - part[2]), abs(at[0])))
