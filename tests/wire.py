"""A bare JSON client over another WebSocket library, for tests that care about single frames."""

import json
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import asyncpg
import httpx
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from shared.cells import INVENTORY_SLOTS, Stack
from shared.records import Place
from shared.store.accounts import Newcomer, open_account
from shared.store.database import Database
from tests.stack import run_aside

TOKEN = "a-token-of-enough-length"


def fresh_name():
    return f"p-{secrets.token_hex(5)}"


def eventually(probe, timeout_s=60, pause_s=0.1):
    """The first truthy result."""
    deadline = time.monotonic() + timeout_s
    while not (result := probe()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(pause_s)
    return result


def admin(cluster, method, path, gateway=0, **options):
    headers = {"Authorization": f"Bearer {cluster.admin_token}"}
    return httpx.request(method, cluster.admin_urls[gateway] + path, headers=headers, timeout=30, **options)


def query(postgres_url, sql, *arguments):
    async def fetch():
        connection = await asyncpg.connect(postgres_url)
        try:
            return [tuple(row) for row in await connection.fetch(sql, *arguments)]
        finally:
            await connection.close()

    with ThreadPoolExecutor() as thread:  # the caller may be in an event loop
        return thread.submit(run_aside, fetch()).result()


async def equipped(cluster, kit, world, at, token=TOKEN):
    """The name of a new player who carries the kit."""
    name, database = fresh_name(), Database(cluster.postgres_url, size=1)
    slots = [*(Stack(*entry) for entry in kit.items()), *[None] * (INVENTORY_SLOTS - len(kit))]
    try:
        await open_account(database, name, token, Newcomer(Place.arriving(world, at), slots))
    finally:
        await database.close()
    return name


class Wire:
    def __init__(self, url, headers=None):
        self._closer = connect(url, additional_headers=headers, max_size=None, max_queue=None, proxy=None)
        self.socket = self._closer.__enter__()
        self.unread = []

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))
        return self

    def hello(self, name=None, token=TOKEN, **fields):
        self.name = name or fresh_name()
        return self.send("hello", **{"protocol": 1, "name": self.name, "token": token, "radius": 1, **fields})

    def enter(self, name=None, **fields):
        self.welcome = self.hello(name, **fields).take("welcome")
        self.me = self.take("entered")
        return self

    def take(self, *kinds, **fields):
        """Remove and return the first message that matches, waiting for it if need be."""
        deadline = time.monotonic() + 90
        while True:
            for n, message in enumerate(self.unread):
                if message["type"] in kinds and fields.items() <= message.items():
                    return self.unread.pop(n)
            goodbyes = [message for message in self.unread if message["type"] == "goodbye"]
            assert not goodbyes, f"waiting for {kinds}"
            self.unread += json.loads(self.socket.recv(timeout=deadline - time.monotonic()))

    def is_served(self):
        nonce = secrets.randbelow(1 << 30)
        return self.send("ping", nonce=nonce).take("pong", "goodbye")["type"] == "pong"

    def close(self):
        with suppress(ConnectionClosed):
            self._closer.__exit__(None, None, None)
