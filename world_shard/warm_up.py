"""Does once whatever is slow the first time, before players wait on it."""

import asyncio
import math
import uuid
from contextlib import nullcontext
from typing import Any, cast

import numpy as np

from shared.cells import INVENTORY_SLOTS
from shared.letters import Enquiry
from shared.link import MOVE, SLOT_MASK, Enter
from shared.protocol.intents import Pull, Report
from shared.records import Batch, Claim, Holdings, Place, PlayerRow
from shared.store.database import Database
from shared.store.worlds import WorldStore
from world_shard.audiences import share_of
from world_shard.cosmos import Cosmos
from world_shard.sim.arms.warming import load_arms_kernels
from world_shard.sim.boxes import Entry, Inbox, Received
from world_shard.sim.elements.stirring_kernels import wet_neighbours
from world_shard.sim.grid import watched_columns, watchers
from world_shard.sim.life.stride_kernels import find_cave_floor, is_in_sight
from world_shard.sim.occupancy import probe
from world_shard.sim.player import Player
from world_shard.sim.ship.landing_kernels import find_open_ground, is_clear
from world_shard.sim.slabs import Generator, build_slab
from world_shard.sim.space.bearings import pair_up
from world_shard.sim.streaming_kernels import mark_offered
from world_shard.sim.tick import tick
from world_shard.sim.vehicles.warming import load_rig_kernels
from world_shard.sim.world import World


async def warm_up_store(database: Database, connections: int) -> None:
    """Opens each connection and prepares its statements, under a claim on no world."""
    store = WorldStore(database, Claim("", 0, str(uuid.uuid4())))
    await asyncio.gather(*(store.commit(1, Batch([], [])) for _ in range(connections)))
    await asyncio.gather(*(store.load_players([]) for _ in range(connections)))
    await asyncio.gather(*(store.load_landmarks() for _ in range(connections)))
    await asyncio.gather(*(store.load_notes() for _ in range(connections)))
    await asyncio.gather(*(store.load_tidings(Enquiry([], [])) for _ in range(connections)))
    await asyncio.gather(*(store.load_edicts() for _ in range(connections)))
    await asyncio.gather(*(store.load_deltas([]) for _ in range(connections)))


def warm_up(cosmos: Cosmos) -> None:
    """Plays a moment in a throwaway world, so that every kernel is compiled or loaded."""
    home = cosmos.rules.chart.home
    world, generator = cosmos.set_up(home, epoch=0, max_players=1, cached_chunks=0)
    row = PlayerRow("", 1, 1, Place(home), False, Holdings((None,) * INVENTORY_SLOTS, 0, 0, {}), 0.0)
    inbox = Inbox(entries=[Entry(Enter(1, 1, 1, 1, "mixed"), gateway=1)])
    while not world.players:
        outbox = tick(world, inbox, lambda _: nullcontext())
        slabs = [
            build_slab(cast(Generator[Any], generator), world.rules.codes, load, ())
            for load in world.terrain.take_loads(1)
        ]
        inbox = Inbox(rows=[(entry, row) for entry in outbox.rows_wanted], slabs=slabs)
    share_of(outbox.messages, np.zeros(SLOT_MASK + 1, np.int64), 0)
    (player,) = world.players.values()
    for _ in range(2):
        move = MOVE.pack(player.handle, 0, *world.entities.pose(player.slot))
        asked = [Received(player.handle, 1, intent) for intent in (Pull(1, ()), Report(1))]
        tick(world, Inbox(move_data=bytearray(move), intents=asked), lambda _: nullcontext())
    mark_offered(world.entities.records, world.views.offered, len(world.terrain.shelf.messages))
    watchers(world.grid, world.entities.records, [(0, 0)])
    watched_columns(world.entities.records, *world.torus.columns)
    _load_rarer_kernels(world, player)
    load_rig_kernels(world)
    load_arms_kernels(world)


def _load_rarer_kernels(world: World, player: Player) -> None:
    occupancy, ship, nowhere = world.terrain.occupancy, world.model_of(player), np.zeros((0, 3), np.int32)
    x, y, z = map(math.floor, world.entities.position(player.slot))
    occupancy.mark((x, y, z), probe(occupancy.cells, x, y, z))
    occupancy.mark_all(nowhere, ship.codes)
    occupancy.surface(x, z)
    wet_neighbours(occupancy.cells, x, y, z)
    is_clear(occupancy.cells, nowhere)
    find_open_ground(occupancy.cells, x, z, ship.low, ship.high, ship.plan.doorstep, np.zeros((0, 4), np.int32))
    pair_up(world, (), (), 0)
    find_cave_floor(occupancy.cells, x, y, z)
    is_in_sight(occupancy.cells, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0))
