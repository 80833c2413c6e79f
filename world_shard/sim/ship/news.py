"""What a player is told of their ships."""

import math
from collections import Counter
from collections.abc import Iterator

from shared.protocol import ground, space
from shared.protocol.registry import State
from shared.records import Progress
from world_shard.sim.supplies import hold_of
from world_shard.sim.world import World


def ship_news(world: World, before: Progress | None, after: Progress) -> Iterator[State]:
    ship, old = after.ship, None if before is None else before.ship
    is_refitted = old is None or (old.model, old.modules, old.is_wrecked) != (ship.model, ship.modules, ship.is_wrecked)
    if before is None or is_refitted or (before.berth, before.hold) != (after.berth, after.hold):
        model = world.rules.shipyard.type_of(ship).key
        yield ground.Ship(model, after.berth.spot if after.berth else None, hold_of(world, after))
    if before is None or is_refitted or before.hangar is not after.hangar:
        yield _fleet(world, after)
    if ship.edits is not (() if old is None else old.edits):
        yield space.Hull(None, ship.edits)
    if before is None or old is not ship or before.helm != after.helm:
        outfit = world.rules.shipyard.outfit(ship)
        hull, shield = max(math.ceil(outfit.hull - ship.damage), 0), max(int(outfit.shield - ship.drain), 0)
        yield space.Flight(after.helm and world.is_space, hull, outfit.hull, shield, outfit.shield, outfit.speed)
    if before is None or len(before.visited) != len(after.visited):
        yield space.Visited(tuple(visited for visited, _ in after.visited))


def _fleet(world: World, progress: Progress) -> space.Fleet:
    yard, vessels = world.rules.shipyard, (progress.ship, *progress.hangar)
    ships = tuple((yard.type_of(each).key, yard.outfit(each).modules, each.is_wrecked) for each in vessels)
    stored = Counter[str]()
    for stack in (stack for vessel in progress.hangar for stack in vessel.hold if stack):
        stored[stack.item] += stack.amount
    return space.Fleet(ships, tuple(stored.items()))
