"""Containers. What one holds changes in the same commit as the inventory on the other side."""

from collections.abc import Iterable

from shared.cells import AIR, Inventory
from shared.geometry import Spot
from shared.protocol.intents import Loot, Open, Stow
from shared.protocol.limits import CONTAINER_BLOCKS
from shared.protocol.reasons import Reason
from world_shard.sim.access import LATER, Later, Verdict, check_access
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.elements.stirring import alter
from world_shard.sim.inventory import give_some, with_slot
from world_shard.sim.player import Player
from world_shard.sim.rules import Rules
from world_shard.sim.supplies import hold_of
from world_shard.sim.world import World

_STOWED_TOGETHER = "material", "component"


def install_containers(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if inbox.containers:
        unsaved = {spot for changes in (world.unsaved, world.in_flight) if changes for spot in changes.containers}
        world.containers.install(inbox.containers, unsaved)


def open_container(world: World, player: Player, intent: Open) -> Verdict:
    if isinstance(found := _look_into(world, player, intent), Reason | Later):
        return found
    return None


def stow(world: World, player: Player, intent: Stow) -> Verdict:
    if isinstance(found := _look_into(world, player, intent), Reason | Later):
        return found
    (spot, held), carried = found, player.inventory
    slots = stowed_together(carried, world.rules) if intent.slot is None else [intent.slot]
    if not any(carried[slot] for slot in slots):
        return Reason.NOT_IN_INVENTORY
    rest, filled = move_stacks(carried, slots, intent.amount, held, world.rules)
    if filled == held:
        return Reason.CONTAINER_FULL
    player.inventory = rest
    _fill(world, player, spot, filled)
    return None


def loot(world: World, player: Player, intent: Loot) -> Verdict:
    if isinstance(found := _look_into(world, player, intent), Reason | Later):
        return found
    spot, held = found
    if not (slots := [slot for slot, stack in enumerate(held) if stack and intent.slot in (None, slot)]):
        return Reason.NOTHING_THERE
    rest, filled = move_stacks(held, slots, intent.amount, player.inventory, world.rules)
    if rest == held:
        return Reason.INVENTORY_FULL
    player.inventory = filled
    _fill(world, player, spot, rest)
    if not any(rest) and world.cell_at(spot).block == world.rules.capsule.block:
        clear_cell(world, spot, player.id)
    return None


def contents_of(world: World, spot: Spot) -> Inventory | None:
    """None until it has been loaded. Generated loot is rolled when it is first asked for."""
    held = world.containers.get(spot)
    if held is not None and spot in world.sites.loot and (key := "rolled/{}/{}/{}".format(*spot)) not in world.notes:
        world.note(key, 1)
        world.fill_container(spot, held := world.sites.roll_loot(spot))
    return held


def clear_cell(world: World, spot: Spot, player_id: int) -> None:
    """Take a block away, with what is kept for it. A container must be loaded."""
    if (block := world.block_at(spot)) is not None and block.slots:
        world.fill_container(spot, ())
    if spot in world.landmarks.by_spot:
        world.set_landmark(spot, None)
    alter(world, spot, AIR, player_id)


def _fill(world: World, player: Player, spot: Spot, slots: Inventory) -> None:
    if world.ships.cell_at(spot) is None:
        world.fill_container(spot, slots)
    else:
        player.progress = player.progress._replace(hold=slots)
        world.unsaved.shown[spot] = slots


def _look_into(world: World, player: Player, intent: Open | Stow | Loot) -> tuple[Spot, Inventory] | Reason | Later:
    """From now on the player is shown what it holds."""
    spot = world.torus.wrap_spot(intent.x, intent.y, intent.z)
    if (verdict := check_access(world, player, spot, range_blocks=CONTAINER_BLOCKS)) is not None:
        return verdict
    if (block := world.block_at(spot)) is not None and block.use == "hold" and (ship := world.ships.part_of(spot)):
        if ship.owner != player.id:
            return Reason.PROTECTED
        held: Inventory | None = hold_of(world, player.progress)
    elif block is None or not block.slots:
        return Reason.NOTHING_THERE
    elif (held := contents_of(world, spot)) is not None and len(held) > block.slots:
        held = tuple(filter(None, held))  # left by a larger one that was rolled back
    if held is None:
        return LATER
    held += (None,) * (block.slots - len(held))
    player.container, world.unsaved.shown[spot] = spot, held
    return spot, held


def stowed_together(carried: Inventory, rules: Rules) -> list[int]:
    items = enumerate(map(rules.item_in, carried))
    return [slot for slot, item in items if item is not None and item.category in _STOWED_TOGETHER]


def move_stacks(
    source: Inventory, slots: Iterable[int], most: int | None, target: Inventory, rules: Rules
) -> tuple[Inventory, Inventory]:
    """What fits, of each of the slots."""
    for slot in slots:
        if (stack := source[slot]) is not None:
            offered = min(stack.amount, most or stack.amount)
            target, left = give_some(target, stack._replace(amount=offered), rules)
            source = with_slot(source, slot, stack._replace(amount=stack.amount - offered + left))
    return source, target
