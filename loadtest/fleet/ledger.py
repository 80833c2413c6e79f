"""What one bot is owed, worked out from its accepted intents and never from what the server says that they did."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

from loadtest.client.session import Session
from shared.cells import AIR, CUBE, GLOW_ITEM, NO_COLOUR, Cell, Stack, read_inventory
from shared.geometry import Spot
from shared.protocol.ground import Species, Struck
from shared.protocol.intents import Activate, Attack, Craft, Discard, Mine, Place, Restyle, Travel
from shared.protocol.registry import NumberedIntent
from shared.protocol.space import Jump, Land, Launch


def stacks_of(session: Session) -> list[Stack]:
    """In the ship's hold and in the inventory. Recipes are paid from the last one back."""
    return list(filter(None, (*read_inventory(session.survival.ship.hold), *session.inventory)))


def count_items(stacks: list[Stack]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for stack in stacks:
        totals[stack.item] += stack.amount
    return totals


def capsules_of(session: Session) -> set[Spot]:
    return {spot for spot, landmark in session.belongings.landmarks.items() if landmark.kind == "capsule"}


class Ledger:
    """It counts what is made and used up. Stowing, looting and dying only move items, and leave no entry."""

    def __init__(self, session: Session) -> None:
        self.world = session.world
        self.visited = {session.world}
        self._items = count_items(stacks_of(session))
        self.may_gain: Counter[str] = Counter()
        """What it may have got besides: a wild plant's fruit, or the drops of a blow whose outcome it never heard."""
        self.cells: defaultdict[str, dict[Spot, Cell]] = defaultdict(dict)
        """By world. No two bots may change the same cell."""
        self.old_capsules = capsules_of(session)
        """From before the run, and no part of it."""
        self._session, self._catalogue = session, session.catalogue

    @property
    def items(self) -> Counter[str]:
        owed = self._items.copy()
        owed.subtract(self._session.survival.fed)
        return owed

    @property
    def may_lose(self) -> Counter[str]:
        """A meal from the suit, for each visit that ended while it was hungry."""
        meals, items = len(self._session.survival.hungry_visits), self._catalogue.items.values()
        return Counter({item.key: meals for item in items if meals and "hunger" in dict(item.figures)})

    def crates(self, world: str) -> list[Spot]:
        return [spot for spot, cell in self.cells[world].items() if self._catalogue.blocks[cell.block].slots]

    def entry_for(self, intent: NumberedIntent) -> Callable[[], None]:
        """What to call if the intent is accepted. It goes by what the bot sees as it submits it."""
        session = self._session
        match intent:
            case Mine():
                spot = session.terrain.torus.wrap_spot(intent.x, intent.y, intent.z)
                return partial(self._mined, intent.world, spot, session.terrain.cell(spot))
            case Place():
                spot = session.terrain.torus.wrap_spot(intent.x, intent.y, intent.z)
                return partial(self._placed, intent, spot, session.inventory[intent.slot])
            case Restyle():
                return partial(self._restyled, intent, session.inventory[intent.slot])
            case Travel() | Land() | Jump():
                return partial(self._travelled, intent.to_world)
            case Launch():
                return partial(self._travelled, self._catalogue.worlds[intent.world].system)
            case Craft():
                return partial(self._crafted, intent, stacks_of(session))
            case Activate():
                return partial(self._activated, session.inventory[intent.slot])
            case Discard():
                return partial(self._discarded, session.inventory[intent.slot], intent.amount)
            case Attack() if intent.entity not in session.others:
                target = session.others.rest.get(intent.entity)
                species = None if target is None else session.survival.species.get(target.model)
                return partial(self._attacked, species, session.entries, session.survival.blow)
        return lambda: None

    def _mined(self, world: str, spot: Spot, seen: Cell | None) -> None:
        cell = self.cells[world].get(spot, seen)
        self.cells[world][spot] = AIR
        if cell is not None and (block := self._catalogue.blocks.get(cell.block)) is not None:
            for item, amount in block.drops:
                self._items[item] += amount
            if (plant := self._session.survival.flora.get(block.id)) is not None and plant.fruit:
                self.may_gain[plant.fruit] += 1

    def _placed(self, intent: Place, spot: Spot, stack: Stack | None) -> None:
        if stack is not None and (block := self._catalogue.items[stack.item].block) is not None:
            facing = 0 if stack.shape == CUBE else 4 * intent.up + intent.turn
            self.cells[intent.world][spot] = Cell(block, stack.shape, facing, stack.tint, stack.glow)
            self._items[stack.item] -= 1

    def _restyled(self, intent: Restyle, stack: Stack | None) -> None:
        if stack is not None and intent.glow not in (NO_COLOUR, stack.glow):
            self._items[GLOW_ITEM] -= intent.amount

    def _travelled(self, world: str) -> None:
        self.world = world
        self.visited.add(world)

    def _crafted(self, intent: Craft, stacks: list[Stack]) -> None:
        recipe, items = self._catalogue.recipes[intent.recipe], self._catalogue.items
        self._items[recipe.item] += recipe.amount * intent.times
        plain = [stack for stack in reversed(stacks) if stack == Stack(stack.item, stack.amount)]
        for wanted, amount in recipe.inputs:
            due = amount * intent.times
            for stack in plain if wanted not in items else ():
                if wanted in items[stack.item].groups:
                    self._items[stack.item] -= (paid := min(due, stack.amount))
                    due -= paid
            if due:
                self._items[wanted] -= due

    def _activated(self, stack: Stack | None) -> None:
        if stack is not None and self._catalogue.items[stack.item].use in ("consume", "deploy"):
            self._items[stack.item] -= 1

    def _discarded(self, stack: Stack | None, amount: int) -> None:
        if stack is not None:
            self._items[stack.item] -= amount

    def _attacked(self, species: Species | None, entries: int, earlier: Struck | None) -> None:
        survival = self._session.survival
        if species is None or entries != self._session.entries or survival.blow is None or survival.blow is earlier:
            for each in survival.species.values() if species is None else (species,):
                self.may_gain.update(dict(each.drops))
        elif survival.blow.health == 0:
            self._items.update(dict(species.drops))
