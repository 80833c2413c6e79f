"""Restores a backup and opens the result, which migrates it and shows that this release can run it."""

import asyncio
from pathlib import Path

from cluster.backup.archive import check_seal
from cluster.backup.databases import scratch_database
from cluster.backup.tools import PostgresTools
from cluster.founding import open_galaxy
from shared.settings import Settings
from shared.store.database import Database
from shared.store.restoring import Census, take_census


async def restore_into(target: Settings, backup: Path) -> tuple[Census, str]:
    """What the galaxy holds, and its recipe. backup: has had its seal checked."""
    await (await PostgresTools.reaching(target, needs_galaxy=False)).restore(backup)
    galaxy, database = await open_galaxy(target), Database.from_settings(target, size=1)
    try:
        return await take_census(database), galaxy.recipe
    finally:
        await database.close()


async def try_out(backup: Path, name: object, cache_dir: Path) -> Census:
    await asyncio.to_thread(check_seal, backup, name)
    async with scratch_database(cache_dir) as scratch:
        return (await restore_into(scratch, backup))[0]
