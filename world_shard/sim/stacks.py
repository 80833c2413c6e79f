"""What a player can do within their inventory: move, restyle and destroy stacks."""

from shared.cells import CUBE, GLOW_ITEM, NO_COLOUR, Inventory, Stack
from shared.protocol.intents import Discard, MoveStack, Restyle
from shared.protocol.reasons import Reason
from world_shard.sim.access import Verdict
from world_shard.sim.inventory import give_all, take, take_from, with_slot
from world_shard.sim.player import Player
from world_shard.sim.world import World


def move_stack(world: World, player: Player, intent: MoveStack) -> Verdict:
    source, target = player.inventory[intent.slot], player.inventory[intent.to_slot]
    if source is None or (rest := take_from(player.inventory, intent.slot, intent.amount)) is None:
        return Reason.NOT_IN_INVENTORY
    if intent.slot == intent.to_slot:
        return None
    if target is None or target.is_like(source):
        total = intent.amount + (target.amount if target else 0)
        if total > world.rules.stack_limit(source.item):
            return Reason.INVENTORY_FULL
        player.inventory = with_slot(rest, intent.to_slot, source._replace(amount=total))
    elif intent.amount == source.amount:
        player.inventory = with_slot(with_slot(rest, intent.slot, target), intent.to_slot, source)
    else:
        return Reason.OCCUPIED
    return None


def restyle(world: World, player: Player, intent: Restyle) -> Verdict:
    stack = player.inventory[intent.slot]
    inventory: Inventory | None = take_from(player.inventory, intent.slot, intent.amount)
    if stack is None or inventory is None:
        return Reason.NOT_IN_INVENTORY
    number = world.rules.placed_by(stack.item)
    block = None if number is None else world.rules.blocks[number]
    coloured = intent.tint != NO_COLOUR or intent.glow != NO_COLOUR
    if block is None or (coloured and not block.tintable) or (intent.shape != CUBE and not block.shapeable):
        return Reason.NOT_STYLEABLE
    if intent.glow not in (NO_COLOUR, stack.glow) and not player.rules.creative:
        inventory = take(inventory, {GLOW_ITEM}, intent.amount)
        if inventory is None:
            return Reason.NEEDS_CRYSTAL
    styled = Stack(stack.item, intent.amount, intent.shape, intent.tint, intent.glow)
    if inventory[intent.slot] is None:  # a whole stack keeps its place in the hotbar
        inventory = with_slot(inventory, intent.slot, styled)
    elif (inventory := give_all(inventory, [styled], world.rules)) is None:
        return Reason.INVENTORY_FULL
    player.inventory = inventory
    return None


def discard(world: World, player: Player, intent: Discard) -> Verdict:
    if (rest := take_from(player.inventory, intent.slot, intent.amount)) is None:
        return Reason.NOT_IN_INVENTORY
    player.inventory = rest
    return None
