"""Hosts for a Ray cluster of several nodes, which would listen on every interface: private network namespaces."""

import asyncio
import os
import socket
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

NEAR, FAR = "198.18.0.1", "198.18.0.2"
"""From the range set aside for network tests. They exist only inside the namespaces."""


def in_namespace(command: list[str]) -> list[str] | None:
    """A command that runs this one with only loopback, and ends all that it started; None if the system forbids it."""
    as_user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    wrapper = ["unshare", *as_user, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    # The shell stays as the namespace's first process, which must reap orphans.
    wrapper += ["sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh"]
    with suppress(OSError):
        if subprocess.run([*wrapper, "true"], capture_output=True).returncode == 0:
            return [*wrapper, *command]
    return None


def is_isolated() -> bool:
    return [name for _, name in socket.if_nameindex() if name != "lo" and _is_up(name)] == [] and os.getppid() == 1


def _is_up(interface: str) -> bool:
    return bool(subprocess.run(["ip", "-o", "link", "show", interface, "up"], capture_output=True).stdout)


def ip(*arguments: str, on: list[str] | None = None) -> None:
    subprocess.run([*(on or []), "ip", *arguments], check=True)


def hold_namespace() -> tuple[subprocess.Popen[bytes], list[str]]:
    """The process that keeps a new network namespace, and what to put before a command to run that in it."""
    holder = subprocess.Popen(["unshare", "--net", "sleep", "infinity"])
    while Path(f"/proc/{holder.pid}/ns/net").readlink() == Path("/proc/self/ns/net").readlink():
        time.sleep(0.01)
    return holder, ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]


class FarHost:
    """A second namespace at FAR, joined to this one at NEAR by a cable that can be pulled."""

    def __init__(self) -> None:
        self._holder, self.prefix = hold_namespace()
        """Put it before a command to run that on the far host."""
        ip("link", "add", "near", "type", "veth", "peer", "name", "far", "netns", str(self._holder.pid))
        ip("address", "add", f"{NEAR}/30", "dev", "near")
        ip("link", "set", "near", "up")
        ip("address", "add", f"{FAR}/30", "dev", "far", on=self.prefix)
        ip("link", "set", "lo", "up", on=self.prefix)
        self.connect()

    def connect(self) -> None:
        ip("link", "set", "far", "up", on=self.prefix)

    def cut_off(self) -> None:
        ip("link", "set", "far", "down", on=self.prefix)

    def close(self) -> None:
        ip("link", "delete", "near")
        self._holder.kill()
        self._holder.wait()


class Relay:
    """Passes TCP on to a loopback port, so that the far host can reach a local cluster's Postgres."""

    def __init__(self, host: str, to_port: int) -> None:
        self._to_port = to_port
        self._listener = socket.create_server((host, 0))
        self.port = self._listener.getsockname()[1]
        self._closed = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(),), daemon=True)
        self._thread.start()

    async def _serve(self) -> None:
        server = await asyncio.start_server(self._join, sock=self._listener)
        await asyncio.to_thread(self._closed.wait)
        server.close()

    async def _join(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._to_port)
            await asyncio.gather(pass_on(reader, far_writer), pass_on(far_reader, writer))
        writer.close()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()


async def pass_on(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    finally:
        writer.close()
