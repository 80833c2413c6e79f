import asyncio
import shutil

import pytest

from cluster.founding import open_galaxy
from loadtest.own_cluster import free_ports
from shared.errors import StarshardError
from shared.settings import Settings
from shared.store.database import Database, StoreAwayError, StoreRejectedError
from shared.store.galaxy import register_blocks
from shared.store.schema import MIGRATIONS, migrate

LATEST = len(list(MIGRATIONS.glob("*.sql")))


def with_further(folder, *steps):
    shutil.copytree(MIGRATIONS, folder)
    for number, sql in enumerate(steps, LATEST + 1):
        (folder / f"{number:04}_further.sql").write_text(sql)
    return folder


async def test_roles_that_start_together_found_one_galaxy(postgres_url):
    galaxies = await asyncio.gather(*(open_galaxy(Settings(postgres_url=postgres_url)) for _ in range(4)))
    assert all(galaxy == galaxies[0] for galaxy in galaxies)


@pytest.mark.parametrize("other", [{"seed": 2}, {"preset": "coop"}, {"ore": "rare"}])
async def test_a_galaxy_keeps_what_it_was_made_with(postgres_url, other):
    made = await open_galaxy(Settings(postgres_url=postgres_url, seed=1))
    with pytest.raises(StarshardError, match=f"made with {next(iter(other))}"):
        await open_galaxy(Settings(postgres_url=postgres_url, **other))
    assert await open_galaxy(Settings(postgres_url=postgres_url)) == made


async def test_an_unknown_generator_is_refused_by_name(database, postgres_url):
    await open_galaxy(Settings(postgres_url=postgres_url))
    await database.value("""UPDATE galaxy SET recipe = recipe::jsonb || '{"generator_version": 99}'""")
    with pytest.raises(StarshardError, match="99"):
        await open_galaxy(Settings(postgres_url=postgres_url))


async def test_block_ids_are_only_ever_added(database):
    await register_blocks(database, ["stone", "air", "dirt"])
    await register_blocks(database, ["amber", "dirt"])
    rows = await database.fetch("SELECT key, id FROM block_ids")
    assert dict(map(tuple, rows)) == {"air": 0, "stone": 1, "dirt": 2, "amber": 3}


async def test_a_release_runs_one_schema_ahead_and_refuses_two(database, tmp_path):
    await migrate(database, with_further(tmp_path / "next", "CREATE TABLE one ()"))
    await migrate(database)
    await migrate(database, with_further(tmp_path / "later", "CREATE TABLE one ()", "CREATE TABLE two ()"))
    with pytest.raises(StarshardError, match=f"schema {LATEST + 2}"):
        await migrate(database)


async def test_a_failed_migration_leaves_nothing(database, tmp_path):
    with pytest.raises(StoreRejectedError):
        await migrate(database, with_further(tmp_path / "broken", "CREATE TABLE one ()", "SELECT 1 / 0"))
    assert await database.value("SELECT to_regclass('one')") is None


async def test_a_closed_port_is_an_absence_and_not_a_rejection():
    with pytest.raises(StoreAwayError):
        await Database(f"postgresql://nobody@127.0.0.1:{free_ports(1)[0]}/none", size=1).value("SELECT")
