"""Slides each player's window of columns along with them, and notes what they are owed of it."""

import math
from functools import lru_cache

import numpy as np

from shared.geometry import MAX_SECTION, MIN_SECTION, ColumnKey, disc
from shared.protocol import state
from shared.protocol.intents import Pull
from shared.protocol.limits import ANNOUNCED_RADIUS, PULL_DEPTH
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.grid import watched_columns
from world_shard.sim.player import Player
from world_shard.sim.view import UNPUBLISHED
from world_shard.sim.world import World

SURFACE = 1 << MAX_SECTION - MIN_SECTION
"""In a mask of sections: all from the column's surface up, wherever that turns out to be."""
_SWEEP_TICKS = 20
_SWEPT_BACKLOG = 2_000


def section_mask(first: int, last: int) -> int:
    first, last = max(first, MIN_SECTION), min(last, MAX_SECTION - 1)
    return (1 << last + 1 - first) - 1 << first - MIN_SECTION if first <= last else 0


@lru_cache(maxsize=512)
def _gained(radius: int, step: ColumnKey | None) -> tuple[tuple[int, int, int], ...]:
    """The offsets that a disc gains by a step (None: from nowhere), nearest first, each with its distance."""
    return tuple(
        (dx, dz, int(math.hypot(dx, dz)))
        for dx, dz in disc(radius)
        if step is None or (dx + step[0]) ** 2 + (dz + step[1]) ** 2 > radius * radius
    )


def slide_windows(world: World, inbox: Inbox, outbox: Outbox) -> None:
    records = world.entities.records
    cx, cz, section = (np.floor(records[axis] / 16).astype(np.int32) for axis in "xzy")
    moved = (cx != records["view_cx"]) | (cz != records["view_cz"]) | (section != records["view_section"])
    slots = np.flatnonzero((moved | (records["radius"] == 0)) & (records["handle"] != 0))
    records["view_cx"], records["view_cz"], records["view_section"] = cx, cz, section
    for slot, x, z, level in zip(
        *(part.tolist() for part in (slots, cx[slots], cz[slots], section[slots])), strict=True
    ):
        player = world.players[slot]
        if player.view.centre is None:
            records[slot]["radius"] = player.view.radius
        _slide(world, player, (x, z), level, outbox)
        if player.view.owed:
            world.streaming[slot] = player


def _slide(world: World, player: Player, centre: ColumnKey, section: int, outbox: Outbox) -> None:
    view, terrain = player.view, world.terrain
    held, owed = view.held, view.owed
    across, deep = world.torus.columns
    half = deep // 2
    step = None if view.centre is None else world.torus.column_offset(view.centre, centre)
    if step is not None and max(map(abs, step)) + 2 * view.radius >= deep:
        # So long a step on so small a world could meet the old window from behind.
        step = None
    cx, cz = centre

    if step != (0, 0):
        outbox.send(player.slot, state.Window(cx, cz, view.radius))
        if view.centre is not None:
            old_x, old_z = view.centre
            for dx, dz, _ in _gained(view.radius, step and (-step[0], -step[1])):
                key = (old_x + dx) % across, (old_z + dz + half) % deep - half
                if step or sum(d * d for d in world.torus.column_offset(centre, key)) > view.radius**2:
                    del held[key]
                    owed.pop(key, None)
        unasked = SURFACE if view.mode in ("inline", "announced") else 0
        for dx, dz, distance in _gained(view.radius, step):
            key = (cx + dx) % across, (cz + dz + half) % deep - half
            if key not in held:
                held[key], owed[key] = UNPUBLISHED, unasked
                if key not in terrain.columns:
                    terrain.want(key, distance)

    if view.mode != "pulled":
        wanted = SURFACE | section_mask(section - 1, section + 1)
        for dx, dz, _ in _gained(min(view.radius, ANNOUNCED_RADIUS), step if section == view.section else None):
            key = (cx + dx) % across, (cz + dz + half) % deep - half
            owed[key] = owed.get(key, 0) | wanted
    view.centre, view.section = centre, section


def pull(world: World, player: Player, intent: Pull, outbox: Outbox) -> None:
    """Ranges outside the window are passed over: it may have slid since the client asked."""
    view = player.view
    for cx, cz, first, last in intent.ranges:
        key = cx, cz
        if view.held.get(key, UNPUBLISHED) != UNPUBLISHED:
            lowest = min(world.terrain.columns[key].ground, view.section) - PULL_DEPTH
            view.owed[key] = view.owed.get(key, 0) | section_mask(max(first, lowest), last)
            world.streaming[player.slot] = player


def forget_unwatched(world: World, inbox: Inbox, outbox: Outbox) -> None:
    terrain, bound = world.terrain, world.facts.cached_chunks
    if world.tick % _SWEEP_TICKS == 0 and (terrain.chunk_count > bound or terrain.backlog > _SWEPT_BACKLOG):
        terrain.forget(watched_columns(world.entities.records, *world.torus.columns), bound)
