"""`starshard backup` and `starshard restore`."""

import asyncio
import signal
import sys
import time
from collections.abc import Coroutine, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from cluster.admin_client import AdminUrl, find_cluster
from cluster.configuration import BadSettingError
from cluster.options import with_settings
from shared.errors import StarshardError
from shared.settings import Settings

_PLACES = "data", "postgres_url", "admin_token", "cache_dir"
_RETRY_S = 60.0
_REMOTE_S = 6 * 3600.0


@with_settings(*_PLACES)
def backup(
    settings: Settings,
    file: Annotated[Path, typer.Argument(help="The file to write, or a folder for one that is named by the time.")],
    verify: Annotated[
        bool, typer.Option("--verify", help="Keep it only if it restores in a scratch database.")
    ] = False,
    keep: Annotated[int | None, typer.Option(min=1, help="Delete all but so many backups in the folder.")] = None,
    every_hours: Annotated[
        float | None, typer.Option(min=0.0001, max=10_000, help="Go on making backups into the folder until stopped.")
    ] = None,
    admin_url: AdminUrl = None,
) -> None:
    """Back the galaxy up as of one instant, while it runs or while it is stopped."""
    from cluster.backup.rotation import next_name, rotate

    is_series = keep is not None or every_hours is not None or file.is_dir()
    if is_series and file.is_file():
        raise BadSettingError(f"--keep and --every-hours need a folder, and {file} is a file")

    async def back_up() -> None:
        target = file / next_name() if is_series else file
        target.parent.mkdir(parents=True, exist_ok=True)
        await _write_backup(settings, admin_url, target, verify)
        if is_series:
            rotate(target, keep)

    async def keep_backing_up(period_s: float) -> None:
        while True:
            due_s = time.monotonic() + period_s
            try:
                await back_up()
            except BadSettingError:
                raise
            except (StarshardError, OSError) as error:
                print(f"error: {error}; trying again", file=sys.stderr, flush=True)
                due_s = min(due_s, time.monotonic() + _RETRY_S)
            await asyncio.sleep(due_s - time.monotonic())

    if not _run(back_up() if every_hours is None else keep_backing_up(every_hours * 3600)) and every_hours is None:
        raise typer.Abort


async def _write_backup(settings: Settings, admin_url: str | None, target: Path, verify: bool) -> None:
    from cluster.backup.archive import check_seal, staged
    from cluster.backup.databases import database_of
    from cluster.backup.restoring import try_out
    from cluster.backup.tools import PostgresTools

    with staged(target) as staging:
        with staging.open("wb") as written:
            if admin_url is None:
                async with database_of(settings) as source:
                    async for chunk in (await PostgresTools.reaching(source, needs_galaxy=True)).dump():
                        written.write(chunk)
            else:
                with find_cluster(settings, admin_url).stream("GET", "/api/backup", _REMOTE_S) as response:
                    for chunk in response.iter_bytes():
                        written.write(chunk)
                        await asyncio.sleep(0)  # lets a signal through
        check_seal(staging, "the new backup")
        tried = (await try_out(staging, "the new backup", settings.cache_dir))._asdict() if verify else None
        size = staging.stat().st_size
    print(f"wrote {target} ({size / 1e6:,.1f} MB){f'; it restores {_listed(tried)}' if tried else ''}", flush=True)


@with_settings(*_PLACES)
def restore(
    settings: Settings,
    file: Annotated[Path, typer.Argument(help="A backup.")],
    verify: Annotated[bool, typer.Option("--verify", help="Only try it, in a scratch database.")] = False,
    admin_url: AdminUrl = None,
) -> None:
    """Restore a backup into a new data folder, an empty database, or a cluster that nobody has joined."""
    from cluster.backup.archive import check_seal
    from cluster.backup.databases import database_of
    from cluster.backup.restoring import restore_into, try_out
    from cluster.local.data_folder import DataFolder

    async def carry_out() -> None:
        if verify:
            print(f"{file} is whole; it restores {_listed((await try_out(file, file, settings.cache_dir))._asdict())}")
            return
        check_seal(file, file)
        if admin_url is None:
            async with database_of(settings, may_create=True) as target:
                census, recipe = await restore_into(target, file)
            if settings.postgres_url is None:
                DataFolder(settings.data).write_recipe(recipe)
            print(f"restored {_listed(census._asdict())}")
            return
        admin = find_cluster(settings, admin_url)
        with file.open("rb") as upload, admin.stream("POST", "/api/restore", _REMOTE_S, content=upload) as response:
            response.read()
            print(f"restored {_listed(response.json())}")

    if not _run(carry_out()):
        raise typer.Abort


def _listed(census: Mapping[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in census.items())


def _run(work: Coroutine[Any, Any, None]) -> bool:
    """False if a signal ended it, by then with its files and servers cleared away."""

    async def run() -> bool:
        task = asyncio.create_task(work)
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()
        return not task.cancelled()

    try:
        return asyncio.run(run())
    except OSError as error:
        raise StarshardError(f"{error.filename or 'cannot write'}: {error.strerror}") from None
