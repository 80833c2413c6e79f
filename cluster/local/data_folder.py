"""The data folder of a local cluster: what lies where, who may use it, and the record of what is running."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO, Self

import msgspec
import psutil

from cluster.local import locks
from shared.errors import StarshardError

_LEFTOVERS_PATIENCE_S = 20


class ProcessRecord(msgspec.Struct, frozen=True):
    role: str
    pid: int
    started_s: float  # since boot, as the clock may be set; tells the process from a later one with its pid

    @classmethod
    def of(cls, role: str, process: psutil.Process) -> Self:
        return cls(role, process.pid, process.create_time() - psutil.boot_time())

    def find(self) -> psutil.Process | None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self.pid)
            same = abs(self.of(self.role, process).started_s - self.started_s) < 2
            if same and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


class RunState(msgspec.Struct, frozen=True):
    supervisor: ProcessRecord
    children: list[ProcessRecord]
    admin_urls: list[str]
    admin_token: str
    postgres_url: str | None
    redis_url: str | None
    ray_address: str | None


def _replace_file(path: Path, content: bytes, mode: int) -> None:
    staging = path.with_name(f"{path.name}.new")
    staging.unlink(missing_ok=True)
    staging.touch(mode=mode)
    staging.write_bytes(content)
    staging.replace(path)


class DataFolder:
    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.postgres = self.root / "postgres"
        self.logs = self.root / "logs"
        self.run = self.root / "run"  # nothing in it matters once the cluster has stopped
        self._state = self.run / "state.json"

    def log(self, name: str) -> Path:
        return self.logs / f"{name}.log"

    @asynccontextmanager
    async def claim(self) -> AsyncIterator[IO[bytes]]:
        """Keep every other `up` out. Yields a lock for children to inherit, which the next `up` waits for."""
        self.root.mkdir(parents=True, exist_ok=True)
        self.run.mkdir(mode=0o700, exist_ok=True)
        self.logs.mkdir(mode=0o700, exist_ok=True)
        with (self.run / "up.lock").open("ab") as own, (self.run / "children.lock").open("ab") as children:
            if not await locks.acquire(own, patience_s=1):  # one that was just killed needs a moment to let go
                raise StarshardError(f"data folder {self.root} is in use by another `starshard up`{self._holder()}")
            if not await locks.acquire(children, _LEFTOVERS_PATIENCE_S):
                raise StarshardError(f"data folder {self.root} is in use by what is left of an earlier `starshard up`")
            try:
                yield children
            finally:
                self._state.unlink(missing_ok=True)

    def _holder(self) -> str:
        try:
            return f" (pid {self.running_state().supervisor.pid})"
        except StarshardError:
            return ""

    def admin_token(self) -> str:
        """The token kept in the folder, made on first use."""
        path = self.root / "admin-token"
        if not path.exists() or not path.read_bytes().strip():
            _replace_file(path, f"{secrets.token_hex(24)}\n".encode(), 0o600)
        if len(token := path.read_text(encoding="utf-8-sig").strip()) < 16:
            raise StarshardError(f"the token in {path} is shorter than 16 characters; delete it to get a new one")
        return token

    def write_recipe(self, recipe: str) -> None:
        _replace_file(self.root / "galaxy.json", recipe.encode(), 0o644)

    def write_state(self, state: RunState) -> None:
        _replace_file(self._state, msgspec.json.encode(state), 0o600)

    def running_state(self) -> RunState:
        try:
            state = msgspec.json.decode(self._state.read_bytes(), type=RunState)
        except PermissionError:
            raise StarshardError(f"{self.root} belongs to another user; run this as that user") from None
        except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            state = None
        if state is None or state.supervisor.find() is None:
            raise StarshardError(f"no cluster is running in {self.root}; name its folder with --data")
        return state
