"""`starshard node`, `migrate` and `prepare`: the commands that an image and a chart need."""

import asyncio
from typing import Annotated

import typer

from cluster.configuration import as_environment
from cluster.options import with_settings
from shared.settings import FOUNDING, Settings


@with_settings("cache_dir", "log_level")
def node(
    settings: Settings,
    ray_start: Annotated[str, typer.Option(envvar="KUBERAY_GEN_RAY_START_CMD", help="The `ray start` command line.")],
) -> None:
    """Run one Ray node of a pool, and on its head the director. It listens on every interface."""
    from cluster.commands.roles import raise_open_file_limit
    from cluster.ray_pod import run_node
    from shared.logs import start_logging

    start_logging("node", settings.log_level)
    raise_open_file_limit()
    run_node(ray_start, as_environment(settings))


@with_settings("postgres_url", "postgres_pooler", *sorted(FOUNDING))
def migrate(settings: Settings) -> None:
    """Bring the database up to this release, and make its galaxy if it has none. Every role also does this."""
    from cluster.founding import open_galaxy

    print(f"the {asyncio.run(open_galaxy(settings)).preset} galaxy is ready for this release")


@with_settings("cache_dir")
def prepare(
    settings: Settings,
    postgres: Annotated[
        list[int] | None, typer.Option(min=17, metavar="MAJOR", help="Fetch this version's tools. May repeat.")
    ] = None,
) -> None:
    """Fill the cache folder ahead of a first start: compile the kernels, and fetch tools for backups."""
    import os

    os.environ["STARSHARD_CACHE_DIR"] = str(settings.cache_dir.absolute())
    from cluster.founding import trial_galaxy
    from cluster.local import programs
    from gateway.frames import assemble
    from shared.link import Deliveries
    from world_shard.cosmos import Cosmos
    from world_shard.warm_up import warm_up

    warm_up(Cosmos(trial_galaxy()))
    assemble(Deliveries(), Deliveries())
    for major in postgres or ():
        wanted = programs.PG_DUMP.of_major(major)
        asyncio.run(programs.locate(wanted, settings.cache_dir.absolute()))
    print(f"prepared {settings.cache_dir}")
