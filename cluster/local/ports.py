"""Ports: finding unused ones, and checking those that were asked for."""

import asyncio
import errno
import random
import socket
from contextlib import suppress

from shared.errors import StarshardError

LOOPBACK = "127.0.0.1"

# Below the range that the kernel gives to outgoing connections, so none takes a port while its server restarts.
_PRIVATE_PORTS = range(10_000, 21_000)
_handed_out: set[int] = set()


def _try_bind(host: str, port: int, kind: socket.SocketKind = socket.SOCK_STREAM) -> None:
    for family, _, _, _, address in socket.getaddrinfo(host, port, type=kind):
        with socket.socket(family, kind) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, kind == socket.SOCK_STREAM)
            probe.bind(address)


def unused_port() -> int:
    """A loopback port that is free now and that this process has not been given before."""
    for port in random.SystemRandom().sample(_PRIVATE_PORTS, 200):
        if port not in _handed_out:
            with suppress(OSError):
                _try_bind(LOOPBACK, port)
                _handed_out.add(port)
                return port
    raise StarshardError(f"found no free port on {LOOPBACK}; is the loopback interface up?")


def require_free(host: str, port: int, flag: str, kind: socket.SocketKind = socket.SOCK_STREAM) -> None:
    try:
        _try_bind(host, port, kind)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StarshardError(f"port {port} on {host} is already in use; choose another with {flag}") from None
        raise StarshardError(f"cannot listen on port {port} of {host}: {error.strerror}") from None
    except UnicodeError:
        raise StarshardError(f"cannot listen on {host!r}: it is not an address") from None


async def accepts(host: str, port: int) -> bool:
    try:
        async with asyncio.timeout(5):
            _, writer = await asyncio.open_connection(host, port)
    except OSError:
        return False
    writer.close()
    return True


def authority(host: str, port: int) -> str:
    """`HOST:PORT` as a client on this machine writes it in a URL, for a server that listens on `host`."""
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
