"""A private Postgres server: its data folder, the user it runs as, and its launch."""

import os
import pwd
import secrets
import shutil
import signal
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

import psutil

from cluster.local import programs
from cluster.local.child import Child
from cluster.local.keeper import Launch
from cluster.local.ports import LOOPBACK, unused_port
from cluster.local.service import Service
from shared.errors import StarshardError

_ROLE = "starshard"
_PASSWORD_FILE = "starshard-password"  # inside the database folder, so that a copy of that folder is whole
_NOBODY = (65534, 65534)


def _account(folder: Path) -> tuple[int, int] | None:
    """Whom Postgres runs as when we are root, which it refuses to be."""
    if os.geteuid() != 0:
        return None
    if folder.exists() and (owner := folder.stat()).st_uid != 0:
        return owner.st_uid, owner.st_gid
    try:
        entry = pwd.getpwnam("postgres")
    except KeyError:
        return _NOBODY
    return entry.pw_uid, entry.pw_gid


def _hand_over(folder: Path, account: tuple[int, int] | None) -> None:
    folder.chmod(0o700)
    if account is not None and folder.stat().st_uid != account[0]:
        try:
            for path in (*folder.rglob("*"), folder):  # the folder last, as it marks the work done
                os.chown(path, *account, follow_symlinks=False)
        except OSError as error:
            raise StarshardError(
                f"Postgres will not run as root, and {folder} cannot be given to user {account[0]} "
                f"({error.strerror}); run as an ordinary user or give --postgres-url"
            ) from None


def _launch(executable: Path, folder: Path, account: tuple[int, int] | None, *arguments: str) -> Launch:
    return Launch(
        [str(executable), *arguments],
        env={name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ} | {"TZ": "UTC"},
        user=account,
        must_reach=[str(executable), str(folder)],
        abandon_signal=signal.SIGQUIT,  # as quick as a kill, but gives back its shared memory
    )


async def _create(initdb: Path, folder: Path, log: Path, inherit: Sequence[IO[bytes]]) -> None:
    """Build the folder aside and rename it, so that an interrupted start leaves none that is half made."""
    account = _account(folder)
    staging = folder.with_name(f"{folder.name}.new")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(mode=0o700)
    password = staging / _PASSWORD_FILE
    password.touch(mode=0o600)
    with password.open("w") as file:
        file.write(secrets.token_hex(24))
        file.flush()
        os.fsync(file.fileno())
    _hand_over(staging, account)
    options = [f"--username={_ROLE}", f"--pwfile={password}", "--auth=scram-sha-256", "--data-checksums"]
    options += ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    # The commit that outgrows the log fills a new segment with zeros: for 100 ms at the usual 16 MB.
    options += ["--wal-segsize=1"]
    child = Child(_launch(initdb, staging, account, *options, str(staging / "data")), log, inherit)
    try:
        if (ended := await child.wait()).code != 0:
            raise StarshardError(f"could not create the database: {ended} (see {log})")
        password.rename(staging / "data" / _PASSWORD_FILE)
        (staging / "data").rename(folder)
    finally:
        await child.kill()
        shutil.rmtree(staging, ignore_errors=True)


def _pid_file(folder: Path) -> list[str]:
    try:
        return [line.strip() for line in (folder / "postmaster.pid").read_text().splitlines()]
    except FileNotFoundError:
        return []


def _clear_stale_pid_file(folder: Path) -> None:
    """After a crash or a reboot the recorded pid may be a zombie's or a stranger's, and Postgres would not start."""
    with suppress(IndexError, ValueError, psutil.Error):
        if Path(psutil.Process(int(_pid_file(folder)[0])).cwd()) == folder.resolve():
            return
    (folder / "postmaster.pid").unlink(missing_ok=True)


def _major_that_made(folder: Path) -> int | None:
    if not folder.exists():
        return None
    try:
        return int((folder / "PG_VERSION").read_text())
    except (FileNotFoundError, ValueError):
        raise StarshardError(f"{folder} holds no database; move it away or choose another --data") from None


async def postgres_service(
    folder: Path, cache_dir: Path, log: Path, *, max_connections: int, inherit: Sequence[IO[bytes]] = ()
) -> tuple[Service, str]:
    """The service and its URL. The database is created in `folder` if that does not exist."""
    program = programs.POSTGRES
    if (major := _major_that_made(folder)) is not None:
        program = replace(program, usable_majors=range(major, major + 1), fetched_major=major)
    executable = await programs.locate(program, cache_dir)
    if major is None:
        await _create(executable.with_name("initdb"), folder, log, inherit)
    account = _account(folder)
    _hand_over(folder, account)
    port = unused_port()
    options = {
        "listen_addresses": LOOPBACK,
        "port": port,
        "unix_socket_directories": "",
        "max_connections": max_connections,
        "fsync": "on",
        "synchronous_commit": "on",
    }

    def prepare() -> Launch:
        _clear_stale_pid_file(folder)
        flags = (f"--{name}={value}" for name, value in options.items())
        return _launch(executable, folder, account, "-D", str(folder), *flags)

    async def is_ready(child: Child) -> bool:
        lines = _pid_file(folder)  # as pg_ctl does: the first line is the pid, the eighth the state
        return child.process is not None and lines[:1] == [str(child.process.pid)] and lines[7:8] == ["ready"]

    password = (folder / _PASSWORD_FILE).read_text().strip()
    service = Service("postgres", "postgres", prepare, is_ready, stop_signal=signal.SIGINT, stop_patience_s=60)
    return service, f"postgresql://{_ROLE}:{password}@{LOOPBACK}:{port}/postgres?sslmode=disable"
