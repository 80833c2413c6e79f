"""Real Postgres and Redis servers for tests, started by the launchers that `starshard up` uses."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg

from cluster.local.child import Child
from cluster.local.postgres import postgres_service
from cluster.local.redis_server import redis_service
from cluster.local.service import Service, wait_until_ready
from shared.settings import Settings

CACHE_DIR = Path(os.environ.get("STARSHARD_CACHE_DIR") or Settings().cache_dir).absolute()


class Server:
    """A server that a test may stop and start again; it comes back at the same URL."""

    def __init__(self, service: Service, url: str, log: Path) -> None:
        self.url = url
        self._service = service
        self._log = log

    @property
    def pid(self) -> int:
        return self._child.process.pid

    async def start(self) -> None:
        self._child = Child(self._service.prepare(), self._log)
        await wait_until_ready(self._service, self._child, self._log)

    async def stop(self) -> None:
        await self._child.kill()


async def start_postgres(folder: Path) -> Server:
    log = folder / "postgres.log"
    server = Server(*await postgres_service(folder / "postgres", CACHE_DIR, log, max_connections=300), log)
    await server.start()
    return server


async def start_redis(folder: Path) -> Server:
    server = Server(*await redis_service(folder, CACHE_DIR), folder / "redis.log")
    await server.start()
    return server


def run_aside(coroutine):
    """As `asyncio.run`, but the event loop that pytest-asyncio has set stays set."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(coroutine)


async def _execute(url: str, statement: str) -> None:
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(statement)
    finally:
        await connection.close()


@contextmanager
def fresh_database(server: Server) -> Iterator[str]:
    """The URL of an empty database, which is dropped afterwards."""
    name = f"test_{os.urandom(6).hex()}"
    run_aside(_execute(server.url, f"CREATE DATABASE {name}"))
    try:
        yield urlsplit(server.url)._replace(path=f"/{name}").geturl()
    finally:
        run_aside(_execute(server.url, f"DROP DATABASE {name} WITH (FORCE)"))
