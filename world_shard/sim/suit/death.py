"""The dead wake at once, at their bunk or medbay. What they lose goes into a capsule in the same commit."""

from shared.cells import Inventory
from shared.geometry import Point, Spot
from shared.protocol.ground import Died
from world_shard.sim.access import LATER, Later, is_barred
from world_shard.sim.arrival_places import find_pad_side, pads_by_distance
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.capsules import find_room, leave_capsule
from world_shard.sim.ledger import changing
from world_shard.sim.player import Player
from world_shard.sim.suit.beaming import carry_off, has_headroom
from world_shard.sim.suit.gauges import suit_up, vitals_news
from world_shard.sim.world import World


def revive(world: World, inbox: Inbox, outbox: Outbox) -> None:
    for player, (cause, by) in list(world.dying.items()):
        kept = player.inventory if world.preset.keep_inventory else _tools_of(world, player)
        room = None if kept == player.inventory else find_room(world, world.standing_place(player))
        place = _waking_place(world, player)
        if isinstance(room, Later) or isinstance(place, Later):
            continue
        with changing(world, player, "death"):
            if room is not None:
                lost = [stack for stack, left in zip(player.inventory, kept, strict=True) if stack and not left]
                leave_capsule(world, player, room, lost, is_grave=True)
                player.inventory = kept
            carry_off(world, player, place)
        del world.dying[player]
        world.entities.records[player.slot]["frozen"] = False
        suit_up(world, player, ())
        world.tell(player, vitals_news(world, player))
        world.tell_once_stored(player, Died(cause, by, room))
        world.tally[f"deaths.{cause}"] += 1


def _tools_of(world: World, player: Player) -> Inventory:
    items = map(world.rules.item_in, player.inventory)
    return tuple(
        stack if item and item.category == "tool" else None for stack, item in zip(player.inventory, items, strict=True)
    )


def _waking_place(world: World, player: Player) -> Point | Later:
    if player.craft is not None:
        return world.entities.position(player.slot)
    bunk = player.progress.bunk
    if bunk is not None and bunk.world == world.facts.id:
        if not world.terrain.ensure_box(bunk.spot, bunk.spot):
            return LATER
        if _is_bunk(world, bunk.spot) and not is_barred(world, player, bunk.spot, using=True):
            return bunk.spot[0] + 0.5, bunk.spot[1] + 1.0, bunk.spot[2] + 0.5
    if (berth := world.ships.by_owner.get(player.id)) is not None:
        return world.ships.waking_place(berth, "bunk" if bunk and not bunk.world else "medbay")
    if world.facts.lobby is not None:
        return world.facts.lobby
    nearest = pads_by_distance(world, world.entities.position(player.slot))[0]
    return find_pad_side(world, player.id, nearest) or LATER


def _is_bunk(world: World, spot: Spot) -> bool:
    return (block := world.block_at(spot)) is not None and block.use == "bunk" and has_headroom(world, spot)
