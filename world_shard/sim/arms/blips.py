"""What the crew of a rig with radar is shown of those around it."""

from itertools import islice

import numpy as np

from shared.protocol.arms import Blips
from shared.protocol.limits import TICKS_PER_S
from world_shard.sim.arms.layouts import MONSTERS, OTHERS
from world_shard.sim.arms.spotting import side_of
from world_shard.sim.arms.targets import survey
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.world import World

RADAR_BLOCKS, MOST_BLIPS = 64, 32


def show_blips(world: World, inbox: Inbox, outbox: Outbox) -> None:
    """Machines are hostile; and where players may fight, so are all who are no allies."""
    due = [
        post
        for slot, post in world.arms.posts.items()
        if (slot + world.tick) % TICKS_PER_S == 0 and post.loadout.type.values["enableentityradar"]
    ]
    if not due:
        return
    targets, (width, depth) = survey(world).targets, (world.torus.width, world.torus.depth)
    slots, own = np.flatnonzero(targets["is_plain"]), [post.seating.rig.slot for post in due]
    dx = (targets["x"][slots] - targets["x"][own, None] + width / 2) % width - width / 2
    dz = (targets["z"][slots] - targets["z"][own, None] + depth / 2) % depth - depth / 2
    squares = np.where(targets["rig"][slots] == targets["rig"][own, None], np.inf, dx * dx + dz * dz)
    order, counts = squares.argsort()[:, :MOST_BLIPS], (squares <= RADAR_BLOCKS**2).sum(axis=1).tolist()
    across = (np.rint(np.take_along_axis(each, order, 1)).astype(int).tolist() for each in (dx, dz))
    rows = zip(*across, slots[order].tolist(), targets["sort"][slots[order]].tolist(), strict=True)
    for post, count, row in zip(due, counts, rows, strict=True):
        team, is_pvp = {post.player.id, *post.player.allies}, world.preset.pvp
        blips = [
            (x, z, sort == MONSTERS or (is_pvp and sort != OTHERS and side_of(world, slot) not in team))
            for x, z, slot, sort in islice(zip(*row, strict=True), count)
        ]
        world.tell(post.player, Blips(tuple(blips)))
