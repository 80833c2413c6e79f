"""Lock-on, from a gunner's view."""

from shared.link import SLOT_MASK
from world_shard.sim.arms.guns import Gun, Post
from world_shard.sim.arms.layouts import AIRBORNE, GROUNDED, PLAYERS, SORTS
from world_shard.sim.arms.target_kernels import in_view
from world_shard.sim.arms.targets import eye_of, is_there
from world_shard.sim.world import World

FOOTINGS = {"aamissile": AIRBORNE, "atmissile": GROUNDED}
_ACQUIRING, _HOLDING = (200.0, 5.0, 1.0, 0.5), (200.0, 5.0, 1.0, 0.0)
"""Cones, as `in_view` takes them."""
_SEARCH_TICKS = 4


def track(world: World, post: Post, gun: Gun, is_loaded: bool) -> None:
    slot, scene = post.seating.player_slot, world.arms.range
    if not is_loaded or (post.target and not is_there(world, post.target)):
        post.drop_lock()
    if not is_loaded or not (post.target or (world.tick + slot) % _SEARCH_TICKS == 0):
        return
    first = post.target & SLOT_MASK
    among, cone = (scene.targets[first : first + 1], _HOLDING) if post.target else (scene.targets, _ACQUIRING)
    sorts = (1 << len(SORTS)) - 1 - (gun.values["ridableonly"] << PLAYERS)
    view = float(post.seating.steer.yaw), float(post.seating.steer.pitch)
    own, wanted = (
        (post.player.handle, scene.targets["rig"].item(slot)),
        (sorts, FOOTINGS[gun.values["type"]], 1),
    )
    found = in_view(
        among, scene.boxes, world.terrain.occupancy.cells, eye_of(world, post.seating), view, own, wanted, cone
    )
    if not len(found):
        post.drop_lock()
        return
    target = among[found[0]]
    post.target, post.lock_ticks, target["is_hunted"] = int(target["handle"]), post.lock_ticks + 1, True
    post.lock = min(post.lock_ticks / int(gun.values["locktime"] * (1 + target["stealth"])), 1.0)
