"""Drones and saucers that come for pilots, and the fleet at a story's end. Only that fleet's losses are stored."""

import math

from shared.content.space import Hostile
from shared.geometry import MAX_Y, MIN_Y, Point
from shared.protocol.ground import Struck
from shared.protocol.limits import HOSTILE_BLOCKS, TICK_S, TICKS_PER_S
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import HOSTILE
from world_shard.sim.interest import PASS_TICKS
from world_shard.sim.player import Player
from world_shard.sim.space.bearings import aside, is_in_haven, pair_up, ship_place, ship_slot, way_between, way_out
from world_shard.sim.space.damage import strike
from world_shard.sim.space.traffic import Foe
from world_shard.sim.story.marks import count_kill, mark
from world_shard.sim.world import World
from worldgen.chart import HIDDEN_BODY, HIDDEN_SYSTEM

MOST_HOSTILES = 200
FIRST_RAID_S, NEXT_RAID_S = (60.0, 120.0), (150.0, 240.0)
_DRONES = {"off": 0, "rare": 1, "normal": 2, "frequent": 3, "extreme": 4}
_SAUCER_CHANCES = {"off": 0, "rare": 0.25, "normal": 0.5, "frequent": 0.75, "extreme": 1}
_FROM_BLOCKS, _CIRCLE_BLOCKS, _LOST_BLOCKS = 150, 26, 60
_CIRCLING = 0.15
"""Radians a second, which a ship can turn with."""


def muster_hostiles(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if not world.traffic.pilots or world.tick % TICKS_PER_S != 1:
        return
    if world.facts.id == HIDDEN_SYSTEM:
        _muster_guards(world)
    elif _are_raiding(world):
        for pilot in world.traffic.pilots.values():
            if pilot.hands.raid_s is None:
                pilot.hands.raid_s = world.now_s + world.dice.uniform(*FIRST_RAID_S)
            elif world.now_s >= pilot.hands.raid_s:
                pilot.hands.raid_s = world.now_s + world.dice.uniform(*NEXT_RAID_S)
                _raid(world, pilot)


def fly_hostiles(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if not world.traffic.foes or world.tick % PASS_TICKS == 0:  # those ticks have the pass of interest
        return
    passes, passes_per_s = world.tick // PASS_TICKS, TICKS_PER_S // PASS_TICKS
    for slot, foe in list(world.traffic.foes.items()):
        quarry, has_turn = world.player_at(foe.quarry), (passes + slot) % passes_per_s == 0
        if has_turn:
            quarry = _take_turn(world, slot, foe, quarry)
        if quarry is not None:
            angle = slot * 2.4 + world.now_s * _CIRCLING
            goal = aside(world, ship_place(world, quarry), angle, _CIRCLE_BLOCKS + foe.kind.size, 6 * math.sin(slot))
            _steer(world, slot, goal, foe.kind.speed * PASS_TICKS * TICK_S)


def shoot_down(world: World, player: Player, slot: int) -> None:
    foe = _remove(world, slot)
    count_kill(world, player)
    if (story := world.saga.story) is not None and foe.guards == story.key:
        world.note(f"guards/{story.key}", _guards_lost(world) + 1)
        mark(world, player, "fleet", most=sum(wing.count for wing in story.finale.fleet))


def _are_raiding(world: World) -> bool:
    return world.preset.ship_weapons and not world.preset.creative and world.saga.stage != "won"


def _raid(world: World, pilot: Player) -> None:
    if is_in_haven(world, here := world.entities.position(pilot.slot)):
        return
    has_saucer = world.dice.random() < _SAUCER_CHANCES[world.preset.saucers]
    keys, angle = ["drone"] * _DRONES[world.preset.drones] + ["saucer"] * has_saucer, world.dice.uniform(0, math.tau)
    for n, kind in enumerate(filter(None, map(world.rules.content.hostiles.get, keys))):
        if len(world.traffic.foes) < MOST_HOSTILES:
            _add(world, kind, aside(world, here, angle + 0.1 * n, _FROM_BLOCKS)).quarry = pilot.handle


def _guards_lost(world: World) -> int:
    """This world's own count is the newer, unless a command has raised the galaxy's."""
    assert world.saga.story is not None
    own: int = world.notes.get(f"guards/{world.saga.story.key}", 0)
    return max(own, world.saga.marks.get("fleet", 0))


def _muster_guards(world: World) -> None:
    story = world.saga.story
    if story is None or world.saga.stage != "fleet" or world.traffic.foes:
        return
    left, orb = -_guards_lost(world), world.rules.chart.orbs[HIDDEN_BODY]
    for wing in story.finale.fleet:
        if (left := left + wing.count) > 0:
            for n in range(left):
                at = aside(world, orb.at, way_out(world, HIDDEN_BODY) + 1 + 0.5 * n, orb.radius + _FROM_BLOCKS + 12 * n)
                _add(world, world.rules.content.hostiles[wing.hostile], at).guards = story.key
            return


def _take_turn(world: World, slot: int, foe: Foe, quarry: Player | None) -> Player | None:
    """Once a second it shoots, or gives up. A guard looks for another pilot then, and any other goes away."""
    is_guard = world.saga.stage == "fleet" and world.saga.story is not None and foe.guards == world.saga.story.key
    if is_guard:
        found = pair_up(world, [slot], world.traffic.pilots, foe.kind.notice)
        quarry = next((world.player_at(world.traffic.pilots[craft].handle) for _, craft, _ in found), quarry)
    if quarry is not None and (is_guard or (not foe.guards and _are_raiding(world))):
        there = ship_place(world, quarry)
        blocks = world.torus.distance(world.entities.position(slot), there)
        if blocks <= foe.kind.notice + _LOST_BLOCKS and not is_in_haven(world, there):
            foe.quarry, target = quarry.handle, ship_slot(world, quarry)
            if blocks <= HOSTILE_BLOCKS:
                left = strike(world, quarry, foe.kind.damage, f"hostile.{foe.kind.key}")
                world.show(there, Struck(target, slot, left, None))
            return quarry
    foe.quarry = 0
    if not is_guard:
        _remove(world, slot)
    return None


def _steer(world: World, slot: int, goal: Point, most_blocks: float) -> None:
    x, y, z = here = world.entities.position(slot)
    dx, dy, dz = way_between(world, here, goal)
    if blocks := math.hypot(dx, dy, dz):
        share = min(most_blocks / blocks, 1)
        to = x + dx * share, min(max(y + dy * share, MIN_Y), MAX_Y), z + dz * share
        world.entities.move(slot, world.torus.wrap_point(*to), world.tick)
        world.entities.records["yaw"][slot] = math.degrees(math.atan2(dx, dz))


def _add(world: World, kind: Hostile, at: Point) -> Foe:
    slot = world.entities.add(at, 0.0, 0.0, HOSTILE, "", kind.key)
    world.entities.records["health"][slot] = kind.hull
    foe = world.traffic.foes[slot] = Foe(kind)
    return foe


def _remove(world: World, slot: int) -> Foe:
    world.entities.remove(slot)
    return world.traffic.foes.pop(slot)
