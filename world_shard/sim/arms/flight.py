"""Flies the rounds, and does what comes of each."""

import math

import numpy as np

from shared.geometry import column_of
from shared.link import SLOT_MASK
from shared.protocol.arms import Burst, Shot
from shared.protocol.registry import State
from world_shard.sim.arms import air_support, dispensing, layouts
from world_shard.sim.arms.arsenal import Arsenal, Source
from world_shard.sim.arms.explosions import explode
from world_shard.sim.arms.flight_kernels import fly
from world_shard.sim.arms.hits import hit, is_in_water
from world_shard.sim.arms.layouts import GONE, LANDED, PIERCED, ROUND, SPLIT, STRAYED, STRUCK, Round
from world_shard.sim.arms.ordnance import Ordnance, Warhead
from world_shard.sim.arms.rounds import launch, may_show_extra, scatter
from world_shard.sim.arms.targets import survey
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.tables import with_row
from world_shard.sim.world import World

MOST_ROUNDS = 10_000
"""In flight in a world. Beyond that the oldest vanish, bullets and bomblets first."""
MOST_EVENTS, MOST_BOMBLETS, BOMBLETS_PER_TICK = 512, 64, 512
_DIVE_FACTOR = 1.2
_FIELDS = list(Round._fields)


def fly_rounds(world: World, inbox: Inbox, outbox: Outbox) -> None:
    arms = world.arms
    if not (arms.flying or arms.launched):
        if arms.names and not arms.calls:
            arms.names.clear()
        return
    scene, events = survey(world), np.empty(MOST_EVENTS, ROUND)
    _take_in(arms)
    rounds, cells = arms.rounds[: arms.flying], world.terrain.occupancy.cells
    arms.flying, count = fly(rounds, arms.ballistics, cells, scene.targets, scene.boxes, scene.strips, events)
    for shot in map(Round._make, events[:count][_FIELDS].tolist()):
        ordnance = arms.ordnance[shot.ordnance]
        (_show_course if shot.outcome == STRAYED else _pierce if shot.outcome == PIERCED else _end)(
            world, shot, ordnance
        )


def forget_shots_of_the_dead(world: World, inbox: Inbox, outbox: Outbox) -> None:
    """What they have thrown goes on."""
    if world.dying and world.arms.flying:
        rounds = world.arms.rounds[: world.arms.flying]
        rounds["outcome"][np.isin(rounds["shooter"], [each.handle for each in world.dying]) & (rounds["rig"] != 0)] = (
            GONE
        )


def _take_in(arms: Arsenal) -> None:
    if not arms.launched:
        return
    first, arms.flying = arms.flying, arms.flying + len(arms.launched)
    arms.rounds = with_row(arms.rounds, arms.flying)
    arms.rounds[first : arms.flying].view(np.uint8)[:] = 0
    arms.rounds[_FIELDS][first : arms.flying], arms.launched = arms.launched, []
    if (excess := arms.flying - MOST_ROUNDS) > 0:
        is_weighty = ~arms.ballistics["is_slight"][arms.rounds["ordnance"][: arms.flying]]
        arms.rounds["outcome"][is_weighty.argsort(kind="stable")[:excess]] = GONE


def _show(world: World, shot: Round, ordnance: Ordnance, message: State) -> None:
    """One who steers a missile follows it out of their window."""
    world.show((shot.x, shot.y, shot.z), message)
    if ordnance.guidance == layouts.WIRED and (player := world.player_at(shot.shooter)) is not None:
        radius, cx, cz = world.entities.records[["radius", "view_cx", "view_cz"]].item(shot.shooter & SLOT_MASK)
        if math.hypot(*world.torus.column_offset((cx, cz), column_of(shot.x, shot.z))) > radius:
            world.tell(player, message)


def _show_course(world: World, shot: Round, ordnance: Ordnance) -> None:
    course = (shot.x, shot.y, shot.z), (shot.vx, shot.vy, shot.vz), shot.gravity
    _show(world, shot, ordnance, Shot(shot.shot, ordnance.kind, ordnance.key, *course))


def _pierce(world: World, shot: Round, ordnance: Ordnance) -> None:
    if (warhead := ordnance.warhead) is not None:
        at = (shot.x - shot.vx * shot.factor, shot.y - shot.vy * shot.factor, shot.z - shot.vz * shot.factor)
        small = warhead._replace(size=1, block_size=min(warhead.block_size, 1))
        explode(
            world, world.torus.wrap_point(*at), small, world.arms.blame(shot.player), shot.rig, may_show_extra(world)
        )


def _end(world: World, shot: Round, ordnance: Ordnance) -> None:
    at, source = (shot.x, shot.y, shot.z), Source(shot.player, shot.shooter, shot.rig)
    size, effect = 0.0, "hit" if shot.outcome == STRUCK else "block" if shot.outcome == LANDED else "none"
    if shot.outcome == SPLIT:
        _split(world, shot, ordnance, source)
    elif shot.outcome != GONE:
        blame, is_diving = world.arms.blame(shot.player), ordnance.is_diving(shot.age)
        if shot.outcome == STRUCK:
            power = ordnance.power * (_DIVE_FACTOR if is_diving else 1)
            hit(world, shot.target, power, ordnance.factors, blame, shot.factor)
        is_wet = (shot.shot or ordnance.warhead or ordnance.wet_warhead) and is_in_water(world, at)
        if (warhead := _warhead_of(ordnance, bool(is_wet), is_diving)) is not None:
            explode(world, at, warhead, blame, shot.rig, is_shown=False)
            size, effect = warhead.size, "fuel" if warhead.is_fae else "blast"
        effect = "water" if is_wet and effect != "hit" else effect
        if ordnance.type == "dispenser":
            dispensing.dispense(world, at, ordnance.values, blame)
        elif ordnance.type == "mkrocket" and shot.outcome == LANDED and air_support.is_under_sky(world, at):
            air_support.call(world, source, ordnance, at)
    if shot.shot or (effect != "none" and may_show_extra(world)):
        _show(world, shot, ordnance, Burst(shot.shot or None, at, size, effect))


def _warhead_of(ordnance: Ordnance, is_wet: bool, is_diving: bool) -> Warhead | None:
    warhead = (is_wet and ordnance.wet_warhead) or ordnance.warhead
    return warhead._replace(size=warhead.size + 1) if warhead and is_diving else warhead


def _split(world: World, shot: Round, ordnance: Ordnance, source: Source) -> None:
    arms, spread = world.arms, ordnance.values["bombletdiff"] * ordnance.pace
    bomblet = arms.ordnance_for("bomblet", ordnance.key, ordnance.mode, ordnance.values.copy, ordnance.row)
    for _ in range(min(ordnance.values["bomblet"], MOST_BOMBLETS, max(BOMBLETS_PER_TICK - len(arms.launched), 1))):
        velocity = shot.vx + scatter(world, spread), shot.vy + scatter(world, spread), shot.vz + scatter(world, spread)
        launch(world, bomblet, source, (shot.x, shot.y, shot.z), velocity, may_show_extra(world))
