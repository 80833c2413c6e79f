"""`starshard backup` and `starshard restore`."""

import asyncio
import signal
import sys
import tempfile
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


@with_settings(*_PLACES)
def backup(
    settings: Settings,
    file: Annotated[
        str, typer.Argument(help="The file to write; or a folder or s3://BUCKET/FOLDER, to name it by the time.")
    ],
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
    from cluster.backup.making import Order, make_backup

    is_series = keep is not None or every_hours is not None or Path(file).is_dir() or file.endswith("/")
    if is_series and Path(file).is_file():
        raise BadSettingError(f"--keep and --every-hours need a folder, and {file} is a file")
    remote = None if admin_url is None else find_cluster(settings, admin_url)

    async def back_up() -> None:
        place, size, tried = await make_backup(settings, remote, Order(file, is_series, keep, verify))
        trial = f"; it restores {_listed(tried._asdict())}" if tried else ""
        print(f"wrote {place} ({size / 1e6:,.1f} MB){trial}", flush=True)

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


@with_settings(*_PLACES)
def restore(
    settings: Settings,
    source: Annotated[str, typer.Argument(metavar="FILE", help="A backup, or its s3:// address.")],
    verify: Annotated[bool, typer.Option("--verify", help="Only try it, in a scratch database.")] = False,
    admin_url: AdminUrl = None,
) -> None:
    """Restore a backup into a new data folder, an empty database, or a cluster that nobody has joined."""
    from cluster.backup.archive import check_seal
    from cluster.backup.bucket import SCHEME, Bucket
    from cluster.backup.databases import database_of
    from cluster.backup.making import REMOTE_S
    from cluster.backup.restoring import restore_into, try_out
    from cluster.local.data_folder import DataFolder

    async def carry_out(file: Path) -> None:
        if verify:
            print(
                f"{source} is whole; it restores {_listed((await try_out(file, source, settings.cache_dir))._asdict())}"
            )
            return
        check_seal(file, source)
        if admin_url is None:
            async with database_of(settings, may_create=True) as target:
                census, recipe = await restore_into(target, file)
            if settings.postgres_url is None:
                DataFolder(settings.data).write_recipe(recipe)
            print(f"restored {_listed(census._asdict())}")
            return
        admin = find_cluster(settings, admin_url)
        with file.open("rb") as upload, admin.stream("POST", "/api/restore", REMOTE_S, content=upload) as response:
            response.read()
            print(f"restored {_listed(response.json())}")

    async def fetch_first() -> None:
        folder, _, name = source.rpartition("/")
        with tempfile.NamedTemporaryFile(prefix="starshard-restore-") as copy:
            await Bucket(folder).download(name, Path(copy.name))
            await carry_out(Path(copy.name))

    if not _run(fetch_first() if source.startswith(SCHEME) else carry_out(Path(source))):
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
