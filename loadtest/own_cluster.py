"""A cluster of one's own, for tests, benchmarks and fault runs: the real `starshard up`, on free ports."""

import json
import random
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, Self

from shared.errors import StarshardError

STARSHARD = (sys.executable, "-P", "-m", "cluster")

# Above the ports that `up` picks for its servers, and below those of outgoing connections.
_PORTS = range(21_000, 32_000)


def free_ports(count: int) -> range:
    """Consecutive loopback ports that are free now."""
    for first in random.SystemRandom().sample(_PORTS, 100):
        with suppress(OSError), ExitStack() as probes:
            for port in range(first, first + count):
                probes.enter_context(socket.create_server(("127.0.0.1", port)))
            return range(first, first + count)
    raise StarshardError(f"found no {count} free ports in a row")


class LocalCluster:
    """It can be started again after a stop or a kill, on the same data and ports.

    `flags` go to `up`. `command` stands for `starshard`, and `env` replaces the environment that it gets.
    """

    def __init__(
        self,
        data: Path,
        *flags: str,
        gateways: int = 1,
        quic: bool = False,
        env: Mapping[str, str] | None = None,
        command: Sequence[str] = STARSHARD,
    ) -> None:
        ports = free_ports(2 * gateways)
        self.data = data
        self.flags = list(flags)
        self.port, self.admin_port = ports[0], ports[gateways]
        self.urls = [f"ws://127.0.0.1:{port}/play" for port in ports[:gateways]]
        self.admin_urls = [f"http://127.0.0.1:{port}" for port in ports[gateways:]]
        self.url, self.admin_url = self.urls[0], self.admin_urls[0]
        # On the numbers of the game ports, which are TCP's.
        self.quic_urls = [f"quic://127.0.0.1:{port}" for port in ports[:gateways] if quic]
        self.flags += [f"--quic-port={self.port}"] * quic
        self.ca_file = data / "certificate.pem"
        self.output: list[str] = []  # the lines that the latest `up` has printed, on either stream
        self._env = env
        self._command = command
        self._process: subprocess.Popen[str] | None = None

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def process(self) -> subprocess.Popen[str]:
        assert self._process is not None, "not started"
        return self._process

    @property
    def admin_token(self) -> str:
        return self._state("admin_token")

    @property
    def postgres_url(self) -> str:
        return self._state("postgres_url")

    @property
    def redis_url(self) -> str:
        return self._state("redis_url")

    def _state(self, key: str) -> str:
        return str(json.loads((self.data / "run" / "state.json").read_bytes())[key])

    def _collect(self, stream: IO[str], lines: list[str]) -> None:
        with stream:
            for line in stream:
                lines.append(line.rstrip())

    def launch(self) -> None:
        """Start `up` without waiting for it."""
        places = [f"--data={self.data}", f"--port={self.port}", f"--admin-port={self.admin_port}"]
        self._process = subprocess.Popen(
            [*self._command, "up", *places, f"--gateways={len(self.urls)}", *self.flags],
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.output = []
        self._reader = threading.Thread(target=self._collect, args=(self._process.stdout, self.output), daemon=True)
        self._reader.start()

    def wait_for_line(self, start: str, timeout_s: float = 280) -> None:
        deadline = time.monotonic() + timeout_s
        while True:
            more_may_come = self._reader.is_alive() and time.monotonic() < deadline
            if any(line.startswith(start) for line in self.output):
                return
            if not more_may_come:
                raise StarshardError(f"`starshard up` never printed {start!r}, but: {' | '.join(self.output[-5:])}")
            time.sleep(0.05)

    def start(self) -> Self:
        self.launch()
        try:
            self.wait_for_line("ready")
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self, timeout_s: float = 120) -> int:
        """Send SIGTERM, unless it has ended already, and return the exit code."""
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout_s)
        return self.kill()

    def kill(self) -> int:
        self.process.kill()
        self._reader.join(timeout=5)
        return self.process.wait()

    def status(self) -> dict[str, Any]:
        """What `starshard status --json` prints."""
        argv = [*self._command, "status", f"--data={self.data}", "--json"]
        done = subprocess.run(argv, env=self._env, capture_output=True, text=True, timeout=60)
        if done.returncode != 0:
            raise StarshardError(done.stderr.strip().removeprefix("error: "))
        return dict(json.loads(done.stdout))

    def pids(self, role: str) -> list[int]:
        return [process["pid"] for process in self.status()["processes"] if process["role"] == role]
