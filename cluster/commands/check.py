"""`starshard check`: plays for a moment, as proof that gateway, director, shard and Postgres work together."""

import asyncio
import hmac
import time
from pathlib import Path
from typing import Annotated

import typer

from cluster.admin_client import AdminClient, AdminUrl, find_cluster
from cluster.options import CaFile, with_settings
from shared.errors import StarshardError
from shared.settings import Settings

_NAME = "starshard.check"


@with_settings("data", "admin_token", "server_password", "load_test_token")
def check(
    settings: Settings,
    url: Annotated[
        str, typer.Option(help="A gateway, as ws://HOST:PORT/play or quic://HOST:PORT.")
    ] = "ws://127.0.0.1:7400/play",
    timeout_s: Annotated[float, typer.Option(min=1, max=3600, help="How long to wait for a world.")] = 240,
    ca_file: CaFile = None,
    admin_url: AdminUrl = None,
) -> None:
    """Log in, enter a world and have an intent committed. It changes no block. Exits 0 if all that works."""
    asyncio.run(_play(settings, find_cluster(settings, admin_url), url, timeout_s, ca_file and ca_file.expanduser()))


async def _play(settings: Settings, cluster: AdminClient, url: str, timeout_s: float, ca_file: Path | None) -> None:
    from loadtest import Disconnected, connect
    from shared.protocol.intents import Unsupported

    status = cluster.request("GET", "/api/status")
    print(f"admin API: {status['players']} players, {len(status['worlds'])} worlds, {len(status['pools'])} pools")
    if not status["redis_answers"]:
        raise StarshardError("the gateway does not reach Redis")
    # The same player each time, for as long as the admin token stays.
    token = hmac.new(cluster.token.encode(), _NAME.encode(), "sha256").hexdigest()
    password, load_test = (
        s.get_secret_value() if s else "" for s in (settings.server_password, settings.load_test_token)
    )
    joining = connect(
        url,
        f"{_NAME}.{token[:6]}",
        token[6:],
        radius=1,
        patience_s=timeout_s,
        password=password,
        load_test_token=load_test,
        ca_file=ca_file,
    )
    try:
        async with joining as client, asyncio.timeout(timeout_s):
            print(f"game: entered {client.world}")
            started_s = time.monotonic()
            await client.submit(lambda seq: Unsupported(seq, client.world))  # a refusal is committed like any answer
            print(f"commit: answered in {(time.monotonic() - started_s) * 1000:.0f} ms")
    except Disconnected as error:
        is_barred = error.reason in ("needs_sign_in", "not_allowed", "maintenance")
        raise StarshardError(f"{error}{'; a load-test token gets past that' * is_barred}") from None
    except TimeoutError:
        raise StarshardError(f"no answer within {timeout_s:g} s") from None
