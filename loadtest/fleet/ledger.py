"""What one bot is owed, worked out from its accepted intents and never from what the server says that they did."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

from loadtest.client.catalogue import Catalogue
from loadtest.client.session import Session
from shared.cells import AIR, CUBE, GLOW_ITEM, NO_COLOUR, Cell, Stack
from shared.geometry import Spot
from shared.protocol.intents import Mine, Place, Restyle, Travel
from shared.protocol.registry import NumberedIntent


class Ledger:
    def __init__(self, world: str, kit: Counter[str], catalogue: Catalogue) -> None:
        self.world = world
        self.visited = {world}
        self.items = kit.copy()
        self.cells: defaultdict[str, dict[Spot, Cell]] = defaultdict(dict)
        """By world. No two bots may change the same cell."""
        self._catalogue = catalogue

    def entry_for(self, intent: NumberedIntent, session: Session) -> Callable[[], None]:
        """What to call if the intent is accepted. It goes by what the bot sees as it submits it."""
        match intent:
            case Mine():
                spot = session.terrain.torus.wrap_spot(intent.x, intent.y, intent.z)
                return partial(self._mined, intent.world, spot, session.terrain.cell(spot))
            case Place():
                spot = session.terrain.torus.wrap_spot(intent.x, intent.y, intent.z)
                return partial(self._placed, intent, spot, session.inventory[intent.slot])
            case Restyle():
                return partial(self._restyled, intent, session.inventory[intent.slot])
            case Travel():
                return partial(self._travelled, intent.to_world)
        return lambda: None

    def _mined(self, world: str, spot: Spot, seen: Cell | None) -> None:
        cell = self.cells[world].get(spot, seen)
        self.cells[world][spot] = AIR
        if cell is not None and (block := self._catalogue.blocks.get(cell.block)) is not None:
            for item, amount in block.drops:
                self.items[item] += amount

    def _placed(self, intent: Place, spot: Spot, stack: Stack | None) -> None:
        if stack is not None and (block := self._catalogue.items[stack.item].block) is not None:
            facing = 0 if stack.shape == CUBE else 4 * intent.up + intent.turn
            self.cells[intent.world][spot] = Cell(block, stack.shape, facing, stack.tint, stack.glow)
            self.items[stack.item] -= 1

    def _restyled(self, intent: Restyle, stack: Stack | None) -> None:
        if stack is not None and intent.glow not in (NO_COLOUR, stack.glow):
            self.items[GLOW_ITEM] -= intent.amount

    def _travelled(self, world: str) -> None:
        self.world = world
        self.visited.add(world)
