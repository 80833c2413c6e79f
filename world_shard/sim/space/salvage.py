"""What floats where something was shot apart. Each is a note, changed in the same commit as the hold that takes it."""

from collections.abc import Sequence

import msgspec

from shared.cells import Stack
from shared.geometry import Point
from shared.protocol.ground import Flash, Reply
from shared.protocol.limits import TOW_BLOCKS, TRACTOR_BLOCKS
from shared.protocol.reasons import Reason
from shared.protocol.space import Tow
from world_shard.sim.access import Verdict
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.entities import SALVAGE
from world_shard.sim.ledger import changing
from world_shard.sim.player import Player
from world_shard.sim.space.bearings import check_aim, pair_up
from world_shard.sim.space.traffic import Salvage
from world_shard.sim.supplies import stow_in_hold
from world_shard.sim.world import World

FLOATS_S, MOST_FLOATING = 600.0, 500
_TOUCH_BLOCKS = 6
_ROUND_TICKS = 5
_REMINDER_S = 15.0


def spill(world: World, player: Player, at: Point, stacks: Sequence[Stack]) -> None:
    """A ship with no tractor is given what fits at once."""
    rest = tuple(stacks) if world.outfit_of(player).tractor else stow_in_hold(world, player, stacks)
    if rest:
        if len(world.traffic.salvage) >= MOST_FLOATING:
            _remove(world, next(iter(world.traffic.salvage)))
        key, salvage = f"salvage/{next(world.revisions)}", Salvage(at, rest, round(world.clock_s + FLOATS_S, 1))
        world.note(key, salvage)
        _add(world, key, salvage)


def tow(world: World, player: Player, intent: Tow) -> Verdict:
    if player.craft is None:
        return Reason.NOT_AT_HELM
    if not world.outfit_of(player).tractor:
        return Reason.NEEDS_MODULE
    if refusal := check_aim(world, player, intent, TOW_BLOCKS):
        return refusal
    if intent.entity not in world.traffic.salvage:
        return Reason.NOTHING_THERE
    return None if _take(world, player, intent.entity) else Reason.CONTAINER_FULL


def draw_salvage(world: World, inbox: Inbox, outbox: Outbox) -> None:
    traffic = world.traffic
    if not (world.is_space and world.players):
        return
    if not traffic.is_salvage_loaded:  # nobody is let in before the notes are there
        traffic.is_salvage_loaded = True
        stored = {
            key: msgspec.convert(note, Salvage) for key, note in world.notes.items() if key.startswith("salvage/")
        }
        for key in sorted(stored, key=lambda key: stored[key].until_s):
            _add(world, key, stored[key])
    if not traffic.salvage or world.tick % _ROUND_TICKS:
        return
    for slot in [slot for slot, (_, salvage) in traffic.salvage.items() if salvage.until_s <= world.clock_s]:
        _remove(world, slot)
    for slot, craft, blocks in pair_up(world, traffic.salvage, traffic.pilots, TRACTOR_BLOCKS):
        pilot = traffic.pilots[craft]
        is_in_reach = blocks <= _TOUCH_BLOCKS or world.outfit_of(pilot).tractor
        if is_in_reach and pilot.final_place is None and is_ready(world, pilot, Tow.NAME):
            with changing(world, pilot, Tow.NAME):
                if not _take(world, pilot, slot):
                    cool_down(world, pilot, Tow.NAME, _REMINDER_S)
                    world.tell(pilot, Reply("reply.hold_full"))


def _take(world: World, player: Player, slot: int) -> bool:
    """Returns whether any of it fitted."""
    key, salvage = world.traffic.salvage[slot]
    if (rest := stow_in_hold(world, player, salvage.stacks)) == salvage.stacks:
        return False
    world.show(world.entities.position(player.slot), Flash("tractor", salvage.at, 1.0))
    if rest:
        world.traffic.salvage[slot] = key, (salvage := salvage._replace(stacks=rest))
        world.note(key, salvage)
    else:
        _remove(world, slot)
    return True


def _add(world: World, key: str, salvage: Salvage) -> None:
    world.traffic.salvage[world.entities.add(salvage.at, 0.0, 0.0, SALVAGE, "", salvage.stacks[0].item)] = key, salvage


def _remove(world: World, slot: int) -> None:
    world.forget_note(world.traffic.salvage.pop(slot)[0])
    world.entities.remove(slot)
