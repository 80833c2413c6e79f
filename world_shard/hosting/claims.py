"""The checks on a box that a plugin wants to protect."""

from operator import index

from shared.geometry import MAX_Y, MIN_Y, Spot
from shared.protocol.limits import BASE_BLOCKS
from world_shard.plugins import LimitError
from world_shard.sim.access import is_shared
from world_shard.sim.wards import Ward
from world_shard.sim.world import World
from worldgen.pads import PAD_RADIUS

SIDE_BLOCKS, BOXES_PER_COLUMN = 128, 32


def box_between(world: World, low: Spot, high: Spot, allowed: frozenset[int] = frozenset()) -> Ward:
    x, y, z = map(index, low)
    across, up, deep = (index(end) - start + 1 for start, end in zip((x, y, z), high, strict=True))
    if min(across, up, deep) < 1:
        raise ValueError(f"{low} is not the low corner of a box that reaches to {high}")
    if max(across, deep) > SIDE_BLOCKS:
        raise LimitError(f"a box is at most {SIDE_BLOCKS} blocks across")
    return Ward(world.torus.wrap_spot(x, y, z), (across, up, deep), allowed)


def is_claimable(world: World, box: Ward, player_id: int) -> bool:
    wards = world.wards
    taken = [(site.corner, site.size) for site in world.facts.nature.sites]
    side = 2 * PAD_RADIUS + 1
    taken += [((p.x - PAD_RADIUS, MIN_Y, p.z - PAD_RADIUS), (side, MAX_Y - MIN_Y, side)) for p in world.facts.pads]
    side = 2 * BASE_BLOCKS + 1
    taken += [
        ((x - BASE_BLOCKS, y - BASE_BLOCKS, z - BASE_BLOCKS), (side, side, side))
        for (x, y, z), landmark in world.landmarks.by_spot.items()
        if landmark.kind == "base" and not is_shared(world, player_id, landmark.owner)
    ]
    near = (ward for column in wards.columns_of(box) for ward in wards.by_column.get(column, {}).values())
    taken += [(ward.low, ward.size) for ward in near if player_id not in ward.allowed]
    return not any(wards.meets(box, low, size) for low, size in taken)
