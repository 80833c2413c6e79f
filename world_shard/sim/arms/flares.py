"""Flares, which do away with the missiles that come for their rig."""

from functools import partial

from world_shard.sim.arms.arsenal import Source
from world_shard.sim.arms.guns import Loadout, Post
from world_shard.sim.arms.ordnance import drifting
from world_shard.sim.arms.rounds import launch, may_show_extra, scatter
from world_shard.sim.arms.targets import survey
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.vehicles.rig import Rig
from world_shard.sim.world import World

_SMOKE = 10
_TICKS, _USUAL_TICKS = {2: (200, 300), _SMOKE: (60, 250)}, (100, 200)
"""By type: for how long they work, and how long after they are let off there are more."""
_VOLLEY_TICKS, _BURNING_TICKS = 20, 50


def let_off(world: World, post: Post) -> None:
    """From the first two seats. A rig with several types uses them in turn."""
    loadout, types = post.loadout, post.loadout.type.values["flaretype"]
    if types and post.seat < 2 and world.tick >= loadout.flares_tick:
        loadout.flare_type, loadout.flare_count = types[loadout.flare_count % len(types)], loadout.flare_count + 1
        active_ticks, recharge_ticks = _TICKS.get(loadout.flare_type, _USUAL_TICKS)
        loadout.flaring_tick, loadout.flares_tick = world.tick + active_ticks, world.tick + recharge_ticks
        world.arms.flaring.add(post.seating.rig)


def burn_flares(world: World, inbox: Inbox, outbox: Outbox) -> None:
    arms = world.arms
    for rig in sorted(arms.flaring, key=lambda rig: rig.id):
        loadout = arms.loadouts.get(rig)
        if loadout is None or world.tick >= loadout.flaring_tick or not (world.rigs.has(rig) and rig.is_working):
            arms.flaring.remove(rig)
            continue
        survey(world).targets["is_flaring"][rig.slot] = True
        if (loadout.flaring_tick - world.tick) % _VOLLEY_TICKS == 0:
            _show_volley(world, rig, loadout)


def _show_volley(world: World, rig: Rig, loadout: Loadout) -> None:
    pool, is_smoke = world.rigs, loadout.flare_type == _SMOKE
    flare = world.arms.ordnance_for("flare", str(loadout.flare_type), 0, partial(drifting, _BURNING_TICKS, -0.012))
    at, (vx, vy, vz) = pool.point(rig, loadout.type.values["flareoption"]), pool.velocity(rig)
    for _ in range(4):
        if may_show_extra(world):
            rise = 0.25 if is_smoke else scatter(world, 0.2)
            velocity = vx / 2 + scatter(world, 0.7), vy / 2 + rise, vz / 2 + scatter(world, 0.7)
            launch(world, flare, Source(0, 0, 0), at, velocity)
