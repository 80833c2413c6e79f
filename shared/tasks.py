"""Tasks that nobody awaits: holding on to them while they run, and ending them."""

import asyncio
from collections.abc import Collection, Coroutine
from typing import Any

_AGAIN_S = 0.5


def spawn(running: set[asyncio.Task[Any]], work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
    """Start a task, which is in `running` until it ends. The loop itself holds a task only weakly."""
    running.add(task := asyncio.create_task(work))
    task.add_done_callback(running.discard)
    return task


async def end_tasks(tasks: Collection[asyncio.Task[Any]]) -> None:
    """Once is not always enough: Python 3.11's `wait_for`, which libraries use too, drops a cancellation that comes
    together with its result."""
    while running := [task for task in tasks if not task.done()]:
        for task in running:
            task.cancel()
        await asyncio.wait(running, timeout=_AGAIN_S)
