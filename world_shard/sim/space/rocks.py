"""The rocks round each body, and the derelict. One that is broken has a note that says when it comes back."""

import math
from collections.abc import Iterator

from shared.content.space import Rock
from shared.geometry import Point
from shared.protocol.ground import Struck
from shared.protocol.limits import TICK_S
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import ROCK
from world_shard.sim.space.bearings import aside, pair_up, way_out
from world_shard.sim.space.damage import strike
from world_shard.sim.space.traffic import Boulder
from world_shard.sim.world import World
from worldgen.dice import Dice

LEAST_PER_BODY, MOST_PER_BODY = 3, 24
"""Between the two, there is one for each player in the system."""
RETURN_S, DERELICT_RETURN_S = 120.0, 3600.0
_DERELICT = "derelict"
_ROUND_TICKS, _CONTACT_TICKS = 20, 4
_SHIP_BLOCKS, _LARGEST_BLOCKS = 3, 20
_HARM_PER_SPEED, _MOST_HARM, _HARMLESS_SPEED = 0.8, 18, 3


def scatter_rocks(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if not (world.is_space and world.players) or world.tick % _ROUND_TICKS:
        return
    present = {rock.key for rock in world.traffic.rocks.values()}
    for body, number in _places(world):
        if (key := f"rock/{body}/{number}") not in present and world.clock_s >= world.notes.get(key, -math.inf):
            if key in world.notes:
                world.forget_note(key)
            if (drawn := _draw(world, body, number)) is not None:
                kind, at = drawn
                slot = world.entities.add(at, 137.0 * number % 360, 0.0, ROCK, "", kind.key)
                world.entities.records["health"][slot], world.traffic.rocks[slot] = kind.hull, Boulder(key, kind)


def break_rock(world: World, slot: int) -> None:
    key, kind = world.traffic.rocks.pop(slot)
    world.entities.remove(slot)
    world.note(key, round(world.clock_s + (DERELICT_RETURN_S if kind.key == _DERELICT else RETURN_S), 1))


def ram_rocks(world: World, inbox: Inbox, outbox: Outbox) -> None:
    """A ship is hurt as it comes into contact, and not again until it has drawn off."""
    traffic, travelled = world.traffic, world.entities.records["travelled"]
    if not traffic.pilots or world.tick % _CONTACT_TICKS:
        return
    for craft, slot, blocks in pair_up(world, traffic.pilots, traffic.rocks, _LARGEST_BLOCKS):
        pilot, kind = traffic.pilots[craft], traffic.rocks[slot].kind
        if blocks > kind.size / 2 + _SHIP_BLOCKS:
            continue
        speed = min(travelled.item(pilot.slot) / (_CONTACT_TICKS * TICK_S), world.outfit_of(pilot).speed)
        if world.tick - pilot.hands.contact_tick > _CONTACT_TICKS and speed > _HARMLESS_SPEED:
            left = strike(world, pilot, min(_HARM_PER_SPEED * speed, _MOST_HARM), f"rock.{kind.key}")
            world.show(world.entities.position(craft), Struck(craft, slot, left, None))
        pilot.hands.contact_tick = world.tick
    travelled[:] = 0


def _places(world: World) -> Iterator[tuple[str, int]]:
    count = min(max(len(world.players), LEAST_PER_BODY), MOST_PER_BODY)
    yield from ((body.id, number) for body in world.members if body.kind != "station" for number in range(count))
    if world.facts.id in world.rules.chart.derelicts:
        yield _DERELICT, 0


def _draw(world: World, body: str, number: int) -> tuple[Rock, Point] | None:
    kinds, chart = world.rules.content.rocks, world.rules.chart
    if body == _DERELICT:
        return (kinds[_DERELICT], chart.derelicts[world.facts.id]) if _DERELICT in kinds else None
    if not (weights := [(kind, kind.weight) for kind in kinds.values() if kind.weight]):
        return None
    dice, orb = Dice(world.facts.nature.seed, body, "rock", str(number)), chart.orbs[body]
    # The first are in sight of one who has just launched, to either side of their way and over or under it.
    turn = (-1) ** number * (0.35 + 0.22 * (number // 2))
    rise = (-1) ** (number // 2) * dice.between(12, 24)
    at = aside(world, orb.at, way_out(world, body) + turn, orb.radius + dice.between(70, 90), rise)
    for other in (chart.orbs[each.id] for each in world.members):
        if world.torus.distance(at, other.at) < other.radius + _LARGEST_BLOCKS:
            at = at[0], other.at[1] + other.radius + _LARGEST_BLOCKS, at[2]
    return dice.weighted(weights), at
