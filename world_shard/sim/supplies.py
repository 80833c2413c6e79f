"""What a player can pay with: the inventory, and aboard their own ship or in a station its hold too."""

from collections.abc import Iterable

from shared.cells import Inventory, Stack
from shared.content import Amount
from shared.protocol.reasons import Reason
from shared.records import Progress
from world_shard.sim.inventory import give_all, give_some, pay
from world_shard.sim.player import Player
from world_shard.sim.world import World


def hold_of(world: World, progress: Progress) -> Inventory:
    return progress.hold + (None,) * (world.rules.shipyard.outfit(progress.ship).hold - len(progress.hold))


def is_aboard(world: World, player: Player) -> bool:
    berth = world.ships.cabin_at(world.standing_place(player))
    return player.craft is not None or (berth is not None and berth.owner == player.id)


def is_at_ship(world: World, player: Player) -> bool:
    """In a station it lies in the hangar."""
    return world.facts.kind == "station" or is_aboard(world, player)


def count_at_hand(world: World, player: Player, item: str) -> int:
    """Of plain stacks, which alone pay."""
    stacks = filter(None, _hold_at_hand(world, player) + player.inventory)
    return sum(stack.amount for stack in stacks if stack.is_like(Stack(item, 0)))


def has_all(world: World, player: Player, amounts: Iterable[Amount]) -> bool:
    return pay(_hold_at_hand(world, player) + player.inventory, amounts, 1, world.rules) is not None


def exchange(
    world: World, player: Player, price: Iterable[Amount], times: int = 1, gains: Iterable[Stack] = ()
) -> Reason | None:
    """All of it or nothing. The inventory pays first, and fills first."""
    hold = _hold_at_hand(world, player)
    if (rest := pay(hold + player.inventory, price, times, world.rules)) is None:
        return Reason.NOT_IN_INVENTORY
    inventory, overflow = rest[len(hold) :], []
    for stack in gains:
        inventory, left = give_some(inventory, stack, world.rules)
        overflow.append(stack._replace(amount=left))
    if (stowed := give_all(rest[: len(hold)], overflow, world.rules)) is None:
        return Reason.INVENTORY_FULL
    player.inventory = inventory
    if stowed != hold:
        player.progress = player.progress._replace(hold=stowed)
    return None


def pay_for_design(world: World, player: Player, blueprint: str | None, price: Iterable[Amount]) -> Reason | None:
    if player.rules.creative:
        return None
    if blueprint is not None and blueprint not in player.progress.blueprints:
        return Reason.NEEDS_BLUEPRINT
    return exchange(world, player, price)


def stow_in_hold(world: World, player: Player, stacks: Iterable[Stack]) -> tuple[Stack, ...]:
    """Returns what did not fit."""
    hold = before = hold_of(world, player.progress)
    rest = []
    for stack in stacks:
        hold, left = give_some(hold, stack, world.rules)
        rest += [stack._replace(amount=left)] if left else []
    if hold is not before:
        player.progress = player.progress._replace(hold=hold)
    return tuple(rest)


def _hold_at_hand(world: World, player: Player) -> Inventory:
    return hold_of(world, player.progress) if is_at_ship(world, player) else ()
