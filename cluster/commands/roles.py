"""`starshard gateway` and `starshard director`: one role, against given Postgres, Redis and Ray."""

import asyncio
import os
import resource
import signal
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from cluster.options import with_settings
from shared.errors import StarshardError
from shared.settings import FOUNDING, Settings

if TYPE_CHECKING:
    from shared.store.galaxy import GalaxyRow

_COMMON = "log_level", "cache_dir", "postgres_url", "postgres_pooler", "redis_url", *sorted(FOUNDING)


@with_settings(
    *("host", "port", "public_url", "admin_host", "admin_port", "admin_token"),
    *("quic_port", "quic_certificate", "quic_key", "public_quic_url", "data"),
    *("max_players", "max_queue", "starter_players", "address_connections", "trusted_proxies", "postgres_direct_url"),
    *("server_password", "jwks_url", "jwt_issuer", "jwt_audience", "jwt_required", "sign_in_url", "load_test_token"),
    *("llm_level", "llm_url", "llm_model", "llm_api_key", "llm_timeout_s", "llm_lines_per_hour", "mission_language"),
    *("packs_mib", "submission_mib", "submissions_mib"),
    *_COMMON,
)
def gateway(settings: Settings) -> None:
    """Run one gateway: the game port and the admin port."""
    galaxy = _prepare("gateway", settings)
    from cluster.backup.routes import backup_routes
    from gateway.server import run_gateway

    _run_until_signalled(lambda stop: run_gateway(settings, galaxy, stop, [backup_routes(settings)]))


@with_settings(
    *("ray_address", "pool", "warm_shards", "max_shards", "shard_cpus", "linger_s", "owner_timeout_s"),
    *("world_players", "cached_chunks", "history_days", "close_worlds_on_exit", "hand_over_s", "stop_timeout_s"),
    *_COMMON,
)
def director(settings: Settings) -> None:
    """Run one pool's director, on a node of its Ray cluster."""
    galaxy = _prepare("director", settings)
    from cluster.director.loop import run_director
    from cluster.director.shards import join_ray

    join_ray(settings, galaxy.id)
    _run_until_signalled(lambda stop: run_director(settings, galaxy.id, stop))


def _prepare(role: str, settings: Settings) -> "GalaxyRow":
    from cluster.founding import open_galaxy
    from shared.logs import start_logging

    start_logging(role, settings.log_level)
    os.environ["STARSHARD_CACHE_DIR"] = str(settings.cache_dir)
    raise_open_file_limit()
    return asyncio.run(open_galaxy(settings))


def raise_open_file_limit() -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 1 << 20), most_files))


def _run_until_signalled(role: Callable[[asyncio.Event], Awaitable[None]]) -> None:
    import uvloop

    async def run() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        try:
            await role(stop)
        except* StarshardError as errors:  # one of its loops has ended it, with a message for the operator
            raise errors.exceptions[0] from None

    uvloop.run(run())
