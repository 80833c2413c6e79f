"""Stand-ins for an operator, and for a shard that edits through the real commit over ground of solid stone."""

import uuid

from shared.cells import Cell
from shared.records import Batch, Change, Place
from shared.store.accounts import Newcomer, open_account
from shared.store.ownership import Owner, claim_world
from shared.store.rollbacks import roll_back, undo
from shared.store.selection import Selection
from shared.store.worlds import Committed, WorldStore

STONE = Cell(1)


async def sign_up(database, *names):
    newcomer = Newcomer(Place("w"), ())
    return [(await open_account(database, name, "token", newcomer)).player for name in names]


async def clock(database):
    return await database.value("SELECT now()")


class Operator:
    def __init__(self, database):
        self.database, self.announced = database, []

    async def _announce(self, world):
        self.announced.append(world)

    async def roll_back(self, dry_run=False, **selected):
        return await roll_back(self.database, Selection(**selected), "a test", self._announce, dry_run=dry_run)

    async def undo(self, rollback_id, dry_run=False):
        return await undo(self.database, rollback_id, self._announce, dry_run=dry_run)


class Site:
    def __init__(self, database, world="w"):
        self.database, self.world = database, world
        self.store = None

    async def epoch(self):
        return await self.database.value("SELECT epoch FROM worlds WHERE id = $1", self.world) or 0

    async def claim(self):
        owner = Owner("pool", "shard", "127.0.0.1", 1)
        claim = await claim_world(self.database, self.world, await self.epoch(), str(uuid.uuid4()), owner)
        self.store, self.batches = WorldStore(self.database, claim), 0

    async def commit(self, batch):
        self.batches += 1
        return await self.store.commit(self.batches, batch)

    async def deltas(self):
        rows = await self.database.fetch(
            "SELECT cx, cz, section, cell, block, style FROM deltas WHERE world = $1", self.world
        )
        return {
            (cx * 16 + (cell >> 8), section * 16 + (cell & 15), cz * 16 + (cell >> 4 & 15)): Cell.styled(block, style)
            for cx, cz, section, cell, block, style in rows
        }

    async def edit(self, player, *edits, items=()):
        """One commit of (spot, cell) pairs, under a new claim if a rollback has taken the world."""
        if self.store is None or self.store.claim.epoch != await self.epoch():
            await self.claim()
        cells, changes = await self.deltas(), []
        for spot, cell in edits:
            before, cells[spot] = cells.get(spot, STONE), cell
            changes.append(Change(spot, before, cell, cell == STONE, player, before == STONE))
        assert await self.commit(Batch(changes, items=list(items))) is Committed.APPLIED
