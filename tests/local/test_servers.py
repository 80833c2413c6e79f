"""The private Postgres and Redis: who gets in, and what survives their death."""

import os
import signal
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg
import psutil
import pytest
import redis

from tests.stack import Server


async def test_postgres_is_recent_and_durable(postgres_url: str) -> None:
    connection = await asyncpg.connect(postgres_url)
    assert connection.get_server_version().major >= 17
    assert [await connection.fetchval(f"SHOW {name}") for name in ("fsync", "synchronous_commit")] == ["on", "on"]
    await connection.close()


async def test_neither_server_lets_in_a_local_user_without_the_password(postgres_url: str, redis_url: str) -> None:
    with pytest.raises(asyncpg.InvalidPasswordError):
        await asyncpg.connect(postgres_url, password="wrong")
    with pytest.raises(redis.AuthenticationError), redis.Redis("127.0.0.1", urlsplit(redis_url).port) as client:
        client.ping()


async def test_a_commit_survives_a_killed_postmaster_whose_backend_hangs(
    postgres_server: Server, postgres_url: str
) -> None:
    connection = await asyncpg.connect(postgres_url)
    await connection.execute("CREATE TABLE kept AS SELECT 7 AS value")
    backend = psutil.Process(connection.get_server_pid())
    backend.suspend()  # so it cannot notice, and would hold the shared memory against a new server
    os.kill(postgres_server.pid, signal.SIGKILL)
    await postgres_server.stop()
    connection.terminate()
    await postgres_server.start()

    assert not backend.is_running()
    connection = await asyncpg.connect(postgres_url)
    assert await connection.fetchval("SELECT value FROM kept") == 7
    await connection.close()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root has a user to turn into")
def test_under_root_postgres_keeps_one_capability_and_opens_no_folder(
    postgres_server: Server, tmp_path_factory: pytest.TempPathFactory
) -> None:
    status = dict(line.split(":\t") for line in Path(f"/proc/{postgres_server.pid}/status").read_text().splitlines())
    assert "0" not in status["Uid"].split()
    assert int(status["CapPrm"], 16).bit_count() == 1
    assert tmp_path_factory.getbasetemp().stat().st_mode & 0o077 == 0
