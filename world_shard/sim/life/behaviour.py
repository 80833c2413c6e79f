"""Moves creatures, and lets them bite."""

import math

import numpy as np

from shared.protocol.ground import Struck
from shared.protocol.limits import FULL
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.elements.sky import time_of_day
from world_shard.sim.entities import MACHINE
from world_shard.sim.life.mind_kernels import GONE, think
from world_shard.sim.suit.harm import hurt
from world_shard.sim.world import World

_WRECK_BLOCKS, _WRECK_FACTOR = 16, 1.5


def move_creatures(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if world.tick % 2 == 0:  # those ticks have the pass of interest
        return
    entities, breeds, cells = world.entities, world.wildlife.breeds, world.terrain.occupancy.cells
    records = entities.records
    events = think(records, entities.minds, entities.suits, breeds, cells, time_of_day(world), world.now_s, world.tick)
    for slot in np.flatnonzero(events).tolist():
        if events[slot] == GONE:
            entities.remove(slot)
        else:
            _bite(world, slot)


def _bite(world: World, slot: int) -> None:
    entities, mind = world.entities, world.entities.minds[slot]
    if (player := world.player_at(int(mind["target"]))) is None:
        return
    species, is_machine = world.wildlife.species[mind["breed"]], entities.records[slot]["kind"] == MACHINE
    x, y, z = map(math.floor, entities.position(slot))
    is_at_wreck = is_machine and any(site.kind == "wreck" for site in world.sites.all.near((x, y, z), _WRECK_BLOCKS))
    damage = species.bite * (_WRECK_FACTOR if is_at_wreck else 1)
    hurt(world, player, damage, "machine" if is_machine else "animal", species.key)
    health = entities.records["health"].item(player.slot) / FULL
    world.show(entities.position(player.slot), Struck(player.slot, slot, health, None))
