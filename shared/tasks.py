"""Ends tasks that would otherwise run for ever."""

import asyncio
from collections.abc import Collection
from typing import Any

_AGAIN_S = 0.5


async def end_tasks(tasks: Collection[asyncio.Task[Any]]) -> None:
    """Once is not always enough: Python 3.11's `wait_for`, which libraries use too, drops a cancellation that comes
    together with its result."""
    while running := [task for task in tasks if not task.done()]:
        for task in running:
            task.cancel()
        await asyncio.wait(running, timeout=_AGAIN_S)
