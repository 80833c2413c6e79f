"""Waits out an absence of Postgres."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog

from shared.store.database import StoreAwayError

T = TypeVar("T")
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.02, 0.5
log = structlog.get_logger()


async def until_answered(attempt: Callable[[], Awaitable[T]]) -> T:
    """Repeat a statement that is safe to repeat until Postgres answers it."""
    pause_s = _FIRST_PAUSE_S
    while True:
        try:
            return await attempt()
        except StoreAwayError as error:
            if pause_s == _FIRST_PAUSE_S:
                log.warning("waiting for Postgres", cause=str(error))
        await asyncio.sleep(pause_s)
        pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)
