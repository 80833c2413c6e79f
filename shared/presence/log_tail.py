"""Passes this process's log lines on to the galaxy's shared tail, which the console shows."""

import asyncio
from contextlib import suppress
from typing import NoReturn

from shared.logs import UNSHARED_LINES
from shared.presence.client import Presence, PresenceAwayError


async def keep_sharing_logs(presence: Presence) -> NoReturn:
    while True:
        await asyncio.sleep(1)
        if lines := [UNSHARED_LINES.popleft() for _ in range(len(UNSHARED_LINES))]:
            with suppress(PresenceAwayError):
                await presence.append_logs(lines)
