"""A saved galaxy keeps the generator and the templates that it was made with."""

from pathlib import Path

import pytest

from cluster.founding import open_galaxy
from shared.errors import StarshardError
from shared.settings import Settings
from shared.store.database import Database
from shared.store.galaxy import found_galaxy
from shared.store.schema import migrate
from tests.worldgen.worlds import HERE, rivers_of
from worldgen.galaxy import generate_galaxy
from worldgen.recipe import read_recipe
from worldgen.terrain import Terrain


async def test_a_galaxy_of_version_one_stays_without_structures_and_rivers(postgres_url: str):
    database = Database.from_settings(Settings(postgres_url=postgres_url), size=1)
    try:
        await migrate(database)
        await found_galaxy(database, (HERE / "recipe_v1.json").read_text(), "sandbox")
    finally:
        await database.close()
    row = await open_galaxy(Settings(postgres_url=postgres_url))
    recipe = read_recipe(row.recipe)
    galaxy = generate_galaxy(recipe)
    terrain = Terrain(recipe, galaxy.bodies[galaxy.starters[0]], row.block_ids)
    assert (recipe.generator_version, terrain.sites, rivers_of(terrain)) == (1, (), [])
    with pytest.raises(StarshardError, match="made with structures off"):
        await open_galaxy(Settings(postgres_url=postgres_url, structures="normal"))


async def test_a_bad_template_stops_only_a_new_galaxy(postgres_url: str, tmp_path: Path):
    (tmp_path / "settlements").mkdir()
    (tmp_path / "settlements/inn.json").write_text("{")
    with pytest.raises(StarshardError, match=r"inn\.json: line 1"):
        await open_galaxy(Settings(postgres_url=postgres_url, content_dir=tmp_path))
    made = await open_galaxy(Settings(postgres_url=postgres_url))
    assert await open_galaxy(Settings(postgres_url=postgres_url, content_dir=tmp_path)) == made
