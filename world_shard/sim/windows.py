"""Slides each player's window of columns along with them, and notes what they are owed of it."""

import numpy as np

from shared.protocol import state
from shared.protocol.intents import Pull
from shared.protocol.limits import ANNOUNCED_RADIUS, PULL_DEPTH
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.grid import watched_columns
from world_shard.sim.player import Player
from world_shard.sim.streaming_kernels import mark_offered
from world_shard.sim.views import DISC
from world_shard.sim.window_kernels import note_pull, slide
from world_shard.sim.world import World

_SWEEP_TICKS = 20
_SWEPT_BACKLOG = 2_000


def slide_windows(world: World, inbox: Inbox, outbox: Outbox) -> None:
    terrain, records, panes = world.terrain, world.entities.records, world.views.panes
    rows = terrain.occupancy.column_rows
    data, sizes, slots, wants = slide(records, panes, DISC, rows, ANNOUNCED_RADIUS, state.Window.TAG)
    outbox.send_each(data, sizes, slots)
    for cx, cz, distance in wants:
        terrain.want((cx, cz), distance)


def pull(world: World, player: Player, intent: Pull, outbox: Outbox) -> None:
    ranges, terrain = np.array(intent.ranges, np.int32).reshape(-1, 4), world.terrain
    rows, levels = terrain.occupancy.column_rows, terrain.shelf.levels
    note_pull(world.entities.records, player.slot, world.views.panes, ranges, rows, levels, PULL_DEPTH)


def forget_unwatched(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if world.tick % _SWEEP_TICKS and not world.terrain.has_more_to_forget:
        return
    terrain, records, bound = world.terrain, world.entities.records, world.facts.cached_chunks
    if terrain.has_more_to_forget or terrain.chunk_count > bound or terrain.backlog > _SWEPT_BACKLOG:
        terrain.forget(watched_columns(records, *world.torus.columns), bound)
    if terrain.shelf.retired:
        terrain.shelf.clear_retired(mark_offered(records, world.views.offered, len(terrain.shelf.messages)))
