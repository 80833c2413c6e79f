"""Runs pg_dump, pg_restore and psql against one database."""

import asyncio
import os
import tempfile
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from cluster.backup.archive import CHUNK_BYTES, sealed
from cluster.local import programs
from shared.errors import StarshardError
from shared.settings import Settings
from shared.store.database import Database
from shared.store.restoring import closing_script, look_at_server, opening_script

_PIPE = asyncio.subprocess.PIPE


class PostgresTools:
    def __init__(self, folder: Path, url: str) -> None:
        """The password goes by variable, since any user can read a command line."""
        parts = urlsplit(url)
        options = dict(parse_qsl(parts.query))
        password = options.pop("password", unquote(parts.password or ""))
        login, at, hosts = parts.netloc.rpartition("@")
        query = urlencode(options, quote_via=quote)
        self._target = f"--dbname={parts.scheme}://{login.partition(':')[0]}{at}{hosts}{parts.path}?{query}"
        self._folder = folder
        self._env = {"PGCONNECT_TIMEOUT": "10", **os.environ, **({"PGPASSWORD": password} if password else {})}

    @classmethod
    async def reaching(cls, settings: Settings, needs_galaxy: bool) -> Self:
        """Of the server's own major version: older tools cannot read it, and newer ones write what it cannot."""
        database = Database.from_settings(settings, size=1)
        try:
            major, has_galaxy = await look_at_server(database)
        finally:
            await database.close()
        if needs_galaxy and not has_galaxy:  # a backup of nothing would rotate the good ones away
            raise StarshardError("the database holds no galaxy")
        wanted = programs.PG_DUMP.of_major(major)
        assert settings.postgres_url is not None
        return cls((await programs.locate(wanted, settings.cache_dir)).parent, settings.postgres_url.get_secret_value())

    @asynccontextmanager
    async def _running(self, tool: str, *arguments: str) -> AsyncIterator[asyncio.subprocess.Process]:
        """Raises with the tool's own words unless it ends well."""
        with tempfile.TemporaryFile() as errors:
            process = await asyncio.create_subprocess_exec(
                self._folder / tool, *arguments, stdin=_PIPE, stdout=_PIPE, stderr=errors, env=self._env
            )
            try:
                with suppress(ConnectionError):  # it has stopped reading, and will say why
                    yield process
                await process.communicate()
            finally:
                if process.returncode is None:
                    process.kill()
                await process.communicate()  # even one that has ended keeps its pipes until they are read
            if process.returncode:
                errors.seek(0)
                words = errors.read(2_000).decode(errors="replace").strip().partition("\n")[0]
                raise StarshardError(words.partition("ERROR:  ")[2] or words or f"{tool} was killed")

    async def _output(self, tool: str, *arguments: str) -> AsyncGenerator[bytes]:
        async with self._running(tool, *arguments) as process:
            assert process.stdout is not None
            while chunk := await process.stdout.read(CHUNK_BYTES):
                yield chunk

    def dump(self) -> AsyncIterator[bytes]:
        """A backup, of one snapshot. Only a migration has to wait for it."""
        return sealed(self._output("pg_dump", "--format=custom", "--compress=1", "--no-password", self._target))

    async def restore(self, backup: Path) -> None:
        """All or nothing: psql is given its COMMIT only once pg_restore has ended well."""
        flags = "--no-psqlrc", "--quiet", "--no-password", "--set=ON_ERROR_STOP=1", f"--output={os.devnull}"
        statements = self._output("pg_restore", "--no-owner", "--no-privileges", "--file=-", "--", str(backup))
        async with self._running("psql", *flags, self._target) as psql, aclosing(statements):
            assert psql.stdin is not None
            await _feed(psql.stdin, opening_script().encode())
            async for chunk in statements:
                await _feed(psql.stdin, chunk)
            await _feed(psql.stdin, closing_script().encode())
            psql.stdin.close()


async def _feed(pipe: asyncio.StreamWriter, data: bytes) -> None:
    if pipe.is_closing():
        raise BrokenPipeError
    pipe.write(data)
    await pipe.drain()
