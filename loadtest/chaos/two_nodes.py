"""A second pool for a running local cluster: a Ray head, a worker on another host, and their director."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from loadtest.chaos.network import FAR, NEAR, FarHost, Relay
from loadtest.chaos.testbed import Testbed, kill_tree, wait_for
from loadtest.own_cluster import STARSHARD, free_ports


class TwoNodes:
    """Only inside a private network namespace. The head's own room for shards is `head_shards`."""

    def __init__(self, testbed: Testbed, head_shards: int, worker_shards: int) -> None:
        self._testbed, self._shards = testbed, {NEAR: head_shards, FAR: worker_shards}
        self.pool = f"nodes-{secrets.token_hex(2)}"
        self._address = f"{NEAR}:{free_ports(1)[0]}"
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self._cleanup = cleanup
            self._temp = Path(tempfile.mkdtemp(prefix="ray-", dir="/tmp"))  # short: Ray's socket paths are limited
            cleanup.callback(shutil.rmtree, self._temp, ignore_errors=True)
            self._env = {
                **(self._testbed.env or os.environ),
                "RAY_AUTH_MODE": "token",
                "RAY_AUTH_TOKEN": secrets.token_hex(32),
            }
            self.far = FarHost()
            cleanup.callback(self.far.close)
            postgres = urlsplit(self._testbed.cluster.postgres_url)
            relay = Relay(NEAR, postgres.port or 5432)
            cleanup.callback(relay.close)
            login = postgres.netloc.rpartition("@")[0]
            self._env["STARSHARD_POSTGRES_URL"] = postgres._replace(netloc=f"{login}@{NEAR}:{relay.port}").geturl()
            self._env["STARSHARD_REDIS_URL"] = self._testbed.cluster.redis_url

            self.head = self._start_node(NEAR)
            wait_for(self._head_listens, "the Ray head to listen")
            self.worker = self.start_worker()
            wait_for(lambda: list(self._temp.glob("session_latest/sockets/raylet")), "the head's raylet")
            flags = f"--pool={self.pool}", f"--ray-address={self._address}", "--shard-cpus=1", "--warm-shards=2"
            self.director = self._start("director", [*STARSHARD, "director", *flags])
            wait_for(lambda: len(self.nodes()) == 2, "both nodes to join")
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _head_listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((NEAR, int(self._address.rpartition(":")[2]))) == 0

    def _start(self, name: str, command: list[str]) -> subprocess.Popen[bytes]:
        with (self._testbed.cluster.data / "logs" / f"{self.pool}-{name}.log").open("ab") as log:
            process = subprocess.Popen(command, env=self._env, stdout=log, stderr=log, start_new_session=True)
        self._cleanup.callback(kill_tree, process)
        return process

    def _start_node(self, host: str) -> subprocess.Popen[bytes]:
        member = [sys.executable, "-P", "-m", "cluster.local.ray_member", host, self._address]
        prefix = self.far.prefix if host == FAR else []
        return self._start(host, [*prefix, *member, str(self._shards[host]), str(self._temp)])

    def start_worker(self) -> subprocess.Popen[bytes]:
        return self._start_node(FAR)

    def nodes(self) -> dict[str, str]:
        """Ids by address."""
        pools = [pool for pool in self._testbed.status()["pools"] if pool["name"] == self.pool]
        return {node["address"]: node["id"] for pool in pools for node in pool["nodes"]}
