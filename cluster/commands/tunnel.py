"""`starshard tunnel`."""

import asyncio
import difflib
import fnmatch
import os
import signal
import ssl
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import httpx
import typer

from cluster.configuration import BadSettingError

if TYPE_CHECKING:
    from cluster.tunnel.recording import Event

_NAMES = "Names with commas between, where * stands for anything. May repeat."


def tunnel(
    url: Annotated[
        str, typer.Option(help="The gateway, as ws:// or wss://HOST:PORT/play.")
    ] = "ws://127.0.0.1:7400/play",
    port: Annotated[int, typer.Option(min=0, max=65_535, help="To listen on, on loopback; 0 for any.")] = 7399,
    ca_file: Annotated[Path | None, typer.Option(help="The certificates to trust for wss, as PEM.")] = None,
    record: Annotated[Path | None, typer.Option(help="A new file to record to; gzipped if it ends in .gz.")] = None,
    max_mib: Annotated[int, typer.Option(min=1, help="The recording ends at this size, before any gzip.")] = 1_024,
    read: Annotated[Path | None, typer.Option(help="Print this recording, and do not listen.")] = None,
    only: Annotated[list[str] | None, typer.Option(help=f"Print only these messages. {_NAMES}")] = None,
    hide: Annotated[list[str] | None, typer.Option(help=f"Do not print these messages. {_NAMES}")] = None,
    side: Annotated[
        Literal["client", "server"] | None, typer.Option("--from", help="Print only what this side sends.")
    ] = None,
    client: Annotated[int | None, typer.Option(min=1, help="Print only the connection with this number.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line, with nothing cut.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Do not shorten bytes, lists, text and numbers.")] = False,
) -> None:
    """Stand between clients and a gateway, and print and record their messages, with secrets masked."""
    from cluster.tunnel.display import Display
    from cluster.tunnel.recording import read_recording

    display = Display(_patterns("--only", only), _patterns("--hide", hide), side, client, as_json, full)
    if read is None:
        gateway, tls = _gateway(url), _trusting(ca_file)
        asyncio.run(_listen(gateway, tls, port, record, max_mib << 20, lambda event: _print(display.lines(event))))
    elif record is not None:
        raise BadSettingError("give --read or --record, not both")
    else:
        for event in read_recording(read):
            if not _print(display.lines(event)):
                return


async def _listen(
    url: httpx.URL,
    tls: ssl.SSLContext,
    port: int,
    record: Path | None,
    most_bytes: int,
    show: Callable[["Event"], bool],
) -> None:
    from cluster.tunnel.recording import Recorder
    from cluster.tunnel.relay import HOST, Relay

    stop, recorder = asyncio.Event(), None

    def tell(event: "Event") -> None:
        if recorder is not None and recorder.stopped is None:
            recorder.write(event)
            if recorder.stopped:
                print(f"warning: {recorder.stopped}; the tunnel goes on without it", file=sys.stderr)
        if not show(event):
            stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    relay, named = Relay(url, tls, tell), str(url.copy_with(userinfo=b"", query=None))
    try:
        async with relay.listening(port) as port:
            recorder = None if record is None else Recorder(record, named, most_bytes)
            print(f"ready: ws://{HOST}:{port}/play and http://{HOST}:{port}/ lead to {named}", file=sys.stderr)
            await stop.wait()
    finally:
        if recorder is not None:
            recorder.close(relay.now_s)


def _print(lines: Iterable[str]) -> bool:
    """False once nobody reads, as after `| head`."""
    encoding = sys.stdout.encoding
    text = "".join(f"{line}\n" for line in lines).encode(encoding, "backslashreplace").decode(encoding)
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def _patterns(flag: str, given: list[str] | None) -> list[str]:
    from shared.protocol.registry import BY_NAME

    patterns = ",".join(given or ()).lower().replace(",", " ").split()
    for pattern in patterns:
        if not pattern.startswith("#") and not fnmatch.filter(BY_NAME, pattern):
            hint = "".join(f"; did you mean {name}?" for name in difflib.get_close_matches(pattern, BY_NAME, 1))
            raise BadSettingError(f"{flag}: no message is called {pattern!r}{hint}")
    return patterns


def _gateway(typed: str) -> httpx.URL:
    """The address of its page will do as well."""
    try:
        url = httpx.URL(typed.strip() if "://" in typed else f"ws://{typed.strip()}")
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("ws", "wss", "http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise BadSettingError("--url takes ws://HOST:PORT/play or wss://HOST:PORT/play")
    if url.userinfo and not url.password:
        raise BadSettingError("--url has a user but no password")
    path = url.path.rstrip("/").removesuffix("/play") + "/play"
    return url.copy_with(scheme=url.scheme.replace("http", "ws"), path=path, fragment=None)


def _trusting(ca_file: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file and ca_file.expanduser())
    except OSError as error:
        cause = "it holds no certificate in PEM" if isinstance(error, ssl.SSLError) else error.strerror
        raise BadSettingError(f"--ca-file {ca_file}: {cause}") from None
