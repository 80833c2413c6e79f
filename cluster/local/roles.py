"""The director and the gateways as services of a local cluster."""

import os
from collections.abc import Mapping
from pathlib import Path

import httpx

from cluster.configuration import CONFIG_VARIABLE, as_environment, variable_of
from cluster.local.child import Child, python_module
from cluster.local.keeper import Launch
from cluster.local.ports import authority
from cluster.local.service import Service
from shared.settings import FOUNDING, Settings

# Beyond `stop_timeout_s`, so that a role which runs out of time can still say so itself.
_LAST_WORDS_S = 10


def _variables(settings: Settings) -> dict[str, str]:
    """Without those that make a galaxy: `up` has seen to that, and a restore may yet bring another seed."""
    founding = set(map(variable_of, FOUNDING))
    return {name: value for name, value in as_environment(settings).items() if name not in founding}


def base_environment(settings: Settings) -> dict[str, str]:
    """Our own environment, with `settings` as the only source of settings in it."""
    replaced = {CONFIG_VARIABLE, *map(variable_of, Settings.model_fields)}
    inherited = {name: value for name, value in os.environ.items() if name not in replaced}
    return {**inherited, **_variables(settings), "PYTHONUNBUFFERED": "1"}


def admin_urls(settings: Settings) -> list[str]:
    return [f"http://{authority(settings.admin_host, settings.admin_port + n)}" for n in range(settings.gateways)]


def director_service(settings: Settings, ray_environment: Mapping[str, str], cwd: Path) -> Service:
    environment = {**ray_environment, **_variables(settings.model_copy(update={"close_worlds_on_exit": True}))}
    launch = Launch(python_module("cluster", "director"), env=environment, cwd=str(cwd))

    async def is_ready(_: Child) -> bool:
        return True  # it has no port; its shards show that it works

    patience_s = settings.stop_timeout_s + _LAST_WORDS_S
    return Service("director", "director", lambda: launch, is_ready, stop_patience_s=patience_s)


def gateway_service(settings: Settings, index: int, http: httpx.AsyncClient, cwd: Path) -> Service:
    own = settings.model_copy(update={"port": settings.port + index, "admin_port": settings.admin_port + index})
    # On a wildcard address there is no telling by which name clients know this machine.
    if settings.public_url is None and settings.host not in ("0.0.0.0", "::"):
        own = own.model_copy(update={"public_url": f"ws://{authority(own.host, own.port)}/play"})
    if settings.quic_port is not None:
        port, url = settings.quic_port + index, settings.public_quic_url
        if url is None and settings.host not in ("0.0.0.0", "::"):
            url = f"quic://{authority(own.host, port)}"
        own = own.model_copy(update={"quic_port": port, "public_quic_url": url})
    launch = Launch(python_module("cluster", "gateway"), env=base_environment(own), cwd=str(cwd))

    async def is_ready(_: Child) -> bool:
        try:
            return (await http.get(f"{admin_urls(settings)[index]}/readyz")).is_success
        except httpx.HTTPError:
            return False

    name = f"gateway-{index + 1}" if index else "gateway"
    return Service(name, "gateway", lambda: launch, is_ready, stop_patience_s=settings.stop_timeout_s + _LAST_WORDS_S)
