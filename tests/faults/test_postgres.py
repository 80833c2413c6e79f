"""Commits against a Postgres that drops connections, fills its disk, or fails over to a standby."""

import asyncio
import os
import shutil
import signal
import subprocess
import uuid
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from cluster.local.postgres import postgres_service
from shared.cells import AIR, Cell
from shared.records import Batch, Change
from shared.store.database import Database, StoreAwayError
from shared.store.ownership import Owner, claim_world
from shared.store.schema import migrate
from shared.store.worlds import Committed, WorldStore
from tests.stack import CACHE_DIR, Server, start_postgres
from world_shard.patience import until_answered


def batch_of(number, cells=1):
    return Batch([Change((number, n % 500, n // 500), AIR, Cell(7), False, None) for n in range(cells)])


async def claimed(url):
    database = Database(url, size=1)
    await migrate(database)
    claim = await claim_world(database, "w", 0, str(uuid.uuid4()), Owner("pool", "shard", "127.0.0.1", 1))
    return database, claim


async def stored(database):
    """Rows of deltas and of history."""
    rows = await until_answered(
        partial(database.fetch, "SELECT (SELECT count(*) FROM deltas), (SELECT count(*) FROM history)")
    )
    return tuple(rows[0])


async def test_a_server_that_falls_silent_costs_one_time_out_however_many_connections_led_to_it(postgres_url):
    database = Database(postgres_url, size=3)
    backends = await asyncio.gather(*(database.value("SELECT pg_backend_pid() FROM pg_sleep(0.1)") for _ in range(3)))

    async def fall_silent_in_a_transaction():
        async with database.connection(timeout_s=1) as connection, connection.transaction():
            for pid in backends:
                os.kill(pid, signal.SIGSTOP)
            await connection.execute("SELECT")

    try:
        with pytest.raises(StoreAwayError):
            await fall_silent_in_a_transaction()
        assert await database.is_up()
    finally:
        for pid in backends:
            os.kill(pid, signal.SIGCONT)
    await database.close()


async def test_a_commit_whose_connection_drops_just_after_it_is_sent_applies_once(postgres_url):
    database, claim = await claimed(postgres_url)
    address, dropped = urlsplit(postgres_url), []

    async def relay(client_reader, client_writer):
        server_reader, server_writer = await asyncio.open_connection(address.hostname, address.port)

        async def upstream():
            while data := await client_reader.read(1 << 16):
                server_writer.write(data)

        pump = asyncio.create_task(upstream())
        while data := await server_reader.read(1 << 16):
            if b"applied" in data:
                dropped.append(data)
                break
            client_writer.write(data)
        pump.cancel()
        client_writer.close()
        server_writer.close()

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as server:
        flaky = Database(postgres_url.replace(f":{address.port}/", f":{server.sockets[0].getsockname()[1]}/"), size=1)
        store = WorldStore(flaky, claim)
        outcomes = [await until_answered(partial(store.commit, n, batch_of(n))) for n in (1, 2, 3)]
        await flaky.close()
    assert (outcomes, len(dropped)) == ([Committed.REPEATED] * 3, 3)
    assert await stored(database) == (3, 3)
    await database.close()


@pytest.fixture
def small_disk(tmp_path):
    mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=120m", "none", tmp_path], capture_output=True)
    if mounted.returncode:
        pytest.skip("mounting a small disk needs root")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


async def test_a_full_disk_is_an_outage(small_disk, tmp_path_factory):
    log = tmp_path_factory.mktemp("log") / "postgres.log"
    server = Server(*await postgres_service(small_disk / "postgres", CACHE_DIR, log, max_connections=20), log)
    await server.start()
    try:
        database, claim = await claimed(server.url)
        store, number = WorldStore(database, claim), 0
        with (small_disk / "ballast").open("wb") as ballast:
            os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(small_disk).free - (1 << 20))
        with pytest.raises(StoreAwayError):  # noqa: PT012
            for number in range(1, 200):
                assert await store.commit(number, batch_of(number, 1000)) is Committed.APPLIED

        (small_disk / "ballast").unlink()
        if not await database.is_up():  # with no room for its log, Postgres stops
            await server.stop()
            await server.start()
        assert await until_answered(partial(store.commit, number, batch_of(number, 1000))) is not Committed.FENCED
        assert await stored(database) == (1000 * number, 1000 * number)
        await database.close()
    finally:
        await server.stop()


async def start_standby(primary, folder):
    address = urlsplit(primary.url)
    tool = Path(psutil.Process(primary.pid).exe()).with_name("pg_basebackup")
    copy = [tool, "-h", address.hostname, "-p", str(address.port), "-U", address.username, "-R", "-c", "fast"]
    copying = await asyncio.create_subprocess_exec(*copy, "-D", folder, env={"PGPASSWORD": address.password})
    assert await copying.wait() == 0
    log = folder.with_suffix(".log")
    service, url = await postgres_service(folder, CACHE_DIR, log, max_connections=300)

    async def is_ready(_):
        return await Database(url, size=1).is_up()

    standby = Server(replace(service, is_ready=is_ready), url, log)
    await standby.start()
    return standby


async def test_a_switch_to_a_synchronous_standby_loses_no_answered_commit(tmp_path):
    primary = await start_postgres(tmp_path)
    standby = await start_standby(primary, tmp_path / "standby")
    try:
        first, second = urlsplit(primary.url), urlsplit(standby.url)
        both = first._replace(netloc=f"{first.netloc},127.0.0.1:{second.port}").geturl()
        database, claim = await claimed(f"{both}&target_session_attrs=read-write")
        await database.value("ALTER SYSTEM SET synchronous_standby_names = '*'")
        await database.value("SELECT pg_reload_conf()")
        while await database.value("SELECT sync_state FROM pg_stat_replication") != "sync":  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        store, operator = WorldStore(database, claim), Database(primary.url, size=1)
        assert await store.commit(1, batch_of(1)) is Committed.APPLIED

        # A commit that is cut off while it waits for the standby is visible on the primary alone.
        (sender,) = await operator.fetch("SELECT pid FROM pg_stat_replication")
        os.kill(sender["pid"], signal.SIGSTOP)
        second_commit = asyncio.create_task(until_answered(partial(store.commit, 2, batch_of(2))))
        waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND pid <> $1"

        async def next_waiter(after):
            while not (second_commit.done() or (pid := await operator.value(waiting, after))):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            assert not second_commit.done(), "a commit was answered that the standby does not have"
            return pid

        cut_off = await next_waiter(0)
        await operator.value("SELECT pg_terminate_backend($1)", cut_off)
        await next_waiter(cut_off)

        for process in [psutil.Process(primary.pid), *psutil.Process(primary.pid).children()]:
            process.kill()
        assert await Database(standby.url, size=1).value("SELECT pg_promote()")
        assert await second_commit is Committed.APPLIED
        assert await stored(database) == (2, 2)
        await database.close()
    finally:
        await primary.stop()
        await standby.stop()
