"""Ways for a test to watch processes come and go."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress

import psutil

from shared.errors import StarshardError


def descendants(pid: int) -> list[psutil.Process]:
    return psutil.Process(pid).children(recursive=True)


def survivors(processes: Iterable[psutil.Process]) -> list[psutil.Process]:
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def eventually(condition: Callable[[], object], timeout_s: float = 90) -> None:
    """A cluster that cannot answer yet counts as not having met the condition."""
    deadline = time.monotonic() + timeout_s
    while time.monotonic() < deadline:
        with suppress(StarshardError):
            if condition():
                return
        time.sleep(0.2)
    assert condition()
