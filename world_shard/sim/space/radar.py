"""Tells each pilot, once a second, what lies further off than entities are shown."""

import numpy as np

from shared.protocol.limits import TICKS_PER_S
from shared.protocol.space import Radar
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import CRAFT, HOSTILE, KINDS, ROCK, SALVAGE, SHIP, TRADER
from world_shard.sim.world import World

MOST_BLIPS = 32


def sweep_radars(world: World, inbox: Inbox, outbox: Outbox) -> None:
    entities, turn = world.entities, world.tick % TICKS_PER_S
    if not (due := [(craft, pilot) for craft, pilot in world.traffic.pilots.items() if craft % TICKS_PER_S == turn]):
        return
    things = entities.slots_of(CRAFT, SHIP, ROCK, HOSTILE, SALVAGE, TRADER)
    kinds = entities.records["kind"]
    for craft, pilot in due:
        reach = world.outfit_of(pilot).radar
        near = entities.within(things[things != craft], world.torus, entities.position(craft), reach)[:MOST_BLIPS]
        xs, ys, zs = (np.rint(entities.records[axis][near]).astype(int).tolist() for axis in "xyz")
        names = [KINDS[kind] for kind in kinds[near].tolist()]
        outbox.send(pilot.slot, Radar(reach, tuple(zip(names, xs, ys, zs, strict=True))))
