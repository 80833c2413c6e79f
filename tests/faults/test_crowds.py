"""Faults that come from numbers: slow readers, a storm of reconnects, and players, worlds and processes that churn."""

import asyncio
import json
import os
import secrets
import signal
import socket
import time
from contextlib import AsyncExitStack, suppress

import httpx
import psutil
import pytest
import redis
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from loadtest import connect
from loadtest.own_cluster import LocalCluster
from tests.length import LONG
from tests.wire import TOKEN, admin, eventually, fresh_name

pytestmark = pytest.mark.timeout(1800 if LONG else 300)
MEGABYTE = 1 << 20


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    flags = "--seed=1", "--linger-s=0", "--systems=32", "--max-shards=10", "--warm-shards=4"
    with LocalCluster(tmp_path_factory.mktemp("crowds"), *flags, gateways=2) as running:
        yield running


def metrics(cluster, gateway=0):
    lines = httpx.get(f"{cluster.admin_urls[gateway]}/metrics", timeout=30).text.splitlines()
    pairs = (line.rpartition(" ") for line in lines if not line.startswith("#"))
    return {series: float(value) for series, _, value in pairs}


def status(cluster):
    return admin(cluster, "GET", "/api/status").json()


async def soon(probe, **options):
    """As `eventually`, while this loop's clients go on playing."""
    return await asyncio.to_thread(eventually, probe, **options)


async def crowd(stack, urls, count, world="s1p1", spacing=1):
    joining = (
        connect(
            urls,
            fresh_name(),
            TOKEN,
            radius=1,
            start_world=world,
            start_at=(400 + spacing * (n % 20), spacing * (n // 20)),
        )
        for n in range(count)
    )
    return await asyncio.gather(*map(stack.enter_async_context, joining))


class Laggard:
    """Asks for a wide window inline, again and again, through a socket with almost no buffer."""

    def __init__(self, url):
        self._protocol, self.socket, self._seq = ClientProtocol(parse_uri(url)), socket.socket(), 0
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        self.socket.connect((self._protocol.uri.host, self._protocol.uri.port))
        self._protocol.send_request(self._protocol.connect())
        self.socket.sendall(b"".join(self._protocol.data_to_send()))
        self._protocol.receive_data(self.socket.recv(4096))
        hello = {"protocol": 1, "name": fresh_name(), "token": TOKEN, "radius": 10, "terrain": "inline"}
        self._send("hello", start_world="s1p1", start_at=[400, 0], **hello)
        self.socket.recv(1)  # its welcome has begun
        self.socket.setblocking(False)

    def _send(self, kind, **fields):
        self._protocol.send_text(json.dumps({"type": kind, **fields}).encode())
        self.socket.sendall(b"".join(self._protocol.data_to_send()))

    def carry_on(self, read_bytes):
        self._seq += 1
        with suppress(OSError):
            # All of them, since it reads no answers, and one that was sent between two visits is dropped.
            for seq in range(1, self._seq + 1):
                self._send("travel", seq=seq, world="s1p1", to_world="s1p1", at=[400, 0])
            self.socket.recv(read_bytes)


async def test_slow_readers_are_bounded_and_then_closed_and_the_others_play_on(cluster):
    async with AsyncExitStack() as stack:
        bots = await crowd(stack, cluster.url, 198 if LONG else 20)
        gateway = psutil.Process(cluster.pids("gateway")[0])
        before = most = gateway.memory_info().rss
        laggards = {await asyncio.to_thread(Laggard, cluster.url): read_bytes for read_bytes in (0, 1500)}
        closed, congested, deadline = 'starshard_gateway_goodbyes_total{reason="slow_reader"}', 0, time.monotonic() + 90
        while (found := await asyncio.to_thread(metrics, cluster)).get(closed) != 2:
            assert time.monotonic() < deadline
            congested = max(congested, found["starshard_gateway_slow_clients"])
            for laggard, read_bytes in laggards.items():
                laggard.carry_on(read_bytes)
            await asyncio.gather(asyncio.sleep(1.5), *(bot.move_stack(0, 0, 1) for bot in bots))
            most = max(most, gateway.memory_info().rss)
        for laggard in laggards:
            laggard.socket.close()
        assert congested == 2
        assert most - before < 60 * MEGABYTE  # two backlogs of 8 MB, and the JSON that passes through
        assert {(bot.disconnects, bot.session.entries) for bot in bots} == {(0, 1)}


async def test_a_storm_of_reconnects_is_paced_and_all_get_in(cluster):
    async with AsyncExitStack() as stack:
        (other,) = await crowd(stack, cluster.urls[1], 1, world="s1p2")
        bots = await crowd(stack, cluster.url, 500, spacing=100)
        busy = 'starshard_gateway_goodbyes_total{reason="server_busy"}'
        earlier = (await asyncio.to_thread(metrics, cluster, 1)).get(busy, 0)
        doomed, survivor = cluster.pids("gateway")
        # Held still, so that they really do arrive at once.
        os.kill(survivor, signal.SIGSTOP)
        os.kill(doomed, signal.SIGKILL)
        await asyncio.sleep(0.5)
        os.kill(survivor, signal.SIGCONT)

        moves = {asyncio.ensure_future(bot.move_stack(0, 0, 1)): bot.session for bot in [*bots, other]}
        _, late = await asyncio.wait(moves, timeout=150)
        assert [(each.is_online, each.in_world, each.waiting, each.visit) for each in map(moves.get, late)] == []
        await asyncio.gather(*moves)
        assert {bot.disconnects for bot in bots} == {1}
        assert (await asyncio.to_thread(metrics, cluster, 1))[busy] > earlier
        assert (other.disconnects, other.session.entries) == (0, 1)
    await soon(lambda: is_ready(cluster))


def is_ready(cluster):
    with suppress(httpx.HTTPError):
        return all(httpx.get(f"{url}/readyz").is_success for url in cluster.admin_urls)


async def test_redis_is_whole_after_a_flush_and_keeps_nothing_of_the_dead(cluster):
    async with AsyncExitStack() as stack:
        bots = [*await crowd(stack, cluster.urls, 3), *await crowd(stack, cluster.urls[::-1], 3)]
        keys = stack.enter_context(redis.Redis.from_url(cluster.redis_url))

        def is_whole():
            with suppress(httpx.HTTPError):
                counts = [admin(cluster, "GET", "/api/status", gateway).json()["players"] for gateway in (0, 1)]
                return counts == [6, 6] and len(keys.keys("*roster:*")) == 2 and keys.keys("*:gateways")

        await soon(is_whole)
        keys.flushall()
        await soon(is_whole)
        assert {bot.session.entries for bot in bots} == {1}

        for turn in range(10 if LONG else 1):
            shard = next(shard["pid"] for shard in status(cluster)["shards"] if shard["world"] == "s1p1")
            for pid in (cluster.pids("gateway")[turn % 2], shard):
                os.kill(pid, signal.SIGKILL)
            await asyncio.gather(*(bot.move_stack(0, 0, 1) for bot in bots))
            await soon(lambda: is_ready(cluster))
            await asyncio.sleep(3)  # or the world would be held back as one that keeps crashing
        await soon(is_whole)


async def test_series_and_memory_return_after_worlds_and_players_have_come_and_gone(cluster):
    worlds = [body["id"] for body in admin(cluster, "GET", "/api/bodies").json()]
    gateway = psutil.Process(cluster.pids("gateway")[0])

    async def cycle(names, players):
        async def visit(world):
            async with connect(cluster.url, f"c{secrets.token_hex(8)}", TOKEN, radius=2, start_world=world) as bot:
                await bot.wait_for_window()

        for first in range(0, len(names), 8):
            await asyncio.gather(*(visit(world) for world in names[first : first + 8] for _ in range(players)))
        await soon(lambda: not status(cluster)["worlds"])
        shards = [psutil.Process(shard["pid"]).memory_full_info().uss for shard in status(cluster)["shards"]]
        series = {name for name in await asyncio.to_thread(metrics, cluster) if "_goodbyes_" not in name}
        return series, gateway.memory_info().rss, max(shards)

    series, gateway_bytes, shard_bytes = await cycle(worlds[:8], 25)
    later = await cycle(worlds[8 : 208 if LONG else 24], 25)
    assert later[0] == series
    assert later[1] < gateway_bytes + 25 * MEGABYTE
    assert later[2] < shard_bytes + 25 * MEGABYTE
