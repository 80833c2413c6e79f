"""Sends the terrain that players are owed, in turns and within a budget, and the blobs that they report missing."""

import numpy as np

from shared.protocol import state
from shared.protocol.intents import Report
from shared.protocol.limits import HASH_BYTES
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.player import Player
from world_shard.sim.streaming_kernels import announce, take_reported
from world_shard.sim.views import DISC, INLINE
from world_shard.sim.world import World

COLUMNS_PER_TICK = 2_500
"""Or one for each player, if that is more. Walking uses up a quarter of one a tick, and flying half."""
_TAGS = state.Column.TAG, state.Sections.TAG


def install_slabs(world: World, inbox: Inbox, outbox: Outbox) -> None:
    for slab in inbox.slabs:
        world.terrain.install(slab)


def stream_terrain(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if budget := _take_turns(world, max(COLUMNS_PER_TICK, len(world.players)), outbox):
        _take_turns(world, budget, outbox)  # now, or a chunk that is edited in every tick would never be announced


def _take_turns(world: World, budget: int, outbox: Outbox) -> int:
    """Returns what is left of the budget if edited chunks had to be packed first, or else 0."""
    records, views, terrain, shelf = world.entities.records, world.views, world.terrain, world.terrain.shelf
    sizes, slots, lacks, views.next_turn, budget = announce(
        records,
        (views.panes, views.offered),
        DISC,
        terrain.occupancy.column_rows,
        (shelf.levels, shelf.numbers, shelf.hashes),
        views.scratch,
        _TAGS,
        views.next_turn,
        budget,
    )
    if len(slots):
        outbox.send_each(views.scratch[: sizes.sum()], sizes, slots)
        for slot in slots[records["mode"][slots] == INLINE].tolist():
            numbers = views.offered[slot, : records["unreported"][slot]].tolist()
            records["unreported"][slot] = 0
            outbox.send_encoded(slot, b"".join(dict.fromkeys(map(shelf.messages.__getitem__, numbers))))
    packed = [terrain.supply((cx, cz), section) for cx, cz, section in lacks]
    return max(budget, 0) if any(packed) else 0


def report(world: World, player: Player, intent: Report, outbox: Outbox) -> None:
    shelf, reported = world.terrain.shelf, np.frombuffer(intent.misses + intent.hits, "<u8")
    order = reported.argsort(kind="stable")
    found = take_reported(
        world.entities.records, player.slot, world.views.offered, shelf.hashes, reported[order], order
    )
    world.tally["blob_hits"] += len(intent.hits) // HASH_BYTES
    world.tally["blob_misses"] += len(intent.misses) // HASH_BYTES
    missed = found[: len(intent.misses) // HASH_BYTES].tolist()
    if blobs := b"".join(map(shelf.messages.__getitem__, missed)):
        outbox.send_encoded(player.slot, blobs)
