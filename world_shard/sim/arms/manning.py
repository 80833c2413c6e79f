"""Seated players at their weapons: choosing, aiming, the trigger, and what they are told of it."""

import numpy as np

from shared.link import SLOT_MASK
from shared.protocol.arms import Arm, Weapon
from world_shard.sim.arms import flares, locks
from world_shard.sim.arms.aim_kernels import lay_guns
from world_shard.sim.arms.firing import TRIGGERS, Pull
from world_shard.sim.arms.guns import Gun, Loadout, Post
from world_shard.sim.arms.hits import is_truce
from world_shard.sim.arms.layouts import LAYING
from world_shard.sim.arms.targets import survey
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.player import Player
from world_shard.sim.vehicles.rig import Seating
from world_shard.sim.world import World

CHANGE_TICKS = 15
_SWEEP_TICKS = 100


def arm(world: World, player: Player, intent: Arm, outbox: Outbox) -> None:
    seating = world.rigs.seatings.get(player.slot)
    if seating is None or (post := _post_of(world, seating)) is None:
        return
    guns = post.loadout.guns
    if intent.step == "flares":
        flares.let_off(world, post)
    elif intent.step == "reload":
        if post.gun is not None and post.gun.size:
            post.gun.feed(stock := _stock(post, post.gun), world.tick)
            post.gun.reload(stock, world.tick)
    elif intent.weapon < len(guns) and post.may_use(gun := guns[intent.weapon]):
        mode = gun.mode_for(intent.mode)
        if gun is not post.gun or mode != gun.mode:
            post.gun, gun.mode, post.ready_tick = gun, mode, world.tick + CHANGE_TICKS
            post.drop_lock()


def _post_of(world: World, seating: Seating) -> Post | None:
    """With a weapon that is theirs to use, if there is any."""
    arms, rig = world.arms, seating.rig
    if rig.type is None or not rig.health or seating.seat >= len(rig.type.vehicle.seats):
        return None
    if (loadout := arms.loadouts.get(rig)) is None or loadout.type is not rig.type:
        loadout = arms.loadouts[rig] = Loadout(rig.type, world.rigs.armoury.weapons, loadout)
    old = post = arms.posts.get(seating.player_slot)
    if post is None or post.seating is not seating or post.seat != seating.seat or post.loadout is not loadout:
        post = arms.posts[seating.player_slot] = Post(
            world.players[seating.player_slot], seating, seating.seat, loadout
        )
        if old is not None and old.gun is not None and old.seating.rig is rig:
            post.gun = next((gun for gun in loadout.guns if gun.magazine == old.gun.magazine), None)
            post.ready_tick = old.ready_tick
    if post.gun is None or not post.may_use(post.gun):
        post.gun = next(filter(post.may_use, loadout.firsts), None)
        post.drop_lock()
    return post


def man_guns(world: World, inbox: Inbox, outbox: Outbox) -> None:
    arms, pool = world.arms, world.rigs
    arms.bullets_before, arms.bullets, arms.extras = arms.bullets, 0, 0
    if not (pool.seatings or arms.posts or arms.loadouts):
        return
    if world.tick % _SWEEP_TICKS == 0:
        arms.loadouts = {rig: loadout for rig, loadout in arms.loadouts.items() if pool.has(rig)}
    posts = {slot: post for slot, seating in pool.seatings.items() if (post := _post_of(world, seating))}
    for slot in arms.posts.keys() - posts.keys():
        if slot in pool.seatings:
            world.tell(world.players[slot], Weapon(None))
    arms.posts = posts
    if not posts:
        return
    targets, manned = survey(world).targets, [(post, post.gun) for post in posts.values() if post.gun]
    laid = lay_guns(np.array([_laying(post, gun) for post, gun in manned], LAYING), pool.motion, targets).tolist()
    for (post, gun), (traverse, x, y, z, yaw, pitch) in zip(manned, laid, strict=True):
        gun.traverse, stock = traverse, _stock(post, gun)
        is_loaded = not gun.size or gun.feed(stock, world.tick) > 0
        if gun.values["type"] in locks.FOOTINGS:
            locks.track(world, post, gun, is_loaded)
        if post.seating.steer.fire and is_loaded and _wait_ticks(world, post, gun) <= 0 and gun.heat(world.tick) < 1:
            _fire(world, post, gun, stock, (x, y, z), yaw, pitch)


def _laying(post: Post, gun: Gun) -> tuple[object, ...]:
    seating, view, is_geared = post.seating, post.seating.steer, gun.is_geared and post.seat == 0
    return seating.player_slot, seating.rig.row, view.yaw, view.pitch, gun.traverse, is_geared, *gun.mounts[gun.turn]


def _stock(post: Post, gun: Gun) -> int:
    if post.player.rules.creative:
        return int(gun.values["maxammo"]) + gun.size
    return post.seating.rig.rounds.get(gun.magazine, 0)


def _wait_ticks(world: World, post: Post, gun: Gun) -> int:
    return max(post.ready_tick, gun.ready_tick, post.loadout.groups.get(gun.values["group"], 0)) - world.tick


def _fire(
    world: World, post: Post, gun: Gun, stock: int, muzzle: tuple[float, float, float], yaw: float, pitch: float
) -> None:
    arms, seating, player = world.arms, post.seating, post.player
    if player in world.dying or is_truce(world, muzzle) or (seating.home and is_truce(world, seating.home)):
        return
    ordnance = arms.ordnance_for("round", gun.key, gun.mode, gun.values.copy)
    source = arms.source_of(player, arms.range.targets["rig"].item(player.slot))
    if not TRIGGERS[ordnance.type](world, Pull(post, gun, ordnance, source, muzzle, yaw, pitch)):
        return
    gun.note_shot(world.tick)
    world.entities.suits["cloaked"][player.slot] = False
    if group := gun.values["group"]:
        post.loadout.groups[group] = gun.ready_tick
    if gun.loaded:
        gun.loaded -= 1
        if not player.rules.creative:
            seating.rig.rounds[gun.magazine] = stock = stock - 1
            world.rigs.worn.add(seating.rig)
        if not gun.loaded:
            gun.reload(stock, world.tick)


def tell_gunners(world: World, inbox: Inbox, outbox: Outbox) -> None:
    arms = world.arms
    if not arms.posts:
        return
    hunted = arms.range.targets["is_hunted"].tolist()
    for slot, post in arms.posts.items():
        if (slot + world.tick) % 2 == 0 and (news := _news(world, post, hunted[post.seating.rig.slot])) != post.told:
            post.told = news
            world.tell(post.player, news)


def _news(world: World, post: Post, is_hunted: bool) -> Weapon:
    flare_ticks = max(post.loadout.flares_tick - world.tick, 0)
    if (gun := post.gun) is None:
        return Weapon(None, flare_ticks=flare_ticks, is_hunted=is_hunted)
    loaded, wait_ticks = gun.loaded or 0, max(_wait_ticks(world, post, gun), (gun.reloaded_tick or 0) - world.tick, 0)
    spare = min(_stock(post, gun) - loaded, gun.values["maxammo"])
    return Weapon(
        *(gun.number, gun.mode, loaded if gun.size else -1, spare, wait_ticks, gun.reloaded_tick is not None),
        *(round(gun.heat(world.tick), 2), post.lock, post.target & SLOT_MASK if post.target else None),
        *(flare_ticks, is_hunted),
    )
