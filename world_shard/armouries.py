"""Keeps the packs that a shard has last read, from one of its worlds to the next."""

import asyncio
from functools import partial

from shared.packs.armoury import Armoury
from shared.packs.digest import decode_digest, read_in_steps
from shared.store.database import Database
from shared.store.packs import read_digest
from world_shard.patience import until_answered


class Armouries:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._held = Armoury()

    async def of(self, generation: int | None = None) -> Armoury:
        """That generation or a later one. It is read a file at a time, so ticks go on meanwhile."""
        if generation != self._held.generation and (row := await until_answered(partial(read_digest, self._database))):
            for armoury in read_in_steps(decode_digest(row.digest), row.generation, row.index_hash):
                self._held = armoury or self._held
                await asyncio.sleep(0)
        return self._held
