"""Keeps a session on a socket: dials each gateway in turn, and resumes when the socket is lost."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from picows import WSError

from loadtest.client.errors import Disconnected
from loadtest.client.lag import Lag, OneWay
from loadtest.client.session import Session
from loadtest.client.sockets import Inlet, Socket, read_authorities
from loadtest.client.websocket import dial_websocket
from shared.protocol import codec, limits
from shared.protocol.reasons import Reason

_DIAL_S = 10.0
_FIRST_BACKOFF_S, _LONGEST_BACKOFF_S = 0.1, 3.0
_FINAL = (Reason.REPLACED, Reason.BANNED, Reason.KICKED)
_MOVERS_HEADER = len(codec.MOVERS_PREFIX) + 4


class Line:
    def __init__(
        self,
        urls: Sequence[str],
        session: Session,
        on_change: Callable[[], None],
        lag: Lag | None,
        load_test_token: str | None = None,
        ca_file: str | Path | None = None,
    ) -> None:
        self._authorities = None if ca_file is None else read_authorities(Path(ca_file))
        self._headers = {limits.LOAD_TEST_HEADER: load_test_token} if load_test_token else {}
        self._lag, self._outward = lag, OneWay(lag) if lag else None
        self._urls, self._session, self._on_change = urls, session, on_change
        self._socket: Socket | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timer_s = 0.0
        self.disconnects = 0
        """Sockets lost after their `welcome`."""
        self.resumes = 0
        """Sockets given up because their gateway was shutting down."""
        self.received_bytes = 0

    def flush(self) -> None:
        """Send what the session has ready, and come back for the rest."""
        if (socket := self._socket) is None or not socket.is_open:
            return
        now_s = time.monotonic()
        for frame in self._session.take_frames(now_s):
            if self._outward is None:
                socket.send(frame)
            else:
                self._outward.pass_on(partial(_send_if_open, socket, frame))
        if (due_s := self._session.due_s) is not None and (self._timer is None or due_s < self._timer_s):
            if self._timer is not None:
                self._timer.cancel()
            self._timer, self._timer_s = asyncio.get_running_loop().call_later(due_s - now_s, self._on_timer), due_s

    def _on_timer(self) -> None:
        self._timer = None
        self.flush()

    def _on_frame(self, frame: bytes) -> None:
        self.received_bytes += len(frame)
        if self._session.watch or not _is_movers_alone(frame):
            self._session.receive(codec.decode_trusted(frame), time.monotonic())
            self._on_change()
            self.flush()
        else:
            self._session.mover_messages += 1

    async def keep(self, patience_s: float, await_server: bool) -> NoReturn:
        """Raises `Disconnected` once the server has said not to come back, or has been away for `patience_s`."""
        session, url = self._session, ""
        failures, deadline_s = 0, time.monotonic() + patience_s
        while True:
            url, welcome = self._next_url(url), session.welcome
            try:
                await self._hold_socket(url)
                trouble, await_server = f"{url} closed the connection", True
            except (OSError, WSError) as error:
                trouble = f"cannot reach {url}: {str(error) or 'no reply'}"
            if (goodbye := session.goodbye) is not None:
                trouble = f"{url} said goodbye: {goodbye.reason} {goodbye.detail}".strip()
            reason, session.goodbye = goodbye.reason if goodbye else None, None

            failures += 1
            if session.welcome is not welcome:
                failures, deadline_s = 0, time.monotonic() + patience_s
                self.resumes += reason == Reason.SHUTTING_DOWN
                self.disconnects += reason != Reason.SHUTTING_DOWN
            # Jittered, so that the players of a lost gateway do not all come back in the same instant.
            wait_s = min(_FIRST_BACKOFF_S * 2 ** min(failures, 8), _LONGEST_BACKOFF_S) * random.uniform(0.5, 1)
            if goodbye is not None:
                if goodbye.retry_after_s is None or reason in _FINAL:
                    raise Disconnected(trouble, reason)
                wait_s = max(wait_s, goodbye.retry_after_s)
            if time.monotonic() + wait_s > deadline_s or (not await_server and failures >= len(self._urls)):
                raise Disconnected(trouble, reason)
            await asyncio.sleep(wait_s)

    def _next_url(self, last: str) -> str:
        """Those given, in turn, and then those that the last gateway knew of."""
        urls = list(dict.fromkeys([*self._urls, *self._session.other_gateways]))
        return urls[(urls.index(last) + 1) % len(urls)] if last in urls else urls[0]

    async def _hold_socket(self, url: str) -> None:
        inlet, dial = Inlet(self._on_frame, self._lag), dial_websocket
        if url.lower().startswith("quic:"):
            from loadtest.client.quic import dial_quic  # slow to load

            dial = dial_quic
        async with asyncio.timeout(_DIAL_S):
            self._socket = socket = await dial(url, inlet, self._headers, self._authorities)
        try:
            # A full gateway says goodbye at once, which may be before this point.
            if self._session.goodbye is None:
                _send_if_open(socket, self._session.greeting())
            await inlet.closed.wait()
        finally:
            self._socket = None
            inlet.closed.set()
            self._session.on_lost()
            socket.hang_up()
        if inlet.fault is not None:
            raise Disconnected(f"a frame from {url} could not be taken in: {inlet.fault!r}") from inlet.fault


def _send_if_open(socket: Socket, frame: bytes) -> None:
    if socket.is_open:
        socket.send(frame)


def _is_movers_alone(frame: bytes) -> bool:
    """Most frames are, and a client that watches nobody need not decode them."""
    return (
        frame.startswith(codec.MOVERS_PREFIX)
        and int.from_bytes(frame[_MOVERS_HEADER - 4 : _MOVERS_HEADER]) == len(frame) - _MOVERS_HEADER
    )
