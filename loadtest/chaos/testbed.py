"""A running cluster as a fault sees it: its worlds, its processes, and ways to wait for things to happen."""

import math
import os
import random
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx
import psutil

from loadtest.fleet.routes import PORTS_PER_SYSTEM
from loadtest.own_cluster import STARSHARD, LocalCluster
from shared.errors import StarshardError

T = TypeVar("T")
Json = dict[str, Any]


class FaultError(StarshardError):
    """The cluster did not meet a fault as it should."""


def wait_for(probe: Callable[[], T | None], what: str, timeout_s: float = 120, pause_s: float = 0.1) -> T:
    deadline = time.monotonic() + timeout_s
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise FaultError(f"waited {timeout_s:g} s for {what}")
        time.sleep(pause_s)
    return result


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise FaultError(otherwise)


def send_signal(pid: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, number)


def kill_tree(process: subprocess.Popen[Any]) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        for member in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def is_running(pid: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


@dataclass(frozen=True)
class Scale:
    builders: int = 100
    travellers: int = 100
    worlds: int = 4
    repeats: int = 5
    """Of the faults that strike one shard."""
    outage_s: float = 30
    seed: int = 1
    patience_s: float = 120
    survivors: int = 0
    """With any, the galaxy is one of survival, in which there can be no builders or travellers."""
    traders: int = 0
    """Likewise."""

    @property
    def preset(self) -> str:
        return "pvp" if self.survivors else "coop" if self.traders else "sandbox"

    @property
    def busy_worlds(self) -> int:
        """Traders are also in the space and the station of each of their systems."""
        return self.worlds + (2 * math.ceil(self.worlds / PORTS_PER_SYSTEM) if self.traders else 0)

    @property
    def fleets(self) -> dict[str, int]:
        """Bots by scenario."""
        counts = {"builders": self.builders, "travellers": self.travellers}
        counts |= {"survivors": self.survivors, "traders": self.traders}
        return {scenario: count for scenario, count in counts.items() if count}


class Testbed:
    def __init__(self, cluster: LocalCluster, env: Mapping[str, str] | None, scale: Scale) -> None:
        self.cluster, self.env, self.scale = cluster, env, scale
        self.random = random.Random(scale.seed)
        self.spaces: set[str] = set()
        """The worlds of space that the load is in. Every other victim is one of them, beginning with the first."""
        self._victims = 0
        self.admin_urls = list(cluster.admin_urls)
        self._http = httpx.Client(
            timeout=15, trust_env=False, headers={"Authorization": f"Bearer {cluster.admin_token}"}
        )

    def status(self) -> Json:
        """From the first gateway that can say."""

        def ask() -> Json | None:
            for url in self.admin_urls:
                with suppress(httpx.HTTPError):
                    return dict(self._http.get(f"{url}/api/status").raise_for_status().json())
            return None

        return wait_for(ask, "a gateway to give the status")

    def worlds(self) -> dict[str, Json]:
        """Those with players."""
        return {world["id"]: world for world in self.status()["worlds"] if world["players"]}

    def epochs(self) -> dict[str, int]:
        return {name: world["epoch"] for name, world in self.worlds().items()}

    def shard_pids(self, world: str | None) -> list[int]:
        """Of a world's shard; or with None, of the warm ones."""
        status = self.status()
        owners = {each["shard"] for each in status["worlds"] if each["id"] == world}
        return [s["pid"] for s in status["shards"] if s["world"] == world and (world is None or s["name"] in owners)]

    def settle(self) -> None:
        """Wait until every world of the run has players and a fresh heartbeat, and warm shards wait."""

        busy: list[Json] = []
        warm: list[Json] = []

        def is_settled() -> bool:
            nonlocal busy, warm
            status = self.status()
            busy = [world for world in status["worlds"] if world["players"] and world["silent_s"] < 1.5]
            warm = [shard for shard in status["shards"] if shard["world"] is None and is_running(shard["pid"])]
            return len(busy) >= self.scale.busy_worlds and len(warm) >= 2

        try:
            wait_for(is_settled, "every world to run, with two warm shards")
        except FaultError as error:
            raise FaultError(
                f"{error}: {len(busy)} of {self.scale.busy_worlds} ran, and {len(warm)} were warm"
            ) from None

    def pick_victim(self) -> tuple[str, int, int]:
        """A busy world, its epoch, and its shard's process."""
        self.settle()
        self._victims += 1
        is_space_due = bool(self.spaces) and self._victims % 2 == 1
        busy = [each for each in sorted(self.epochs().items()) if (each[0] in self.spaces) == is_space_due]
        world, epoch = self.random.choice(busy)
        return world, epoch, wait_for(lambda: self.shard_pids(world), f"the shard of {world}")[0]

    def await_new_shard(self, world: str, epoch: int) -> None:
        wait_for(lambda: self.epochs().get(world, 0) > epoch, f"{world} to have players on a new shard")

    def has_logged(self, event: str, world: str, epoch: int) -> bool:
        """Of the shards of `up`'s own Ray."""
        said = f'"world": "{world}", "epoch": {epoch}, "event": "{event}"'.encode()
        return any(said in log.read_bytes() for log in (self.cluster.data / "logs").glob("ray.log*"))

    def command(self, *arguments: str) -> None:
        """Run an operator's command, as they would."""
        url = wait_for(lambda: next(filter(self._is_ready, self.admin_urls), None), "a gateway to be ready")
        env = {**os.environ, "STARSHARD_ADMIN_TOKEN": self.cluster.admin_token, "STARSHARD_ADMIN_URL": url}
        done = subprocess.run([*STARSHARD, *arguments], env=env, capture_output=True, text=True)
        expect(done.returncode == 0, f"`starshard {' '.join(arguments)}` failed: {done.stderr.strip()}")

    def allow(self, *rules: str) -> None:
        """Turn rules on, and wait until every gateway applies them."""
        self._ask("PATCH", f"{self.admin_urls[0]}/api/policy", {"rules": dict.fromkeys(rules, True)})

        def are_in_force() -> bool:
            policies = [self._ask("GET", f"{url}/api/policy").json() for url in self.admin_urls]
            return all(policy["rules"][rule] for policy in policies for rule in rules)

        wait_for(are_in_force, "new rules to reach every gateway")

    def make_admin(self, name: str) -> None:
        self._ask("PUT", f"{self.admin_urls[0]}/api/players/{name}/role", {"role": "admin"})

    def _ask(self, method: str, url: str, body: Json | None = None) -> httpx.Response:
        try:
            return self._http.request(method, url, json=body).raise_for_status()
        except httpx.HTTPError as error:
            raise FaultError(f"{method} {url} failed: {error}") from None

    def _is_ready(self, admin_url: str) -> bool:
        with suppress(httpx.HTTPError):
            return self._http.get(f"{admin_url}/readyz").is_success
        return False

    def await_gateways(self) -> None:
        wait_for(lambda: all(map(self._is_ready, self.cluster.admin_urls)), "every gateway to be ready")

    @contextmanager
    def no_restarts(self) -> Iterator[None]:
        """Holds `up` still, so that what is stopped stays stopped."""
        self.cluster.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.cluster.process.send_signal(signal.SIGCONT)
