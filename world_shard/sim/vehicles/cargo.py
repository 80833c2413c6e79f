"""What a player puts into a rig's hold, or takes out."""

from shared.cells import Inventory
from shared.protocol.reasons import Reason
from shared.protocol.rigs import Cargo, Haul
from world_shard.sim.containers import move_stacks, stowed_together
from world_shard.sim.player import Player
from world_shard.sim.vehicles.reach import check_working, find_rig
from world_shard.sim.vehicles.rig import Rig
from world_shard.sim.world import World

_EJECTION_SLOTS = 2
"""Most planes of packs have no cargo, and yet must take parachutes."""


def haul(world: World, player: Player, intent: Haul) -> Reason | None:
    if isinstance(rig := find_rig(world, player, intent), Reason):
        return rig
    held, carried = _cargo_of(rig), player.inventory
    if intent.way == "stow":
        slots = stowed_together(carried, world.rules) if intent.slot is None else [intent.slot]
        if not (slots := [slot for slot in slots if slot < len(carried) and carried[slot]]):
            return Reason.NOT_IN_INVENTORY
        if refusal := check_working(rig):
            return refusal
        rest, filled = move_stacks(carried, slots, intent.amount, held, world.rules)
        if filled == held:
            return Reason.CONTAINER_FULL
        player.inventory, rig.cargo = rest, filled
    else:
        if not (slots := [slot for slot, stack in enumerate(held) if stack and intent.slot in (None, slot)]):
            return Reason.NOTHING_THERE
        rest, filled = move_stacks(held, slots, intent.amount, carried, world.rules)
        if rest == held:
            return Reason.INVENTORY_FULL
        player.inventory, rig.cargo = filled, rest
    world.rigs.unsaved.add(rig)
    for slot in [
        player.slot,
        *(slot for slot, opened in world.rigs.opened.items() if opened is rig and slot != player.slot),
    ]:
        if world.players[slot].final_place is None:
            show_cargo(world, world.players[slot], rig)
    return None


def _cargo_of(rig: Rig) -> Inventory:
    """What a reload has left no room for stays until it is taken out."""
    values = rig.type.values if rig.type else None
    size = max(values["inventorysize"], _EJECTION_SLOTS * values["enableejectionseat"]) if values else 0
    held = rig.cargo if len(rig.cargo) <= size else tuple(filter(None, rig.cargo))
    return held + (None,) * (size - len(held))


def show_cargo(world: World, player: Player, rig: Rig) -> None:
    world.rigs.opened[player.slot] = rig
    world.rigs.told.pop(player.slot, None)
    world.tell_once_stored(player, Cargo(rig.slot, _cargo_of(rig)))
