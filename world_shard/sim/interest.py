"""Tells each player who has come into view, who has gone, and where those in view are."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import ColumnKey
from shared.link import Deliveries
from shared.protocol import codec, state
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import KINDS
from world_shard.sim.grid import watchers
from world_shard.sim.interest_kernels import encode_movers, sight_changes
from world_shard.sim.world import World

PASS_TICKS = 2


def show_movers(world: World, inbox: Inbox, outbox: Outbox) -> None:
    records = world.entities.records
    if world.tick % PASS_TICKS or not len(records):
        return
    appeared, vanished = sight_changes(world.grid.heads, records)
    if len(vanished):
        subjects, counts, viewers = _by_subject(vanished[records["handle"][vanished & 0xFFFF] != 0])
        outbox.publish([codec.encode(state.Vanish(slot)) for slot in subjects], counts, viewers)
    if len(appeared):
        subjects, counts, viewers = _by_subject(appeared)
        poses, labels = records[["kind", "x", "y", "z", "yaw"]][subjects].tolist(), world.entities.labels
        payloads = [
            codec.encode(state.Appear(slot, KINDS[kind], labels[slot][0], x, y, z, yaw, labels[slot][1]))
            + world.entities.trailers.get(slot, b"")
            for slot, (kind, x, y, z, yaw) in zip(subjects, poses, strict=True)
        ]
        outbox.publish(payloads, counts, viewers)
    world.entities.recycle()
    parts = encode_movers(world.grid.heads, records, world.tick, world.tick // PASS_TICKS)
    outbox.movers = Deliveries(*(part.tobytes() for part in parts))


def tell_news(world: World, inbox: Inbox, outbox: Outbox) -> None:
    """Send what needs no commit."""
    told, shown, world.told, world.shown = world.told, world.shown, [], {}
    for player, message in told:
        if not player.gone:
            outbox.send(player.slot, message)
    show_by_column(world, shown, outbox)
    if world.proclaimed:
        outbox.send_to_all(list(world.players), b"".join(world.proclaimed))
        world.proclaimed = []


def show_by_column(world: World, messages: dict[ColumnKey, list[bytes]], outbox: Outbox) -> None:
    if messages:
        counts, audience = watchers(world.grid, world.entities.records, list(messages))
        outbox.publish(list(map(b"".join, messages.values())), counts, audience)


def _by_subject(pairs: NDArray[np.uint32]) -> tuple[list[int], NDArray[np.uint32], NDArray[np.uint16]]:
    pairs = np.sort(pairs)
    counts = np.bincount(pairs >> 16)
    subjects = np.flatnonzero(counts)
    return subjects.tolist(), counts[subjects].astype(np.uint32), pairs.astype(np.uint16)
