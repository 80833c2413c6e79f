"""What one bot is owed, worked out from its accepted intents and never from the state that the server sends."""

from collections import Counter, defaultdict

from shared.cells import AIR, Cell
from shared.geometry import Spot
from shared.protocol.state import BlockType


class Ledger:
    def __init__(self, world: str, kit: Counter[str]) -> None:
        self.world = world
        self.visited = {world}
        self.items = kit.copy()
        self.cells: defaultdict[str, dict[Spot, Cell]] = defaultdict(dict)
        """By world. No two bots hold the same cell: see `building`."""

    def mined(self, world: str, spot: Spot, block: BlockType) -> None:
        self.cells[world][spot] = AIR
        for item, amount in block.drops:
            self.items[item] += amount

    def placed(self, world: str, spot: Spot, item: str, cell: Cell) -> None:
        self.cells[world][spot] = cell
        self.items[item] -= 1

    def travelled(self, world: str) -> None:
        self.world = world
        self.visited.add(world)
