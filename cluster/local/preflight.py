"""Checks that `up` makes before it starts anything, so that a mistake costs no waiting."""

import socket
from urllib.parse import urlsplit

from cluster.configuration import BadSettingError
from cluster.local import ports
from shared.content import load_content
from shared.errors import StarshardError
from shared.settings import Settings


def check_preset(settings: Settings) -> None:
    if settings.preset is not None and settings.preset not in (presets := load_content().presets):
        raise BadSettingError(f"bad preset {settings.preset!r}: choose from {', '.join(presets)}")


def check_port_ranges(settings: Settings) -> None:
    if max(settings.port, settings.admin_port, settings.quic_port or 0) + settings.gateways > 65_536:
        raise BadSettingError(f"{settings.gateways} gateways would need ports above 65535")
    if abs(settings.port - settings.admin_port) < settings.gateways:
        raise BadSettingError(
            f"port {settings.port} and admin_port {settings.admin_port} overlap; "
            f"they must be at least {settings.gateways} apart, one for each gateway"
        )


def check_ports_free(settings: Settings) -> None:
    for index in range(settings.gateways):
        ports.require_free(settings.host, settings.port + index, "--port")
        ports.require_free(settings.admin_host, settings.admin_port + index, "--admin-port")
        if settings.quic_port is not None:
            ports.require_free(settings.host, settings.quic_port + index, "--quic-port", socket.SOCK_DGRAM)


def check_certificate(settings: Settings) -> None:
    """This makes the data folder's own, if none is given."""
    if settings.quic_port is not None:
        from gateway.quic.certificate import load_credentials  # slow to load

        load_credentials(settings)


def _endpoint(url: str, default_port: int) -> tuple[str, int] | None:
    try:
        parts = urlsplit(url)
        return (parts.hostname, parts.port or default_port) if parts.hostname else None
    except ValueError:
        return None


async def _require_listener(server: str, endpoint: tuple[str, int]) -> None:
    if not await ports.accepts(*endpoint):
        raise StarshardError(f"cannot reach {server} at {ports.authority(*endpoint)}")


async def check_given_servers(settings: Settings) -> None:
    """The roles wait patiently for Redis and Ray, which at the start would look like a hang."""
    if settings.redis_url and not (url := settings.redis_url.get_secret_value()).startswith("unix://"):
        if not url.startswith(("redis://", "rediss://")) or (endpoint := _endpoint(url, 6379)) is None:
            raise BadSettingError("bad redis_url: it should look like redis://:PASSWORD@HOST:PORT/0")
        await _require_listener("Redis", endpoint)
    if settings.ray_address and settings.ray_address != "auto":
        if "/" in settings.ray_address or (endpoint := _endpoint(f"//{settings.ray_address}", 6379)) is None:
            raise BadSettingError(f"bad ray_address {settings.ray_address!r}: it should look like HOST:PORT")
        await _require_listener("Ray", endpoint)
