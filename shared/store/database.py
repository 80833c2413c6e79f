"""Connections to Postgres, and the two ways in which a statement can fail."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, Self

import asyncpg
import msgspec

from shared.errors import StarshardError
from shared.settings import Settings

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection

TIMEOUT_S = 10.0
# SQLSTATE classes that say nothing against the statement itself: connection, authorisation, rollback, resources (a
# full disk), operator (shutdown, time-out), system and I/O. 25 covers a read-only standby and a transaction time-out.
_PASSING = ("08", "25", "28", "3D", "40", "53", "55P03", "57", "58")


class StoreAwayError(StarshardError):
    """Postgres did not answer, or cannot work just now. A write may or may not have happened."""


class StoreRejectedError(StarshardError):
    """Postgres refused the statement, and would again."""


class Database:
    """A few connections, opened on demand. One that has seen any trouble is dropped without waiting on the server."""

    def __init__(self, url: str, size: int, pooler: bool = False) -> None:
        self._url = url
        self._pooler = pooler
        self._idle: list[Connection] = []
        self._room = asyncio.Semaphore(size)

    @classmethod
    def from_settings(cls, settings: Settings, size: int) -> Self:
        if settings.postgres_url is None:
            raise StarshardError("postgres_url is not set; give --postgres-url or STARSHARD_POSTGRES_URL")
        return cls(settings.postgres_url.get_secret_value(), size, settings.postgres_pooler)

    async def _connect(self) -> Connection:
        # A pooler takes neither prepared statements nor start-up parameters; set the time-out on its role instead.
        limits = {} if self._pooler else {"transaction_timeout": f"{TIMEOUT_S:.0f}s", "jit": "off"}
        try:
            connection: Connection = await asyncpg.connect(
                self._url,
                statement_cache_size=0 if self._pooler else 100,
                server_settings={"application_name": "starshard", **limits},
            )
        except asyncpg.UndefinedObjectError:
            raise StoreRejectedError("Postgres 17 or later is needed") from None
        except ValueError:
            raise StoreRejectedError("postgres_url is not of the form postgresql://USER@HOST:PORT/DATABASE") from None
        await connection.set_type_codec(
            "jsonb",
            schema="pg_catalog",
            format="binary",
            encoder=lambda value: b"\1" + msgspec.json.encode(value),
            decoder=lambda data: msgspec.json.decode(data[1:]),
        )
        return connection

    @asynccontextmanager
    async def connection(self, timeout_s: float | None = TIMEOUT_S) -> AsyncIterator[Connection]:
        """The time-out covers waiting, connecting and all that is done inside."""
        connection = cut_off = None
        try:
            async with asyncio.timeout(timeout_s) as deadline, self._room:
                while self._idle and self._idle[-1].is_closed():
                    self._idle.pop()
                connection = self._idle.pop() if self._idle else await self._connect()
                if (when := deadline.when()) is not None:
                    # The time-out cancels only once, and a transaction would then wait for its ROLLBACK without end.
                    cut_off = asyncio.get_running_loop().call_at(when + 0.1, connection.terminate)
                yield connection
                self._idle.append(connection)
                connection = None
        except asyncpg.PostgresError as error:
            kind = StoreAwayError if str(error.sqlstate).startswith(_PASSING) else StoreRejectedError
            raise kind(f"Postgres: {str(error).splitlines()[0]}") from error
        except (OSError, asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
            while self._idle:  # they lead to the same server, and each would take a time-out to show it
                self._idle.pop().terminate()
            raise StoreAwayError(f"Postgres does not answer: {str(error) or type(error).__name__}") from error
        finally:
            if cut_off is not None:
                cut_off.cancel()
            if connection is not None:
                connection.terminate()

    async def fetch(self, query: str, *arguments: object) -> list[asyncpg.Record]:
        async with self.connection() as connection:
            return await connection.fetch(query, *arguments)

    async def value(self, query: str, *arguments: object) -> Any:
        async with self.connection() as connection:
            return await connection.fetchval(query, *arguments)

    async def is_up(self) -> bool:
        try:
            async with self.connection(timeout_s=2) as connection:
                await connection.execute("SELECT")
        except StoreAwayError:
            return False
        return True

    async def close(self) -> None:
        while self._idle:
            connection = self._idle.pop()
            try:
                await connection.close(timeout=1)
            except (OSError, asyncpg.InterfaceError, asyncpg.PostgresError):
                connection.terminate()
