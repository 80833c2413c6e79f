"""Sends the terrain that players are owed, in turns and within a budget, and the blobs that they report missing."""

from itertools import islice

from shared.geometry import MAX_SECTION, MIN_SECTION
from shared.protocol.intents import Report
from shared.protocol.limits import MAX_UNREPORTED
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.columns import Column
from world_shard.sim.player import Player
from world_shard.sim.view import UNPUBLISHED, View
from world_shard.sim.windows import SURFACE
from world_shard.sim.world import World

COLUMNS_PER_TICK, COLUMNS_PER_TURN = 2_500, 32
_ROOM = MAX_UNREPORTED - (MAX_SECTION - MIN_SECTION)
"""With more hashes than this unreported, the tallest column might not fit."""


def install_slabs(world: World, inbox: Inbox, outbox: Outbox) -> None:
    for slab in inbox.slabs:
        world.terrain.install(slab)


def stream_terrain(world: World, inbox: Inbox, outbox: Outbox) -> None:
    budget = COLUMNS_PER_TICK
    for slot in list(world.streaming):
        if budget <= 0:
            break
        player = world.streaming.pop(slot)
        budget -= _take_turn(world, player, outbox)
        if player.view.owed and player.view.unreported <= _ROOM:
            world.streaming[slot] = player


def _take_turn(world: World, player: Player, outbox: Outbox) -> int:
    view, columns = player.view, world.terrain.columns
    held, owed = view.held, view.owed
    turn = list(islice(owed.items(), COLUMNS_PER_TURN))
    messages: list[bytes] = []
    for key, wanted in turn:
        if (column := columns.get(key)) is None:
            continue
        if view.unreported > _ROOM:
            break
        if (sent := held[key]) == UNPUBLISHED:
            messages.append(column.header)
            sent = 0
        if wanted >= SURFACE:
            wanted |= -1 << column.surface - MIN_SECTION
        wanted &= ~sent & (2 << column.top - MIN_SECTION) - 1
        if unloaded := wanted & (1 << column.low - MIN_SECTION) - 1:
            world.terrain.want(key, 1, (unloaded & -unloaded).bit_length() - 1 + MIN_SECTION)
            owed[key] = unloaded
            wanted ^= unloaded
        else:
            del owed[key]
        held[key] = sent | wanted
        if wanted:
            _announce(view, column, wanted, messages)
    if messages:
        outbox.send_encoded(player.slot, b"".join(messages))
    return len(turn)


def _announce(view: View, column: Column, sections: int, messages: list[bytes]) -> None:
    while sections:
        lowest_bit = sections & -sections
        above_run = (sections + lowest_bit) & ~sections
        sections &= -above_run
        first, last = lowest_bit.bit_length() - 1 + MIN_SECTION, above_run.bit_length() - 2 + MIN_SECTION
        announcement, chunks = column.offer(first, last)
        messages.append(announcement)
        if view.mode == "inline":
            messages += dict(chunks).values()
        else:
            view.hold(chunks)


def report(world: World, player: Player, intent: Report, outbox: Outbox) -> None:
    view = player.view
    if blobs := view.release(intent.misses):
        outbox.send_encoded(player.slot, b"".join(blobs))
    view.release(intent.hits)
    if view.owed:
        world.streaming[player.slot] = player
