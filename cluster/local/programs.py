"""Finds Postgres, Redis and Node: on PATH, in the cache, or failing both on conda-forge."""

import math
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cluster.local import locks
from cluster.local.progress import say
from shared.errors import StarshardError


@dataclass(frozen=True)
class Program:
    executable: str
    package: str  # on conda-forge
    usable_majors: range
    fetched_major: int
    advice: str  # for when it cannot be fetched
    least_minors: tuple[tuple[int, int], ...] = ()  # by major, where not every one will do
    companion: str | None = None  # must lie beside it

    def of_major(self, major: int) -> "Program":
        return replace(self, usable_majors=range(major, major + 1), fetched_major=major)


POSTGRES = Program("postgres", "postgresql", range(17, 1000), 18, "put it on PATH or give --postgres-url")
PG_DUMP = Program("pg_dump", "postgresql", range(17, 1000), 18, "put its pg_dump on PATH")
REDIS = Program("redis-server", "redis-server", range(7, 1000), 8, "put it on PATH or give --redis-url")
NODE = Program("node", "nodejs", range(20, 1000), 24, "put Node 22.12+ on PATH", ((20, 19), (21, 99), (22, 12)), "npm")


def _is_usable(program: Program, executable: Path) -> bool:
    try:
        banner = subprocess.run([executable, "--version"], capture_output=True, text=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False
    if (found := re.search(r"(?:\(PostgreSQL\) |\bv=?)(\d+)\.?(\d*)", banner)) is None:
        return False
    major, minor = int(found[1]), int(found[2] or 0)
    is_whole = program.companion is None or executable.with_name(program.companion).exists()
    return is_whole and major in program.usable_majors and minor >= dict(program.least_minors).get(major, 0)


def _candidates(program: Program, shelf: Path) -> Iterator[Path]:
    for folder in os.get_exec_path():
        if found := shutil.which(program.executable, path=folder):
            yield Path(found).resolve()  # its companions, such as initdb, lie beside the real file
    yield from sorted(shelf.glob(f"{program.package}-*/bin/{program.executable}"), reverse=True)


def _installed(program: Program, shelf: Path) -> Path | None:
    return next((path for path in _candidates(program, shelf) if _is_usable(program, path)), None)


async def fetch(specs: Sequence[str], prefix: Path, advice: str) -> None:
    """From conda-forge. The prefix appears whole or not at all."""
    import rattler

    staging = prefix.with_name(".staging")
    shutil.rmtree(staging, ignore_errors=True)
    try:
        # A plain client: the default one may look for cloud credentials.
        client = rattler.Client([rattler.networking.RetryMiddleware(3)], timeout=600)
        records = await rattler.solve(
            ["conda-forge"],
            list(specs),
            gateway=rattler.Gateway(cache_dir=staging / "index", client=client),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        say(f"downloading {len(records)} packages, {sum(record.size or 0 for record in records) / 1e6:.0f} MB")
        await rattler.install(
            records,
            staging / "prefix",
            alternative_target_prefix=prefix,
            cache_dir=staging / "packages",
            client=client,
            execute_link_scripts=False,
            show_progress=False,
        )
        shutil.rmtree(prefix, ignore_errors=True)  # one that is there does not run
        (staging / "prefix").rename(prefix)
    except Exception as error:  # rattler's errors share no narrower base
        raise StarshardError(
            f"could not fetch {', '.join(specs).replace('.*', '')} from conda-forge "
            f"({' '.join(str(error).split())}); {advice}"
        ) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


async def locate(program: Program, cache_dir: Path) -> Path:
    """The path of the program's executable. It is fetched at most once, however many processes ask."""
    shelf = cache_dir / "programs"
    if found := _installed(program, shelf):
        return found
    shelf.mkdir(parents=True, exist_ok=True)
    with (shelf / ".lock").open("ab") as lock:
        if not await locks.acquire(lock, patience_s=0):
            say(f"waiting for another process that is fetching programs into {shelf}")
            await locks.acquire(lock, patience_s=math.inf)
        if found := _installed(program, shelf):
            return found
        say(f"fetching {program.package} {program.fetched_major} from conda-forge into {shelf} (first start only)")
        package, major = program.package, program.fetched_major
        await fetch([f"{package} {major}.*"], shelf / f"{package}-{major}", program.advice)
    if found := _installed(program, shelf):
        return found
    raise StarshardError(f"the {program.package} in {shelf} does not run here; {program.advice}")
