"""Inventories as values: each function returns a new one, so an intent that is refused halfway has changed nothing."""

from collections.abc import Callable, Container, Iterable

from shared.cells import Inventory, Stack
from shared.content import Amount
from world_shard.sim.rules import Rules


def with_slot(inventory: Inventory, slot: int, stack: Stack | None) -> Inventory:
    return (*inventory[:slot], stack if stack is not None and stack.amount else None, *inventory[slot + 1 :])


def take_from(inventory: Inventory, slot: int, amount: int) -> Inventory | None:
    """None if the slot holds fewer."""
    stack = inventory[slot]
    if stack is None or stack.amount < amount:
        return None
    return with_slot(inventory, slot, stack._replace(amount=stack.amount - amount))


def take(inventory: Inventory, items: Container[str], amount: int) -> Inventory | None:
    """Of any of the items, from plain stacks only, last slots first. None if there are too few."""
    return _take_where(inventory, lambda stack: stack.item in items and stack == Stack(*stack[:2]), amount)


def take_alike(inventory: Inventory, stacks: Iterable[Stack]) -> Inventory | None:
    """Each in its own variant, and from what those before it have left. None if there are too few."""
    for wanted in stacks:
        if (rest := _take_where(inventory, wanted.is_like, wanted.amount)) is None:
            return None
        inventory = rest
    return inventory


def _take_where(inventory: Inventory, will_do: Callable[[Stack], bool], amount: int) -> Inventory | None:
    missing = amount
    for slot in reversed(range(len(inventory))):
        if missing and (stack := inventory[slot]) and will_do(stack):
            taken = min(missing, stack.amount)
            inventory = with_slot(inventory, slot, stack._replace(amount=stack.amount - taken))
            missing -= taken
    return None if missing else inventory


def pay(inventory: Inventory, price: Iterable[Amount], times: int, rules: Rules) -> Inventory | None:
    """None unless all of it can be paid."""
    for part in price:
        if (rest := take(inventory, rules.content.choices[part.item], part.count * times)) is None:
            return None
        inventory = rest
    return inventory


def give_some(inventory: Inventory, given: Stack, rules: Rules) -> tuple[Inventory, int]:
    """Top up its like, then use empty slots. Also returns how many did not fit."""
    limit, left = rules.stack_limit(given.item), given.amount
    alike = [slot for slot, stack in enumerate(inventory) if stack is not None and stack.is_like(given)]
    for slot in alike + [slot for slot, stack in enumerate(inventory) if stack is None]:
        held = 0 if (stack := inventory[slot]) is None else stack.amount
        if (added := min(left, limit - held)) > 0:
            inventory = with_slot(inventory, slot, given._replace(amount=held + added))
            left -= added
        if not left:
            break
    return inventory, left


def give_all(inventory: Inventory, stacks: Iterable[Stack], rules: Rules) -> Inventory | None:
    """None unless all of it fits."""
    for stack in stacks:
        inventory, left = give_some(inventory, stack, rules)
        if left:
            return None
    return inventory
