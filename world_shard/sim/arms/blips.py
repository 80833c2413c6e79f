"""What the crew of a rig with radar is shown of those around it."""

import numpy as np

from shared.protocol.arms import Blips
from world_shard.sim.arms.layouts import MONSTERS, OTHERS
from world_shard.sim.arms.ordnance import TICKS_PER_S
from world_shard.sim.arms.spotting import is_friend
from world_shard.sim.arms.targets import survey
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.world import World

RADAR_BLOCKS, MOST_BLIPS = 64, 32


def show_blips(world: World, inbox: Inbox, outbox: Outbox) -> None:
    """Machines are hostile; and where players may fight, so are all who are no allies."""
    due = [
        (world.players[slot], post.seating.rig.slot)
        for slot, post in world.arms.posts.items()
        if (slot + world.tick) % TICKS_PER_S == 0 and post.loadout.type.values["enableentityradar"]
    ]
    if not due:
        return
    targets, (width, depth) = survey(world).targets, (world.torus.width, world.torus.depth)
    slots, own = np.flatnonzero(targets["is_plain"]), [slot for _, slot in due]
    dx = (targets["x"][slots] - targets["x"][own, None] + width / 2) % width - width / 2
    dz = (targets["z"][slots] - targets["z"][own, None] + depth / 2) % depth - depth / 2
    found = np.stack(np.broadcast_arrays(np.rint(dx), np.rint(dz), slots, targets["sort"][slots]), axis=2).astype(int)
    gaps = np.where(targets["rig"][slots] == targets["rig"][own, None], np.inf, np.hypot(dx, dz))
    for (player, _), row, distances in zip(due, found, gaps, strict=True):
        nearest = distances.argsort()[: min(np.count_nonzero(distances <= RADAR_BLOCKS), MOST_BLIPS)]
        blips = [
            (x, z, sort == MONSTERS or (sort != OTHERS and world.preset.pvp and not is_friend(world, player, slot)))
            for x, z, slot, sort in row[nearest].tolist()
        ]
        world.tell(player, Blips(tuple(blips)))
